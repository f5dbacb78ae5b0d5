import { beforeAll, describe, expect, test } from "@jest/globals";
import { checkoutOf, newClaim, order } from "../checkout/shop.ts";
import { useApp } from "../support/app.ts";
import { operations } from "../support/operations.ts";
import { atOnce } from "../support/outcomes.ts";

const app = useApp({
  env: { COUPOND_WRONG_CODES_PER_MINUTE: "1000", COUPOND_USER_MUTATIONS_PER_MINUTE: "1000" },
});
const eve = app.user("eve");

/** An id or code of the same shape that names nothing. */
const unknownLike = (real) => `${real.slice(0, -6)}000000`;

/** All that a caller can observe of a request, but for the date. */
async function observe(field, variables, headers?) {
  const response = await eve.post(operations[field], variables, headers);
  return {
    status: response.status,
    headers: { ...response.headers, date: "", "x-request-id": "" },
    text: response.text,
  };
}

/** Expects the requests about a hidden thing to be answered just as those about a missing one. */
async function expectLooksMissing(hidden, readField, requestsFor) {
  const { etag } = (await app.admin.post(operations[readField], { id: hidden.id })).headers;
  const missing = { id: unknownLike(hidden.id), code: unknownLike(hidden.code) };

  const observeAll = async ({ id, code }) => {
    const tag = etag.replace(hidden.id, id);
    const seen = [];
    for (const [field, variables] of requestsFor({ id, code })) {
      seen.push(await observe(field, variables));
      if (operations[field].startsWith("query")) {
        const { status, headers } = await eve.get(operations[field], variables, {
          "if-none-match": "*",
        });
        seen.push({ status, etag: headers.etag });
        continue;
      }
      for (const ifMatch of [tag, tag.replace(/\.\d+\./, ".99."), "*"]) {
        seen.push(await observe(field, variables, { "if-match": ifMatch }));
      }
    }
    return seen;
  };
  expect(await observeAll(hidden)).toEqual(await observeAll(missing));
  expect((await app.admin.post(operations[readField], { id: hidden.id })).headers.etag).toBe(etag);
}

describe("a private coupon looks missing to a user with no claim on it", () => {
  let made = 0;
  test.each([
    ["active", {}, null],
    ["sold out", { quantity: 1 }, null],
    ["paused", {}, "pauseCoupon"],
    ["archived", {}, "archiveCoupon"],
  ])("while it is %s", async (_, input, stop) => {
    const { coupon } = await newClaim(app, {
      visibility: "PRIVATE",
      code: `HIDDEN-CODE-${made++}`,
      ...input,
    });
    if (stop) await app.admin[stop]({ id: coupon.id });
    const open = await app.newCoupon();

    await expectLooksMissing(coupon, "coupon", ({ id, code }) => [
      ["node", { id }],
      ["coupon", { id }],
      ["couponByCode", { code }],
      ["claims", { couponId: id }],
      ["events", { couponId: id }],
      ["claimCoupon", { couponId: id }],
      ["claimCoupon", { couponId: id, expectedVersion: 99, idempotencyKey: "k" }],
      ["claimCoupons", { claims: [{ couponId: id, expectedVersion: 1 }] }],
      ["claimCoupons", { claims: [{ couponId: open.id }, { couponId: id }], atomic: true }],
      ["updateCoupon", { id, expectedVersion: 1, patch: { name: "Mine" } }],
      ["updateCoupons", { updates: [{ id, expectedVersion: 1, patch: { name: "Mine" } }] }],
      ["createCoupon", { input: { name: "Twin", code, quantity: 1, discount: { percentOff: 1 } } }],
      ...["pause", "resume", "archive"].map((verb) => [`${verb}Coupon`, { id }]),
    ]);
  });
});

describe("another user's claim looks missing", () => {
  test.each([null, "reserve", "redeem", "cancel"])("after the step %s", async (step) => {
    const claim = await newClaim(app);
    await eve.claimCoupon({ couponId: claim.couponId });
    if (step) await checkoutOf(app.service, claim.id)[step]("A");

    await expectLooksMissing(claim, "claim", ({ id, code }) => [
      ["node", { id }],
      ["claim", { id }],
      ["claimByCode", { code }],
      ["cancelClaim", { id }],
      ["cancelClaim", { id, expectedVersion: 99 }],
      ["reserveClaim", { id, order: order("A") }],
      ["redeemClaim", { id, order: order("A") }],
      ["releaseClaim", { id, orderId: "A" }],
      ["reverseRedemption", { id, orderId: "A" }],
    ]);
  });
});

