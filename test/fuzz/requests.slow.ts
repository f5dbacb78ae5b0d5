import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { buildSchema, print } from "graphql";
import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { useApp } from "../support/app.ts";
import { send } from "../support/client.ts";
import { ADMIN_KEY } from "../support/credentials.js";
import { operations } from "../support/operations.ts";
import { anything, valuesFor } from "./arbitraries.ts";

const app = useApp({
  env: { COUPOND_USER_MUTATIONS_PER_MINUTE: "100000", COUPOND_WRONG_CODES_PER_MINUTE: "100000" },
});
const SETTINGS = {
  seed: Number(process.env.FUZZ_SEED ?? 6),
  numRuns: Number(process.env.FUZZ_RUNS ?? 60),
};

const schema = buildSchema(readFileSync("schema.graphql", "utf8"));
const fields = { ...schema.getQueryType().getFields(), ...schema.getMutationType().getFields() };

/** Every write adds or raises a version, makes or revokes a key, or takes a user's id off a claim. */
async function writes() {
  const [{ totals }] = await app.sql(`SELECT concat_ws(' ',
    (SELECT sum(version) FROM coupons), (SELECT sum(version) FROM claims),
    (SELECT count(*) + count(revoked_at) FROM api_keys), (SELECT count(*) FROM pool_codes),
    (SELECT count(*) FROM claims WHERE user_id = 'ann')) AS totals`);
  return totals;
}

/**
 * Whatever was sent: no fault of the server's, no insides shown, and no write without a yes.
 * Resolves with whether it wrote.
 */
async function expectHandled(request) {
  const before = await writes();
  const response = await request();
  const wrote = (await writes()) !== before;
  expect(response.status).toBeLessThan(500);
  expect(response.text).not.toMatch(
    /INTERNAL_SERVER_ERROR|UNAVAILABLE|stacktrace|node_modules|\.js:\d/,
  );
  if (!/"(Coupon|Claim|Change|Codes|Key)Success"/.test(response.text)) expect(wrote).toBe(false);
  return wrote;
}

/** A coupon, a claim, a pool code and a key in the state from which this field's sound arguments would write. */
async function targetsFor(name) {
  // A lapse would be a write that no request made.
  await app.sql("UPDATE claims SET reserved_until = now() + '1 day' WHERE state = 'RESERVED'");
  const settings = { quantity: 999, perUserLimit: null, claimLifetimeSeconds: 3600 };
  const coupon = await app.newCoupon({ ...settings, code: randomUUID() });
  const { claim } = await app.user("ann").claimCoupon({ couponId: coupon.id });
  const held = { id: claim.id, order: { id: claim.id, subtotal: 100, currency: "USD" } };
  if (name === "resumeCoupon") await app.admin.pauseCoupon({ id: coupon.id });
  if (name === "releaseClaim") await app.admin.reserveClaim(held);
  if (name.endsWith("Redemption")) await app.admin.redeemClaim(held);
  const poolCode = randomUUID();
  if (name === "revokeCodes") await app.admin.addCodes({ couponId: coupon.id, codes: [poolCode] });
  const made =
    name === "revokeKey" && (await app.admin.createKey({ name: poolCode, role: "READER" }));
  return { coupon, claim, poolCode, keyId: made.key?.id };
}

/** Stand-ins for the ids and the code, since the targets change from one run to the next. */
function soundArguments(name) {
  const [coupon, claim] = [{ id: "<coupon>" }, { id: "<claim>", code: "<code>" }];
  return {
    id:
      name === "revokeKey" ? "<key>" : /claim|Redemption|Code$/i.test(name) ? claim.id : coupon.id,
    ...{ count: 3, codes: "<pool code>", max: 5, amount: 100, timeZone: "Europe/Paris" },
    ...{ tags: "shoes", itemTags: "shoes", excludedTags: "sale", types: "claim.created" },
    expiresAt: "2099-01-01T00:00:00Z",
    ...{ couponId: coupon.id, userId: "ann", name: "Sale", quantity: 1000, percentOff: 5 },
    ...{
      orderId: claim.id,
      expectedVersion: name.startsWith("update") ? 2 : undefined,
      subtotal: name === "adjustRedemption" ? 50 : 100,
      currency: "USD",
      code: name.endsWith("ByCode") ? claim.code : name.endsWith("Code") ? "<promo>" : undefined,
    },
  };
}

test.each(Object.keys(fields))("any arguments to %s get a clear answer", async (name) => {
  const callers = { admin: app.admin, user: app.user("ann") };
  const caller = fc.constantFrom("admin", "admin", "admin", "user");
  let targets = await targetsFor(name);
  let written = 0;
  await fc.assert(
    fc.asyncProperty(
      valuesFor(fields[name].args, soundArguments(name)),
      caller,
      async (given, caller) => {
        const text = JSON.stringify(given)
          .replaceAll("<coupon>", targets.coupon.id)
          .replaceAll("<claim>", targets.claim.id)
          .replaceAll("<promo>", targets.coupon.code)
          .replaceAll("<pool code>", targets.poolCode)
          .replaceAll("<key>", targets.keyId)
          .replaceAll("<code>", targets.claim.code);
        const variables = JSON.parse(text);
        if (!(await expectHandled(() => callers[caller].post(operations[name], variables)))) return;
        // A repeat would change nothing, and so could not show a write without a yes.
        targets = await targetsFor(name);
        written += 1;
      },
    ),
    SETTINGS,
  );
  // Otherwise the check above had no write to catch.
  expect(written > 0).toBe(name in schema.getMutationType().getFields());
});

test.each([
  ["Coupon", "claims", "nodes { id }"],
  ["Coupon", "codes", "nodes { code status claim { id } }"],
  ["Coupon", "timeline", "start stats { claims }"],
  ["Discount", "quote", "amountOff total"],
])("any arguments to %s.%s get a clear answer", async (type, name, selection) => {
  const { coupon } = await targetsFor("revokeCodes");
  const { args } = schema.getType(type).getFields()[name];
  const field = `${name}(${args.map(({ name }) => `${name}: $${name}`)}) { ${selection} }`;
  const query = `query (${args.map(({ name, astNode }) => `$${name}: ${print(astNode.type)}`)}) {
    coupon(id: "${coupon.id}") { ${type === "Coupon" ? field : `discount { ${field} }`} } }`;
  const sound = {
    ...soundArguments(name),
    from: "2027-01-01T00:00:00Z",
    to: "2027-01-01T09:00:00Z",
  };
  let answered = 0;
  await fc.assert(
    fc.asyncProperty(valuesFor(args, sound), async (variables) => {
      await expectHandled(async () => {
        const response = await app.admin.post(query, variables);
        if (!response.errors) answered += 1;
        return response;
      });
    }),
    SETTINGS,
  );
  expect(answered).toBeGreaterThan(0);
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
    fc.asyncProperty(value, fc.boolean(), async (value, isRead) => {
      const wrote = await expectHandled(() =>
        isRead
          ? app.admin.get(operations.coupon, { id }, { [header]: value })
          : app.admin.post(operations.pauseCoupon, { id }, { [header]: value }),
      );
      // Pausing a paused coupon writes nothing, whatever the answer.
      if (wrote) await app.admin.resumeCoupon({ id });
    }),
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
      async ([path, options]) => {
        await expectHandled(() => send(app.url + path, { headers, ...options }));
      },
    ),
    { ...SETTINGS, numRuns: 4 * SETTINGS.numRuns },
  );
});
