import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { buildSchema } from "graphql";
import { readFileSync } from "node:fs";
import { useApp } from "../support/app.ts";
import { send } from "../support/client.ts";
import { ADMIN_KEY } from "../support/credentials.js";
import { operations } from "../support/operations.ts";
import { anything, valuesFor } from "./arbitraries.ts";

const app = useApp({ env: { COUPOND_USER_MUTATIONS_PER_MINUTE: "100000" } });
const SETTINGS = {
  seed: Number(process.env.FUZZ_SEED ?? 6),
  numRuns: Number(process.env.FUZZ_RUNS ?? 60),
};

const schema = buildSchema(readFileSync("schema.graphql", "utf8"));
const fields = { ...schema.getQueryType().getFields(), ...schema.getMutationType().getFields() };

/** Every write adds or raises a version. */
async function writes() {
  const { coupons, claims } = await app.service.query(
    "{ coupons(first: 1000) { nodes { version } } claims(first: 1000) { nodes { version } } }",
  );
  return [...coupons.nodes, ...claims.nodes].reduce((sum, { version }) => sum + version, 0);
}

/** Whatever was sent: no fault of the server's, no insides shown, and no write without a yes. */
async function expectHandled(request) {
  const before = await writes();
  const response = await request();
  expect(response.status).toBeLessThan(500);
  expect(response.text).not.toMatch(
    /INTERNAL_SERVER_ERROR|UNAVAILABLE|stacktrace|node_modules|\.js:\d/,
  );
  if (!/"(Coupon|Claim)Success"/.test(response.text)) expect(await writes()).toBe(before);
}

test.each(Object.keys(fields))("any arguments to %s get a clear answer", async (name) => {
  const coupon = await app.newCoupon({ quantity: 1000, perUserLimit: null });
  const { claim } = await app.user("ann").claimCoupon({ couponId: coupon.id });
  const sound = {
    id: /claim|Redemption/i.test(name) ? claim.id : coupon.id,
    ...{ couponId: coupon.id, userId: "ann", name: "Sale", quantity: 1000, percentOff: 5 },
    ...{
      orderId: claim.id,
      subtotal: 100,
      currency: "USD",
      code: name.endsWith("ByCode") ? claim.code : undefined,
    },
  };
  const caller = fc.constantFrom("admin", "admin", "admin", "user");
  const clients = { admin: app.admin, user: app.user("ann") };
  await fc.assert(
    fc.asyncProperty(valuesFor(fields[name].args, sound), caller, (variables, caller) =>
      expectHandled(() => clients[caller].post(operations[name], variables)),
    ),
    SETTINGS,
  );
});

test("any arguments to the fields of a coupon get a clear answer", async () => {
  const { id } = await app.newCoupon();
  const query = `query ($id: ID!, $first: Int, $after: String, $subtotal: MinorUnits!, $currency: String!) {
    coupon(id: $id) { claims(first: $first, after: $after) { nodes { id } }
      discount { quote(subtotal: $subtotal, currency: $currency) { amountOff total } } } }`;
  const args = [
    ...schema.getType("Coupon").getFields().claims.args,
    ...schema.getType("Discount").getFields().quote.args,
  ];
  await fc.assert(
    fc.asyncProperty(valuesFor(args, { subtotal: 100, currency: "USD" }), (variables) =>
      expectHandled(() => app.admin.post(query, { id, ...variables })),
    ),
    SETTINGS,
  );
});

test.each([
  ...["authorization", "accept", "content-type", "content-encoding", "if-match", "if-none-match"],
  ...["origin", "access-control-request-headers"],
])("any %s header gets a clear answer", async (header) => {
  const { id } = await app.newCoupon();
  const piece = fc.oneof(
    fc.constantFrom(
      "Bearer ",
      "ey",
      ".",
      "e30",
      "*",
      "/",
      ",",
      ";q=",
      '"',
      "W/",
      "application/json",
    ),
    fc.constantFrom(`"${id}.1.x"`, `"${id}.0.x"`, `"${id}.9999999999.x"`, "\xff\xfe", "\t"),
    fc.string(),
  );
  const value = fc.array(piece, { maxLength: 4 }).map((pieces) => pieces.join(""));
  await fc.assert(
    fc.asyncProperty(value, fc.boolean(), (value, isRead) =>
      expectHandled(() =>
        isRead
          ? app.admin.get(operations.coupon, { id }, { [header]: value })
          : app.admin.post(operations.pauseCoupon, { id }, { [header]: value }),
      ),
    ),
    SETTINGS,
  );
});

test("any body, query string or path gets a clear answer", async () => {
  await app.newCoupon();
  const whole = JSON.stringify({ query: operations.coupons, variables: { first: 1 } });
  const damaged = fc
    .tuple(fc.nat(whole.length), fc.nat(5), fc.string({ maxLength: 3 }))
    .map(([at, cut, text]) => whole.slice(0, at) + text + whole.slice(at + cut));
  const envelope = fc.record({
    query: fc.oneof(
      anything,
      fc.constantFrom("{ __typename }", "type T { a: ID }", "fragment F on Query { ...F }"),
    ),
    operationName: fc.option(anything),
    variables: fc.option(anything),
  });
  const body = fc.oneof(
    damaged,
    envelope.map((it) => JSON.stringify(it)),
    fc.uint8Array().map((bytes) => Buffer.from(bytes)),
  );
  const path = fc.oneof(
    fc.constant("/graphql"),
    fc.string().map((it) => `/graphql?query=${it}`),
    fc.webPath(),
  );
  const headers = { authorization: `Bearer ${ADMIN_KEY}`, "content-type": "application/json" };
  await fc.assert(
    fc.asyncProperty(
      fc.oneof(
        body.map((body) => ["/graphql", { method: "POST", body }]),
        path.map((path) => [path, {}]),
      ),
      ([path, options]) => expectHandled(() => send(app.url + path, { headers, ...options })),
    ),
    { ...SETTINGS, numRuns: 4 * SETTINGS.numRuns },
  );
});