describe("on a coupon that several users hold", () => {
  const USERS = ["eve", "Eve", "ev", "eve2", "e%", "éve"];
  let couponId, claims;
  const idsOf = ({ nodes }) => nodes.map(({ id }) => id);

  beforeAll(async () => {
    ({ id: couponId } = await app.newCoupon({ metadata: { cost: 1 } }));
    const requests = USERS.map((userId) => ({ couponId, userId, idempotencyKey: "same" }));
    claims = (await app.service.claimCoupons({ claims: requests })).map(({ claim }) => claim);
    await app.admin.updateCoupon({ id: couponId, match: "ANY", patch: { metadata: { cost: 2 } } });
  });

  test("every path to its claims shows only the caller's, while others read at once", async () => {
    const fragment =
      "fragment C on Coupon { metadata claims { nodes { id } edges { node { id } } } }";
    const read = `query ($couponId: ID!, $id: ID!) {
      coupon(id: $couponId) { ...C } node(id: $couponId) { ...C } claim(id: $id) { coupon { ...C } }
      coupons(first: 1) { nodes { ...C } } claims(couponId: $couponId) { nodes { coupon { ...C } } }
    } ${fragment}`;
    const write = `mutation ($couponId: ID!) {
      refused: claimCoupon(couponId: $couponId) { ... on ConflictError { current { ...C } } }
      replay: claimCoupon(couponId: $couponId, idempotencyKey: "same") {
        ... on ClaimSuccess { claim { coupon { ...C } } }
      }
    } ${fragment}`;

    await atOnce(USERS.length, async (n) => {
      const [{ id }, user] = [claims[n], app.user(USERS[n])];
      const [, seen, written] = await Promise.all([
        app.admin.query(read, { couponId, id }),
        user.query(read, { couponId, id }),
        user.query(write, { couponId }),
      ]);
      const text = JSON.stringify([seen, written]);
      expect(text.match(/clm_\w+/g)).toEqual(Array(14).fill(id));
      expect(text.match(/"metadata":[^,]+/g)).toEqual(Array(7).fill('"metadata":null'));
    });
  });

  test("no filter or borrowed cursor widens a wallet", async () => {
    const { startCursor } = (await app.admin.claims({ couponId })).pageInfo;
    for (const filter of [{}, { userId: null }, { userId: "eve" }, { status: "AVAILABLE" }]) {
      expect(idsOf(await eve.claims({ couponId, ...filter }))).toEqual([claims[0].id]);
    }
    expect(idsOf(await eve.claims({ userId: "Eve" }))).toEqual([]);
    const { nodes } = await eve.claims({ after: startCursor, first: 100 });
    expect(new Set(nodes.map(({ userId }) => userId))).toEqual(new Set(["eve"]));
  });

  test("a conflict does not tell a user that the metadata was edited", async () => {
    const stale = { couponId, userId: "new", expectedVersion: 1 };
    expect((await app.service.claimCoupon(stale)).changedFields).toEqual(["metadata"]);
    expect((await app.user("new").claimCoupon(stale)).changedFields).toEqual([]);
  });

  test("a user cannot replay another's key, spend their own claim or read the feed", async () => {
    const theirs = { couponId, userId: "Eve", idempotencyKey: "same" };
    const { reserve, release, redeem, reverse } = checkoutOf(eve, claims[0].id);
    const attempts = [
      () => eve.claimCoupon(theirs),
      () => eve.claimCoupons({ claims: [theirs] }),
      () => eve.events({ couponId }),
      ...[reserve, release, redeem, reverse],
    ];
    for (const attempt of attempts) {
      await expect(attempt("A")).rejects.toMatchObject({ code: "FORBIDDEN" });
    }
    await expect(app.anonymous.events({})).rejects.toMatchObject({ code: "UNAUTHENTICATED" });
  });
});

test("a holder can read a private coupon and give the claim back, but not claim it", async () => {
  const { id, couponId, code } = await newClaim(
    app,
    { visibility: "PRIVATE", perUserLimit: 2 },
    "eve",
  );
  expect((await eve.coupon({ id: couponId })).id).toBe(couponId);
  expect((await eve.node({ id })).id).toBe(id);
  expect((await eve.claimByCode({ code })).coupon.id).toBe(couponId);
  expect((await eve.claimCoupon({ couponId })).code).toBe("NOT_FOUND");
  expect((await eve.cancelClaim({ id })).claim.status).toBe("CANCELLED");
});

test("only public coupons are listed, and an unlisted one is claimed by its code", async () => {
  await newClaim(app, { visibility: "PRIVATE" }, "eve");
  await app.newCoupon({ visibility: "UNLISTED", code: "FRIENDS" });
  await app.newCoupon();
  for (const status of [null, "ACTIVE"]) {
    const { nodes } = await eve.coupons({ first: 100, status });
    expect(new Set(nodes.map(({ visibility }) => visibility))).toEqual(new Set(["PUBLIC"]));
  }
  const { id: couponId } = await eve.couponByCode({ code: "friends" });
  expect((await eve.claimCoupon({ couponId })).claim.userId).toBe("eve");
});

test("a coupon that is made private is gone at once, even for a user with its ETag", async () => {
  const { id } = await app.newCoupon();
  const { etag } = (await eve.get(operations.coupon, { id })).headers;
  await app.admin.updateCoupon({ id, match: "ANY", patch: { visibility: "PRIVATE" } });
  const { status, data, headers } = await eve.get(
    operations.coupon,
    { id },
    { "if-none-match": etag },
  );
  expect([status, data, headers.etag]).toEqual([200, { coupon: null }, undefined]);
  expect((await eve.claimCoupon({ couponId: id })).code).toBe("NOT_FOUND");
});
