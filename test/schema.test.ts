import { expect, test } from "@jest/globals";
import { buildSchema, isSpecifiedScalarType, isIntrospectionType, validateSchema } from "graphql";
import { readFileSync } from "node:fs";

const schema = buildSchema(readFileSync(new URL("../schema.graphql", import.meta.url), "utf8"));

test("the schema is valid", () => {
  expect(validateSchema(schema)).toEqual([]);
});

test("every type, field, argument and enum value has a description", () => {
  const withParts = (element, path) => {
    const parts =
      element.args ?? element.getValues?.() ?? Object.values(element.getFields?.() ?? {});
    const inner = parts.flatMap((part) => withParts(part, `${path}.${part.name}`));
    return [{ path, description: element.description }, ...inner];
  };
  const elements = Object.values(schema.getTypeMap())
    .filter((type) => !isIntrospectionType(type) && !isSpecifiedScalarType(type))
    .flatMap((type) => withParts(type, type.name));

  expect(elements.map(({ path }) => path)).toEqual(
    expect.arrayContaining(["Mutation.claimCoupon.match", "VersionMatch.ANY", "CouponPatch.name"]),
  );
  expect(elements.filter(({ description }) => !description?.trim())).toEqual([]);
});
