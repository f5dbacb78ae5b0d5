import { expect, test } from "@jest/globals";
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { checkoutOf, order } from "../checkout/shop.ts";
import { cart, newPromo, walletClaim } from "../codes/cart.ts";
import { useApp } from "../support/app.ts";
import { eventually } from "../support/eventually.ts";
import { atOnce, outcome } from "../support/outcomes.ts";

const app = useApp();

const usd = (amount) => [{ amount, currency: "USD" }];
/** A tenth off, with a budget in dollars. */
const budgeted = (amount, input?) =>
  newPromo(app, { quantity: 100, budgets: usd(amount), ...input });
const shopper = (coupon) => cart(app.service, coupon);
const edit = ({ id }, patch) => app.admin.updateCoupon({ id, match: "ANY", patch });

async function sums({ id }) {
  const [{ spent, held, remaining }] = (await app.admin.coupon({ id })).budgets;
  return [spent, held, remaining];
}

test("an amount that does not fit is refused whole, and one that just fits is taken", async () => {
  const coupon = await budgeted(1000);
  await shopper(coupon).redeem(6000);
  expect(await shopper(coupon).redeem(4010)).toMatchObject({
    code: "BUDGET_EXHAUSTED",
    current: { id: coupon.id },
  });
  expect((await shopper(coupon).check(4010)).reason).toBe("BUDGET_EXHAUSTED");
  expect(outcome(await shopper(coupon).redeem(4000))).toBe("OK");
  expect(await sums(coupon)).toEqual([1000, 0, 0]);
  expect(outcome(await app.service.claimCoupon({ couponId: coupon.id, userId: "late" }))).toBe(
    "BUDGET_EXHAUSTED",
  );
  expect(await app.claimRows(coupon.id)).toBe(2);
});

test("a hold sets its amount aside, and can be redeemed for that much but no more", async () => {
  const coupon = await budgeted(1000);
  const holder = shopper(coupon);
  await holder.reserve(7000);
  await shopper(coupon).redeem(3000);
  expect(await sums(coupon)).toEqual([300, 700, 0]);
  expect([await holder.redeem(7010), await holder.redeem(7000)].map(outcome)).toEqual([
    "BUDGET_EXHAUSTED",
    "OK",
  ]);
  expect(await sums(coupon)).toEqual([1000, 0, 0]);
});

test("releases, adjustments, refunds and revocations give money back", async () => {
  const coupon = await budgeted(1000);
  const [a, b, c] = [1, 2, 3].map(() => shopper(coupon));
  await a.release((await a.reserve(9000)).claim);
  const { claim } = await b.redeem(9000);
  await b.adjust(claim, 4000);
  expect(outcome(await b.adjust(claim, 10_010))).toBe("BUDGET_EXHAUSTED");
  await c.reserve(6000);
  expect(await sums(coupon)).toEqual([400, 600, 0]);

  await b.refund(claim, { restore: false });
  await app.admin.revokeClaims({ couponId: coupon.id });
  expect(await sums(coupon)).toEqual([0, 0, 1000]);
});

test("lapsed holds of wallet claims make room at once, however many it takes", async () => {
  const coupon = await budgeted(15_000);
  await atOnce(30, async () => {
    const { id } = await walletClaim(app, coupon);
    await checkoutOf(app.service, id).reserve(randomUUID(), { ttlSeconds: 1 });
  });
  await sleep(1000);
  expect(outcome(await shopper(coupon).redeem(150_000))).toBe("OK");
  await eventually(
    async () =>
      (await app.count("claims WHERE coupon_id = $1 AND state = 'RESERVED'", [coupon.id])) === 0,
  );
  expect(await sums(coupon)).toEqual([15_000, 0, 0]);
});

test("a budget set in mid-sale counts earlier redemptions and live holds, and cannot be below them", async () => {
  const coupon = await newPromo(app);
  const [holder, inEuros] = [shopper(coupon), shopper(coupon)];
  const euros = { order: order(inEuros.orderId, 5000, "EUR") };
  await shopper(coupon).redeem(3000);
  await holder.reserve(2000);
  await inEuros.reserve(0, euros);

  const tooLow = await edit(coupon, { budgets: usd(499) });
  expect(tooLow).toMatchObject({
    code: "BUDGET_EXHAUSTED",
    message: expect.stringContaining("500"),
  });
  const set = await app.admin.updateCoupon({
    id: coupon.id,
    expectedVersion: 1,
    match: "COMPATIBLE",
    patch: { budgets: usd(500) },
  });
  expect(set.coupon.budgets).toMatchObject([{ spent: 300, held: 200, remaining: 0 }]);

  const newInEuros = await shopper(coupon).redeem(0, { order: order(randomUUID(), 5000, "EUR") });
  expect(
    [newInEuros, await holder.redeem(2000), await inEuros.redeem(0, euros)].map(outcome),
  ).toEqual(["CURRENCY_MISMATCH", "OK", "OK"]);
  expect((await edit(coupon, { budgets: null })).coupon.budgets).toEqual([]);
  expect(outcome(await shopper(coupon).redeem())).toBe("OK");
});

test("spending moves the version, is no edit, and is hidden from end users", async () => {
  const coupon = await budgeted(1000);
  const { id } = await walletClaim(app, coupon);
  await checkoutOf(app.service, id).redeem(randomUUID());
  const claimAt = (expectedVersion, match) =>
    app.user(randomUUID()).claimCoupon({ couponId: coupon.id, expectedVersion, match });
  expect(await claimAt(2, "EXACT")).toMatchObject({
    code: "VERSION_CONFLICT",
    currentVersion: 3,
    changedFields: [],
  });
  expect(outcome(await claimAt(1, "COMPATIBLE"))).toBe("OK");

  await edit(coupon, { budgets: usd(2000) });
  expect((await claimAt(1, "EXACT")).changedFields).toEqual([]);
  expect((await app.user("ann").coupon({ id: coupon.id })).budgets).toBeNull();
});

test("a quote does not apply if its amount does not fit", async () => {
  const { id } = await budgeted(100);
  const { coupon } = await app.service.query(`{ coupon(id: "${id}") { discount {
    fits: quote(subtotal: 1000, currency: "USD") { reason }
    over: quote(subtotal: 1010, currency: "USD") { reason } } } }`);
  expect(coupon.discount).toEqual({ fits: { reason: null }, over: { reason: "BUDGET_EXHAUSTED" } });
});

test("the database refuses a budget that is overspent", async () => {
  const { id } = await budgeted(100);
  await expect(
    app.sql(
      "UPDATE coupons SET usage = jsonb_set(usage, '{budgets,0,held}', '101') WHERE id = $1",
      [id],
    ),
  ).rejects.toThrow("coupons_within_budgets");
});
