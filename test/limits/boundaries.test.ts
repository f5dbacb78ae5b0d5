import { beforeAll, expect, test } from "@jest/globals";
import { getIntrospectionQuery } from "graphql";
import { readFileSync } from "node:fs";
import { LIMITS } from "../../src/domain/limits.ts";
import { useApp } from "../support/app.ts";
import { operations } from "../support/operations.ts";
import { HOSTILE, times } from "./hostile-documents.ts";

const app = useApp({ env: { NODE_OPTIONS: "--max-old-space-size=192" } });
let id;
beforeAll(async () => {
  ({ id } = await app.newCoupon({ quantity: 100_000, perUserLimit: null }));
});

const ask = (query) => app.admin.post(query);
const run = (name, variables) => app.admin.post(operations[name], variables);
const claimFor = (userId) => run("claimCoupon", { couponId: id, userId });
const create = (input) =>
  run("createCoupon", { input: { name: "a", quantity: 1, discount: { percentOff: 1 }, ...input } });
const nested = (depth) => (depth === 0 ? 1 : [nested(depth - 1)]);

function bodyOf(client, bytes) {
  const bare = JSON.stringify({ query: "{__typename}", variables: { pad: "" } });
  return client.post("{__typename}", { pad: "x".repeat(bytes - bare.length) });
}

/** A page costs 1, and 22 for each row: 20 for the coupon and 1 each for `nodes` and `id`. */
function costing(client, cost) {
  const pageCost = 1 + 1000 * (20 + 2);
  const pages = times(
    Math.floor(cost / pageCost),
    (n) => `p${n}: coupons(first: 1000) { nodes { id } }`,
  );
  const rest = cost % pageCost;
  const rows = Math.floor((rest - 2) / 22);
  const singles = times(rest - 1 - 22 * rows, () => "__typename");
  return client.post(`{ ${pages} coupons(first: ${rows}) { nodes { id } } ${singles} }`);
}

/** For each limit: the refusal's code, and a request whose size by that measure is `n`. */
const PROBES = {
  keyBodyBytes: ["TOO_COMPLEX", (n) => bodyOf(app.service, n)],
  userBodyBytes: ["TOO_COMPLEX", (n) => bodyOf(app.user("ann"), n)],
  tokens: [
    "TOO_COMPLEX",
    // All but the list's items come to 20 tokens.
    (n) =>
      ask(
        `mutation { updateCoupon(id: 1, patch: { metadata: [${"1 ".repeat(n - 20)}] }) { __typename } }`,
      ),
  ],
  definitions: [
    "TOO_COMPLEX",
    (n) =>
      ask(
        `{ ${times(n - 1, (m) => `...F${m}`)} } ${times(n - 1, (m) => `fragment F${m} on Query { __typename }`)}`,
      ),
  ],
  selections: [
    "TOO_COMPLEX",
    (n) =>
      ask(
        `{ ${"...F ".repeat(999)} ${"__typename ".repeat(n - 1998)} } fragment F on Query { __typename }`,
      ),
  ],
  depth: [
    "TOO_COMPLEX",
    (n) => ask(`{ __type(name: "ID") { ${"ofType { ".repeat(n - 2)} name ${"} ".repeat(n)}`),
  ],
  aliases: ["TOO_COMPLEX", (n) => ask(`{ ${times(n, (m) => `a${m}: __typename`)} }`)],
  aliasLength: ["TOO_COMPLEX", (n) => ask(`{ ${"a".repeat(n)}: __typename }`)],
  keyCost: ["TOO_COMPLEX", (n) => costing(app.service, n)],
  userCost: ["TOO_COMPLEX", (n) => costing(app.user("ann"), n)],
  pageSize: ["BAD_USER_INPUT", (first) => run("coupons", { first })],
  bulkSize: [
    "TOO_COMPLEX",
    (n) => run("claimCoupons", { claims: Array(n).fill({ couponId: id, userId: "ann" }) }),
  ],
  identifierLength: ["INVALID_INPUT", (n) => claimFor("語".repeat(n))],
  nameLength: ["INVALID_INPUT", (n) => create({ name: "a".repeat(n) })],
  descriptionLength: ["INVALID_INPUT", (n) => create({ description: "a".repeat(n) })],
  metadataBytes: ["INVALID_INPUT", (n) => create({ metadata: `é${"a".repeat(n - 4)}` })],
  metadataDepth: ["INVALID_INPUT", (n) => create({ metadata: nested(n) })],
  quantity: ["INVALID_INPUT", (quantity) => create({ quantity })],
  reservationSeconds: [
    "INVALID_INPUT",
    async (ttlSeconds) => {
      const { claim } = (await claimFor("bob")).data.claimCoupon;
      const order = { id: claim.id, subtotal: 1, currency: "USD" };
      return run("reserveClaim", { id: claim.id, order, ttlSeconds });
    },
  ],
};

