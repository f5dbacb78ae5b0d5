import { beforeAll, expect, test } from "@jest/globals";
import { RUNS_BEFORE_COMPILING } from "../../src/graphql/executor.ts";
import { useApp } from "../support/app.ts";

const app = useApp({ env: { COUPOND_USER_MUTATIONS_PER_MINUTE: "10000" } });
let id;
let documents = 0;
beforeAll(async () => {
  ({ id } = await app.newCoupon());
  await app.newCoupon();
});

/** Sends a request until well after it is compiled, and gives the answer, which must not vary. */
async function steadyAnswer(query, variables, client = app.admin) {
  const answers = [];
  // Runs are counted by the text, so this makes each test start from none.
  query += ` # ${++documents}`;
  for (let run = 0; run < RUNS_BEFORE_COMPILING + 2; run++) {
    const { status, text } = await client.post(query, { id, ...variables });
    answers.push(`${status} ${text}`);
  }
  expect([...new Set(answers)]).toEqual([answers[0]]);
  expect(answers[0]).not.toMatch(/INTERNAL_SERVER_ERROR|GRAPHQL_(VALIDATION|PARSE)_FAILED/);
  return JSON.parse(answers[0].slice(4));
}

const RESULT = `{ __typename ... on InputError { problems { path message } }
  ... on CouponSuccess { coupon { name description perUserLimit startsAt metadata discount { percentOff amountOff } } } }`;
const patching = (patch, more = "") =>
  `mutation ($id: ID! ${more}) { updateCoupon(id: $id, match: ANY, patch: ${patch}) ${RESULT} }`;
const quoting = (subtotal, more = "") =>
  `query ($id: ID! ${more}) { coupon(id: $id) { discount { quote(subtotal: ${subtotal}, currency: "USD") { total } } } }`;
const bulk = (updates, more = "") =>
  `mutation ($id: ID! ${more}) { updateCoupons(updates: ${updates}) ${RESULT} }`;

test.each([
  ['{ a: [1, 2.5, "x", true, null, { b: RED }] }', '{"a":[1,2.5,"x",true,null,{"b":"RED"}]}'],
  ["{ a: $v, b: [$v, { c: $v }] }", '{"a":7,"b":[7,{"c":7}]}', ", $v: JSON", { v: 7 }],
  ["{ a: $v, b: [$v] }", '{"b":[null]}', ", $v: JSON"],
  ["{ __proto__: { a: 1 }, constructor: 2 }", '{"__proto__":{"a":1},"constructor":2}'],
  ["$v", '{"__proto__":{"a":1}}', ", $v: JSON", { v: JSON.parse('{"__proto__":{"a":1}}') }],
  ["$v", '{"__proto__":1}', ", $v: JSON = { __proto__: 1 }"],
  ["$v", "null", ", $v: JSON = 5", { v: null }],
  ["$v", "false", ", $v: JSON = 5", { v: false }],
  ["[]", "[]"],
  ['"text"', '"text"'],
])("the metadata %s is %s in every run", async (literal, json, more = "", variables = {}) => {
  const { data } = await steadyAnswer(patching(`{ metadata: ${literal} }`, more), variables);
  expect(JSON.stringify(data.updateCoupon.coupon.metadata)).toBe(json);
});

test.each([
  "it's",
  'a "b"',
  "`${process.exit(1)}`",
  "a\\b\\",
  "*/ //",
  "a\u2028b",
  "$& $1",
  "😀",
  "__MAGIC_MINUS_INFINITY__",
])("the text %j stays text, as a literal and as a default", async (name) => {
  const literal = JSON.stringify(name);
  for (const query of [
    patching(`{ name: ${literal} }`),
    patching("{ name: $v }", `, $v: String = ${literal}`),
  ]) {
    expect((await steadyAnswer(query)).data.updateCoupon.coupon.name).toBe(name);
  }
});

const PAGE = "query ($n: Int = 1) { coupons(first: $n) { nodes { id } } }";
const CONDITIONS = `query ($id: ID!, $a: Boolean!, $b: Boolean = true) { coupon(id: $id) {
  id @skip(if: $a) name @include(if: $a) name @skip(if: $b) ...F @include(if: $a) ...F @skip(if: $b)
  discount @skip(if: $a) { percentOff } discount @include(if: $b) { currency }
  ... @skip(if: $a) { stock @include(if: $b) } } } fragment F on Coupon { quantity }`;

