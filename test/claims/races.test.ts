import { expect, test } from "@jest/globals";
import { PATIENT, useApp } from "../support/app.ts";
import { atOnce, tally } from "../support/outcomes.ts";
import { widenRaces } from "../support/widen-races.ts";

const app = useApp({ instances: 3, env: PATIENT });
widenRaces(app, 150);
const input = { name: "Raced", quantity: 1, discount: { percentOff: 10 } };

test.each([
  [1, 50],
  [3, 20],
  [100, 3000],
])("a quantity of %i among %i users goes out exactly", async (quantity, users) => {
  const { id } = await app.newCoupon({ quantity });
  const results = await atOnce(users, (n) => app.user(`u${n}`).claimCoupon({ couponId: id }));
  expect(await app.claimRows(id)).toBe(quantity);
  expect(tally(results)).toEqual({ OK: quantity, SOLD_OUT: users - quantity });
  expect(await app.admin.coupon({ id })).toMatchObject({ stock: 0, version: quantity + 1 });
});

test("a rush on many coupons at once gives out exactly the stock of each", async () => {
  const coupons = await atOnce(20, () => app.newCoupon({ quantity: 5 }));
  const results = await atOnce(400, (n) =>
    app.service.claimCoupon({ couponId: coupons[n % 20].id, userId: `u${n}` }),
  );
  expect(await atOnce(20, (n) => app.claimRows(coupons[n].id))).toEqual(Array(20).fill(5));
  expect(tally(results)).toEqual({ OK: 100, SOLD_OUT: 300 });
});

test("thirty edits that name one version have one winner", async () => {
  const { id } = await app.newCoupon();
  const results = await atOnce(30, (n) =>
    app.admin.updateCoupon({ id, expectedVersion: 1, patch: { name: `Edit ${n}` } }),
  );
  expect(tally(results)).toEqual({ OK: 1, VERSION_CONFLICT: 29 });
  expect(await app.admin.coupon({ id })).toEqual(results.find(({ coupon }) => coupon).coupon);
});

test("thirty creations with one key make one coupon", async () => {
  const results = await atOnce(30, () => app.admin.createCoupon({ input, idempotencyKey: "k" }));
  expect(await app.count("coupons WHERE idempotency_key = 'k'")).toBe(1);
  expect(results).toEqual(Array(30).fill(results[0]));
});

test("creations and edits that want one code have one winner", async () => {
  const coupons = await atOnce(10, () => app.newCoupon());
  const results = await atOnce(20, (n) =>
    n % 2
      ? app.admin.createCoupon({ input: { ...input, code: "prize" } })
      : app.admin.updateCoupon({ id: coupons[n / 2].id, match: "ANY", patch: { code: "PRIZE" } }),
  );
  expect(await app.count("coupons WHERE upper(code) = 'PRIZE'")).toBe(1);
  expect(tally(results)).toEqual({ OK: 1, CODE_TAKEN: 19 });
});

test("a quantity that is lowered in mid-rush is never below the claims made", async () => {
  const { id } = await app.newCoupon({ quantity: 150 });
  await atOnce(200, (n) =>
    n === 20
      ? app.admin.updateCoupon({ id, match: "ANY", patch: { quantity: 80 } })
      : app.service.claimCoupon({ couponId: id, userId: `u${n}` }),
  );
  expect(await app.admin.coupon({ id })).toMatchObject({
    quantity: await app.claimRows(id),
    stock: 0,
  });
});