const refusalIn = ({ data, errors }) =>
  errors?.[0].extensions.code ?? Object.values(data).flat()[0]?.code;

test.each(Object.entries(PROBES))(
  "%s is let in at its limit, and not past it",
  async (name, [code, probe]) => {
    expect(refusalIn(await probe(LIMITS[name]))).toBeUndefined();
    const over = await probe(LIMITS[name] + 1);
    expect(refusalIn(over)).toBe(code);
    expect(over.text).toContain(String(LIMITS[name]));
  },
);

test("the manual's table gives every limit as the code has it", () => {
  const rows = readFileSync("docs/limits.md", "utf8").matchAll(/^\| `([a-z]\w+)` +\| +([\d,]+) /gm);
  const table = [...rows].map(([, name, value]) => [name, Number(value.replaceAll(",", ""))]);
  expect(Object.fromEntries(table)).toEqual(LIMITS);
});

test.each(HOSTILE.map(([name, code, query, variables]) => ({ name, code, query, variables })))(
  "$name: refused, in few words",
  async ({ name, code, query, variables }) => {
    // One user who sent them all could run out of CPU budget.
    const response = await app.user(name).post(query, variables);
    expect([response.status, refusalIn(response)]).toEqual([400, code]);
    expect(response.text.length).toBeLessThan(30_000);
  },
);

test("an error still gives its line and column", async () => {
  expect((await ask("{\n\n  nope }")).errors).toMatchObject([
    { locations: [{ line: 3, column: 3 }] },
  ]);
});

test("metadata that repeats a large variable is refused without being spelt out", async () => {
  const query = `mutation ($id: ID!, $m: JSON) { updateCoupon(id: $id, match: ANY,
    patch: { metadata: [${"$m ".repeat(10_000)}] }) { ... on InputError { code } } }`;
  expect(refusalIn(await app.admin.post(query, { id, m: "x".repeat(1e6) }))).toBe("INVALID_INPUT");
});

test("the fullest introspection needs no credential", async () => {
  const options = {
    specifiedByUrl: true,
    directiveIsRepeatable: true,
    schemaDescription: true,
    inputValueDeprecation: true,
    oneOf: true,
  };
  const { __schema } = await app.anonymous.query(getIntrospectionQuery(options));
  expect(__schema.queryType.name).toBe("Query");
});

test("a full bulk call can be written inline, with every argument", async () => {
  const item = (n) =>
    `{ couponId: "${id}", userId: "cy", expectedVersion: 1, match: ANY, idempotencyKey: "k${n}" }`;
  const { claimCoupons } = await app.service.query(
    `mutation { claimCoupons(claims: [${times(LIMITS.bulkSize, item, ",\n")}]) { __typename } }`,
  );
  expect(claimCoupons).toEqual(Array(LIMITS.bulkSize).fill({ __typename: "ClaimSuccess" }));
});

test("a full page can have every field, and a claim's can have its coupon's too", async () => {
  const claims = Array(LIMITS.pageSize).fill({ couponId: id, userId: "dee" });
  await app.service.claimCoupons({ claims });
  const couponFields = /nodes \{(.*)\} pageInfo/s.exec(operations.coupons)[1];
  const wallet = operations.claims.replace("coupon { id }", `coupon { ${couponFields} }`);
  const first = LIMITS.pageSize;
  for (const client of [app.service, app.user("dee")]) {
    expect((await client.query(wallet, { first })).claims.nodes).toHaveLength(first);
    expect((await client.coupons({ first })).nodes).not.toHaveLength(0);
  }
  expect((await app.service.events({ first })).nodes).not.toHaveLength(0);
});