test.each([
  ["1e999 in metadata", patching("{ metadata: [1e999] }")],
  ["1e999 as a percentage", patching("{ discount: { percentOff: 1e999 } }")],
  ["1e999 as an amount", quoting("1e999")],
  ["1e999 as a default", quoting("$v", ", $v: MinorUnits = 1e999")],
  ["an integer of 400 digits", patching(`{ metadata: ${"9".repeat(400)} }`)],
  ["a variable inside a literal amount", quoting("{ a: $v }", ", $v: Int"), { v: 1 }],
  ["a variable inside a literal time", patching("{ startsAt: { a: $v } }", ", $v: Int"), { v: 1 }],
  ["an absent variable in a patch", patching("{ perUserLimit: $v }", ", $v: Int")],
  ["a null variable in a patch", patching("{ perUserLimit: $v }", ", $v: Int"), { v: null }],
  ["a null for a required argument", quoting("$v", ", $v: MinorUnits = 5"), { v: null }],
  [
    "a null for a required field",
    bulk("[{ id: $id, match: ANY, patch: $v }]", ", $v: CouponPatch = {}"),
    { v: null },
  ],
  [
    "an absent variable for a field with a default",
    bulk("[{ id: $id, expectedVersion: 1, match: $v, patch: {} }]", ", $v: VersionMatch"),
  ],
  [
    "an absent variable for an argument with a default",
    "query ($n: Int) { coupons(first: $n) { nodes { id } } }",
  ],
  ["a variable's default", PAGE],
  ["a null over a variable's default", PAGE, { n: null }],
  ["a zero over a variable's default", PAGE, { n: 0 }],
  ...["1", 1.5, 2 ** 31, true, [1], {}].map((n) => [
    `${JSON.stringify(n)} for an Int`,
    PAGE,
    { n },
  ]),
  ...[7, 1.5, true, null].map((id) => [
    `${id} for an ID`,
    "query ($id: ID!) { node(id: $id) { id } }",
    { id },
  ]),
  ...["ACTIVE", "active", "constructor", 1].map((v) => [
    `${v} for an enum`,
    "query ($v: CouponStatus) { coupons(status: $v) { nodes { id } } }",
    { v },
  ]),
  ...[[], "text", 5, { nope: 1 }, { constructor: 1 }, { name: 5 }, { discount: [] }].map((v) => [
    `${JSON.stringify(v)} for an input object`,
    patching("$v", ", $v: CouponPatch!"),
    { v },
  ]),
  ["a literal for a list of one", bulk('{ id: $id, match: ANY, patch: { name: " One " } }')],
  ...[{ couponId: "x", userId: "ann" }, [null], [[{ couponId: "x" }]], []].map((v) => [
    `${JSON.stringify(v)} for a list`,
    "mutation ($v: [ClaimRequest!]!) { claimCoupons(claims: $v) { __typename } }",
    { v },
  ]),
  ...[true, false].flatMap((a) =>
    [true, false, undefined, null].map((b) => [
      `@skip and @include with ${a} and ${b}`,
      CONDITIONS,
      { a, b },
    ]),
  ),
  ["every field skipped", "{ __typename @skip(if: true) }"],
  ...["__proto__", "constructor", "toString", "then", "toJSON", "length", "class"].flatMap(
    (name) => [
      [
        `${name} as an alias`,
        `query ($id: ID!) { ${name}: coupon(id: $id) { ${name}: discount { ${name}: percentOff } } }`,
      ],
      [
        `${name} as a mutation's alias`,
        `mutation { ${name}: cancelClaim(id: "x") { __typename } }`,
      ],
      [
        `${name} as an absent variable`,
        `query ($${name}: Int = 1) { coupons(first: $${name}) { nodes { id } } }`,
      ],
      [`${name} as an operation's name`, `query ${name} { __typename }`],
    ],
  ),
  [
    "an error in one of several fields",
    "query ($id: ID!) { a: coupon(id: $id) { id } b: coupon(id: $id) { claims(first: -1) { __typename } } }",
  ],
  ["an error in a required field", "{ __typename coupons(first: -1) { __typename } }"],
  ["an error thrown at once", quoting("-1")],
  ["introspection", '{ __type(name: "Claim") { name fields { name type { kind } } } }'],
])("%s gets the same answer in every run", async (_, query, variables = {}) => {
  await steadyAnswer(query, variables);
});

test("a fault keeps its code and status in every run", async () => {
  const query = "query ($id: ID!) { coupon(id: $id) { version } }";
  const { errors } = await steadyAnswer(query, {}, app.anonymous);
  expect(errors).toMatchObject([{ path: ["coupon"], extensions: { code: "UNAUTHENTICATED" } }]);
});

test("mutations run in order, and one that fails stops none after it", async () => {
  const status = "{ ... on CouponSuccess { coupon { status } } }";
  const { data } = await steadyAnswer(`mutation ($id: ID!) {
    a: pauseCoupon(id: $id) ${status}
    b: claimCoupon(couponId: $id, userId: "ann") { ... on ConflictError { code } }
    c: pauseCoupon(id: $id) { ... on CouponSuccess { coupon { claims(first: -1) { __typename } } } }
    d: resumeCoupon(id: $id) ${status} }`);
  expect(data).toMatchObject({
    b: { code: "PAUSED" },
    c: null,
    d: { coupon: { status: "ACTIVE" } },
  });
});

test("one caller's run leaves nothing in the literals for the next", async () => {
  const coupon = await app.newCoupon({ quantity: 100 });
  const query = `mutation { claimCoupons(claims: [{ couponId: "${coupon.id}" }]) {
    ... on ClaimSuccess { claim { userId } } } }`;
  for (let run = 0; run < RUNS_BEFORE_COMPILING + 3; run++) {
    const userId = `user-${run}`;
    expect(await app.user(userId).query(query)).toEqual({ claimCoupons: [{ claim: { userId } }] });
  }
});
