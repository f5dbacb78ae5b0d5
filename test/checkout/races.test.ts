import { expect, test } from "@jest/globals";
import { readToEnd } from "../events/follow.ts";
import { PATIENT, useApp } from "../support/app.ts";
import { atOnce, outcome, tally } from "../support/outcomes.ts";
import { checkoutOf, newClaim, orderIdFor, ownCheckoutOf } from "./shop.ts";

// The callers take the two instances in turn.
const app = useApp({ instances: 2, env: PATIENT });

const rowOf = async (id) => (await app.sql("SELECT * FROM claims WHERE id = $1", [id]))[0];
const eventsOf = async ({ id: claimId }) =>
  (await readToEnd(app.service, { claimId })).events.map(({ type }) => type.replace("claim.", ""));

async function expectStock(couponId, stock) {
  const [row] = await app.sql("SELECT quantity, stock FROM coupons WHERE id = $1", [couponId]);
  const out = await app.count("claims WHERE coupon_id = $1 AND state <> 'RETURNED'", [couponId]);
  expect([row.stock, row.quantity - out]).toEqual([stock, stock]);
}

test.each([
  ["reserve", 5, "ALREADY_RESERVED", "reserved"],
  ["redeem", 20, "ALREADY_REDEEMED", "redeemed"],
])("%s of one claim by %d orders has one winner", async (step, orders, refusal, event) => {
  for (let round = 0; round < 5; round++) {
    const claim = await newClaim(app);
    const results = await atOnce(orders, (n) =>
      ownCheckoutOf(app.service, claim.id)[step](`o${n}`),
    );

    expect(tally(results)).toEqual({ OK: 1, [refusal]: orders - 1 });
    const winner = results.findIndex((result) => result.claim);
    expect(await rowOf(claim.id)).toMatchObject({
      version: 2,
      order_id: orderIdFor(claim.id, `o${winner}`),
    });
    expect(await eventsOf(claim)).toEqual(["created", event]);
  }
});

test("each step, sent ten times at once by one order, happens once", async () => {
  const claim = await newClaim(app);
  for (const step of ["reserve", "release", "reserve", "redeem", "reverse"]) {
    const results = await atOnce(10, () => ownCheckoutOf(app.service, claim.id)[step]("A"));
    expect(tally(results)).toEqual({ OK: 1, REPLAYED: 9 });
  }
  expect((await rowOf(claim.id)).version).toBe(6);
  expect((await eventsOf(claim)).join()).toBe(
    "created,reserved,released,reserved,redeemed,reversed",
  );
});

test.each([2, 10])("%d cancels at once return one unit", async (cancels) => {
  for (let round = 0; round < 5; round++) {
    const claim = await newClaim(app, { quantity: 5 });
    await app.service.claimCoupon({ couponId: claim.couponId, userId: "other" });
    const results = await atOnce(cancels, () => app.service.cancelClaim({ id: claim.id }));

    expect(tally(results)).toEqual({ OK: 1, REPLAYED: cancels - 1 });
    await expectStock(claim.couponId, 4);
    expect(await eventsOf(claim)).toEqual(["created", "cancelled"]);
  }
});

test("two instances that give back a coupon's only claim at once make one change and one replay", async () => {
  for (let round = 0; round < 20; round++) {
    const { id, coupon } = await newClaim(app);
    const answers = await Promise.all([0, 1].map((n) => app.on(n).service.cancelClaim({ id })));
    expect(answers.map(({ replayed }) => replayed).sort()).toEqual([false, true]);
    expect(await app.admin.coupon({ id: coupon.id })).toMatchObject({ issued: 0, version: 3 });
  }
});

test("cancel against redeem has one winner, and the stock follows it", async () => {
  for (let round = 0; round < 20; round++) {
    const claim = await newClaim(app, { quantity: 1 });
    const { cancel, redeem } = ownCheckoutOf(app.service, claim.id);
    const outcomes = (await Promise.all([cancel(), redeem("A")])).map(outcome);

    const cancelled = outcomes[0] === "OK";
    expect(outcomes).toEqual(cancelled ? ["OK", "CLAIM_CANCELLED"] : ["ALREADY_REDEEMED", "OK"]);
    expect((await rowOf(claim.id)).state).toBe(cancelled ? "RETURNED" : "REDEEMED");
    await expectStock(claim.couponId, cancelled ? 1 : 0);
  }
});

test("many claims checked out at once each keep their own order and exact amounts", async () => {
  const { id: couponId } = await app.newCoupon({ quantity: 40, discount: { percentOff: 100 } });
  const claims = Array.from({ length: 40 }, (_, n) => ({ couponId, userId: `u${n}` }));
  const ids = (await app.service.claimCoupons({ claims })).map(({ claim }) => claim.id);
  const orders = ids.map((_, n) => ({
    id: `{"${n}",\\}`,
    subtotal: 2 ** 53 - 1 - n,
    currency: "USD",
  }));
  const each = (step) =>
    atOnce(40, (n) => checkoutOf(app.service, ids[n])[step](orders[n].id, { order: orders[n] }));

  expect(tally(await each("redeem"))).toEqual({ OK: 40 });
  const stored = await atOnce(40, (n) => app.service.claim({ id: ids[n] }));
  expect(stored.map(({ redemption }) => redemption)).toMatchObject(
    orders.map(({ id, subtotal }) => ({ orderId: id, subtotal, amountOff: subtotal })),
  );
  expect(tally(await each("reverse"))).toEqual({ OK: 40 });
  expect(tally(await each("redeem"))).toEqual({ ORDER_REVERSED: 40 });
});

test("checkouts, cancels, claims and opposite bulk edits at once all end, and the stock adds up", async () => {
  const coupons = await atOnce(3, () => app.newCoupon({ quantity: 1000, perUserLimit: null }));
  const inOrder = (n) => (n % 2 ? coupons : coupons.toReversed());

  const shop = async (n) => {
    const claims = inOrder(n).map(({ id }) => ({ couponId: id, userId: `u${n}` }));
    const made = await app.service.claimCoupons({ claims, atomic: n % 3 === 0 });
    const steps = made.flatMap(({ claim }) => {
      if (!claim) return [];
      const { reserve, redeem, reverse, release, cancel } = ownCheckoutOf(app.service, claim.id);
      const pay = async () => [await reserve("A"), await redeem("A"), await reverse("A")];
      return [cancel(), pay(), release("A"), cancel()];
    });
    const updates = inOrder(n).map(({ id }) => ({ id, match: "ANY", patch: { name: `n${n}` } }));
    return Promise.all([
      ...steps,
      app.service.claimCoupon(claims[0]),
      app.admin.updateCoupons({ updates, atomic: true }),
    ]);
  };
  const results = (await atOnce(16, shop)).flat(2);

  expect(tally(results).OK).toBeGreaterThan(16 * 3);
  for (const { id } of coupons) await expectStock(id, (await app.service.coupon({ id })).stock);
});
