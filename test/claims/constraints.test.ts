import { beforeAll, expect, test } from "@jest/globals";
import { useApp } from "../support/app.ts";

const app = useApp();
const CHECK = "23514";
const UNIQUE = "23505";
const FOREIGN_KEY = "23503";

beforeAll(async () => {
  await app.newCoupon({ name: "other", code: "TAKEN" });
  const { id: couponId } = await app.newCoupon({ name: "target", perUserLimit: 2 });
  for (const idempotencyKey of ["first", "second"]) {
    await app.service.claimCoupon({ couponId, userId: "ann", idempotencyKey });
  }
});

test.each([
  ["negative stock", "stock = -1", CHECK],
  ["more stock than the quantity", "stock = quantity + 1", CHECK],
  ["a version below 1", "version = 0", CHECK],
  ["a per-user limit of zero", "per_user_limit = 0", CHECK],
  ["an end before the start", "starts_at = now(), ends_at = now() - interval '1s'", CHECK],
  ["an unknown state", "state = 'GONE'", CHECK],
  ["another coupon's code", "code_key = 'TAKEN'", UNIQUE],
])("the database refuses a coupon with %s", async (_, change, code) => {
  const statement = `UPDATE coupons SET ${change} WHERE name = 'target'`;
  await expect(app.sql(statement)).rejects.toMatchObject({ code });
});

test.each([
  ["a place beyond the user's limit", "slot = 3", CHECK],
  ["no place under a limit", "slot = NULL", CHECK],
  ["a place that the user already fills", "slot = 1", UNIQUE],
  ["a used idempotency key", "idempotency_key = 'first'", UNIQUE],
  ["another claim's code", "code = (SELECT code FROM claims WHERE slot = 1)", UNIQUE],
  ["no coupon", "coupon_id = 'cpn_none'", FOREIGN_KEY],
  ["a redemption for no order", "state = 'REDEEMED'", CHECK],
])("the database refuses a claim with %s", async (_, change, code) => {
  const statement = `UPDATE claims SET ${change} WHERE idempotency_key = 'second'`;
  await expect(app.sql(statement)).rejects.toMatchObject({ code });
});

test("the database refuses to delete a coupon that has claims", async () => {
  await expect(app.sql("DELETE FROM coupons")).rejects.toMatchObject({ code: FOREIGN_KEY });
});
