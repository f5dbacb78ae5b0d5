import fc from "fast-check";
import { isEnumType, isInputObjectType, isListType, isNonNullType } from "graphql";

const cursor = (text) => Buffer.from(text).toString("base64url");

const text = fc.oneof(
  fc.constantFrom(
    ...["", " ", "\0", "a\0b", "\ud800", "a\udc00", "\n", "a\nb", "%", "'", '"', "\\", "😀"],
    ...["__proto__", "x".repeat(256), "😀".repeat(127), "\ufdfa".repeat(300), "9".repeat(30)],
    ...["0000-01-01T00:00:00Z", "9999-12-31T23:59:59-23:59", "9999-12-31T23:59:59.9999Z"],
    ...["2027-02-30T00:00:00Z", "2027-03-14", "2027-06-30T23:59:60Z", "1970-01-01T00:00:00Z"],
    ...["Asia/Kathmandu", "Etc/GMT-14", "+02:00", "#", "#".repeat(40), "-", "----"],
    ...["evt_1e9", `evt_${"9".repeat(15)}`, `evt_${"9".repeat(20)}`, "cpn_\0"].map(cursor),
  ),
  fc.string({ unit: "binary" }),
);

const number = fc.oneof(
  fc.constantFrom(
    0,
    -1,
    1,
    0.001,
    1e9,
    2 ** 31 - 1,
    2 ** 31,
    -(2 ** 31),
    2 ** 53 - 1,
    2 ** 53,
    1e308,
  ),
  fc.integer(),
);

export const anything = fc.oneof(
  text,
  number,
  fc.constantFrom(null, undefined, true, [], {}),
  fc.dictionary(text, fc.oneof(text, number), { maxKeys: 2 }),
  fc.jsonValue({ maxDepth: 2 }),
);

/**
 * Values for arguments or input fields. Most are `sound`, which is keyed by name, so that the few
 * bad ones get past the first check and as deep as they can.
 */
export function valuesFor(fields, sound) {
  return fc.record(Object.fromEntries(fields.map((it) => [it.name, valueFor(it, it.type, sound)])));
}

function valueFor(field, type, sound) {
  const inner = isNonNullType(type) ? type.ofType : type;
  let usual = fc.constant(sound[field.name]);
  if (isListType(inner)) usual = fc.array(valueFor(field, inner.ofType, sound), { maxLength: 3 });
  // An input has several optional lists, and items that are alike are often refused as repeats.
  if (isListType(type)) usual = fc.oneof({ weight: 3, arbitrary: fc.constant(undefined) }, usual);
  if (isEnumType(inner)) usual = fc.constantFrom(...inner.getValues().map(({ name }) => name));
  if (isInputObjectType(inner)) usual = valuesFor(Object.values(inner.getFields()), sound);

  const ofItsType = {
    String: text,
    ID: text,
    DateTime: text,
    Int: number,
    Float: number,
    MinorUnits: number,
  };
  return fc.oneof(
    { weight: 20, arbitrary: usual },
    { weight: 3, arbitrary: ofItsType[inner.name] ?? usual },
    { weight: 1, arbitrary: anything },
  );
}
