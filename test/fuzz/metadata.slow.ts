import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { useApp } from "../support/app.ts";

const app = useApp();

const AWKWARD = [
  '{"$type":"DateTime","value":"2027-01-01T00:00:00Z"}',
  '{"$type":"Decimal","value":"1.5"}',
  '{"a":[{"$type":"BigInt","value":"1"},{"$type":"Bytes","value":"AA=="}]}',
  '{"$type":"Json","value":"{"}',
  '{"$type":"Raw","value":1}',
  '{"$type":"Enum","value":"DbNull"}',
  '{"$type":"FieldRef","value":{"_ref":"name","_container":"Coupon"}}',
  '{"$type":"Param","value":{"name":"%1"}}',
  '{"prisma__type":"param","prisma__value":{"name":"x","type":"String"}}',
  '{"set":1}',
  '{"increment":1}',
  '{"toJSON":1}',
  '{"__proto__":{"a":1}}',
  '{"a":{"__proto__":null},"constructor":{"name":"Date"}}',
  ...['"DbNull"', '"JsonNull"', '"null"', '""', '"{}"', '"\\\\u0000"', '"2027-01-01T00:00:00Z"'],
  ...["0", "1e-7", "9007199254740991", "true", "false", "null", "[]", "[null]", "[[1],[2]]", "{}"],
];

/** As text with sorted keys, since `toEqual` looks past a key named `__proto__`. */
const canonical = (value) =>
  JSON.stringify(value, (_, part) =>
    part && typeof part === "object" && !Array.isArray(part)
      ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1)))
      : part,
  );

async function expectRoundTrip(metadata) {
  const coupons = await Promise.all(
    [metadata, "old", "old", "old"].map((metadata) => app.newCoupon({ metadata })),
  );
  const [, single, ...bulk] = coupons.map(({ id }) => ({ id, match: "ANY", patch: { metadata } }));
  await Promise.all([app.admin.updateCoupon(single), app.admin.updateCoupons({ updates: bulk })]);

  const stored = await Promise.all(coupons.map(({ id }) => app.admin.coupon({ id })));
  expect(stored.map((it) => canonical(it.metadata))).toEqual(
    coupons.map(() => canonical(metadata)),
  );
  // The same again is no change.
  expect((await app.admin.updateCoupon(single)).coupon.version).toBe(2);
  await app.admin.pauseCoupon({ id: single.id });
  expect(canonical((await app.admin.coupon({ id: single.id })).metadata)).toBe(canonical(metadata));
}

test.each(AWKWARD)("%s comes back as sent, by create, edit and bulk edit", (json) =>
  expectRoundTrip(JSON.parse(json)),
);

test("so does any JSON within the limits", async () => {
  const isSafe = (value) =>
    typeof value === "number"
      ? Math.abs(value) <= Number.MAX_SAFE_INTEGER
      : Object.values(typeof value === "object" ? (value ?? {}) : {}).every(isSafe);
  const json = fc.jsonValue({ maxDepth: 3, stringUnit: "grapheme" }).filter(isSafe);
  await fc.assert(fc.asyncProperty(json, expectRoundTrip), { seed: 6, numRuns: 40 });
});
