import { expect, test } from "@jest/globals";
import { IMPATIENT, PATIENT, useApp } from "../support/app.ts";
import { eventually } from "../support/eventually.ts";
import { atOnce, outcome, tally } from "../support/outcomes.ts";
import { waitingForLocks, whileLocked } from "../support/row-lock.ts";
import { retriesOf } from "../support/scrape.ts";
import { startShoppers } from "../support/shoppers.ts";

const app = useApp({ instances: 2, env: PATIENT });
const newIds = (count, input?) => atOnce(count, async () => (await app.newCoupon(input)).id);
const rename = (id, name) => ({ id, match: "ANY", patch: { name } });

test.each([false, true])("opposed edits in a rush all land, with atomic: %s", async (atomic) => {
  const ids = await newIds(4, { quantity: 1e6 });
  const shoppers = startShoppers(app.service, ids);
  const results = [];
  try {
    await shoppers.served(20);
    await atOnce(4, async (editor) => {
      for (let round = 0; round < 10; round++) {
        const order = editor % 2 ? ids : ids.toReversed();
        const updates = order.map((id) => rename(id, `${editor}.${round}`));
        results.push(...(await app.admin.updateCoupons({ updates, atomic })));
      }
    });
  } finally {
    await shoppers.stop();
  }
  expect(tally(results)).toEqual({ OK: 160 });
  expect(tally(shoppers.results)).toEqual({ OK: shoppers.sent });
  for (const id of ids) {
    const issued = await app.claimRows(id);
    expect(await app.admin.coupon({ id })).toMatchObject({ issued, version: 1 + 40 + issued });
  }
});

test("opposed atomic claims give each user both coupons or neither", async () => {
  const ids = await newIds(2, { quantity: 10 });
  const results = await atOnce(30, (n) => {
    const order = n % 4 < 2 ? ids : ids.toReversed();
    const claims = order.map((couponId) => ({ couponId, userId: `u${n}` }));
    return app.service.claimCoupons({ claims, atomic: true });
  });
  expect([await app.claimRows(ids[0]), await app.claimRows(ids[1])]).toEqual([10, 10]);
  expect(tally(results.map((pair) => ({ code: pair.map(outcome).join() })))).toEqual({
    "OK,OK": 10,
    "SOLD_OUT,SOLD_OUT": 20,
  });
});

test("bulk and single claims together give out exactly the stock", async () => {
  const ids = await newIds(2, { quantity: 30 });
  const results = await atOnce(80, (n) => {
    const claims = ids.map((couponId) => ({ couponId, userId: `u${n}` }));
    return n % 3 ? app.service.claimCoupons({ claims }) : app.service.claimCoupon(claims[n % 2]);
  });
  expect([await app.claimRows(ids[0]), await app.claimRows(ids[1])]).toEqual([30, 30]);
  expect(tally(results.flat())).toEqual({ OK: 60, SOLD_OUT: 73 });
});

test("one locked coupon costs only its own items, unless the call is atomic", async () => {
  const ids = await newIds(2);
  const updates = ids.map((id) => rename(id, "New"));
  const claims = ids.map((couponId) => ({ couponId, userId: "ann" }));
  const { admin, service } = app.on(await app.start(IMPATIENT));
  const answers = await whileLocked(app, ids[1], async () => [
    await admin.updateCoupons({ updates, atomic: true }),
    await admin.updateCoupons({ updates }),
    await service.claimCoupons({ claims }),
  ]);
  expect(answers.map((results) => results.map(outcome))).toEqual([
    ["CONTENDED", "CONTENDED"],
    ["OK", "CONTENDED"],
    ["OK", "CONTENDED"],
  ]);
});

test("edits that pass a code on wait for a locked coupon, so that their order holds", async () => {
  const [[giver], [taker]] = [await newIds(1, { code: "PASSED" }), await newIds(1)];
  const updates = [
    { id: giver, match: "ANY", patch: { code: null } },
    { id: taker, match: "ANY", patch: { code: "PASSED" } },
  ];
  const [results] = await whileLocked(app, giver, async () => {
    const pending = app.admin.updateCoupons({ updates });
    await eventually(() => waitingForLocks(app));
    return [pending];
  });
  expect(tally(await results)).toEqual({ OK: 2 });
});

test("full calls on one instance, on a coupon with a period limit, fill it exactly and never race each other", async () => {
  const { id } = await app.newCoupon({
    quantity: 1e6,
    periodLimits: [{ max: 4500, per: "MONTH" }],
  });
  const before = await retriesOf(app);
  const calls = await atOnce(6, (call) => {
    const claims = Array.from({ length: 1000 }, (_, n) => ({
      couponId: id,
      userId: `${call}-${n}`,
    }));
    return app.on(0).service.query(
      `mutation ($claims: [ClaimRequest!]!) { claimCoupons(claims: $claims) {
        ... on ClaimSuccess { replayed } ... on MutationError { code } } }`,
      { claims },
    );
  });
  expect(tally(calls.flatMap(({ claimCoupons }) => claimCoupons))).toEqual({
    OK: 4500,
    PERIOD_LIMIT_REACHED: 1500,
  });
  expect(await app.claimRows(id)).toBe(4500);
  expect(await retriesOf(app)).toBe(before);
});
