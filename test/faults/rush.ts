import { expect } from "@jest/globals";
import { setTimeout as sleep } from "node:timers/promises";
import { eventually } from "../support/eventually.ts";

const QUANTITY = 900;
/** The rest goes at a trickle while the fault runs, so that a slow fault still meets requests. */
const AT_FULL_SPEED = 600;
const TRICKLE_MS = 100;
const SHOPPERS = 24;

export const CLAIM = `mutation ($couponId: ID!, $userId: String, $key: String) {
  claimCoupon(couponId: $couponId, userId: $userId, idempotencyKey: $key) {
    ... on ClaimSuccess { replayed claim { id } }
    ... on MutationError { code }
  }
}`;

/**
 * Sells a new coupon out to shoppers who repeat each request, by its key, until it has an answer.
 * `fault` runs in mid-rush, and the last units are not asked for until it has ended. The coupon
 * has no limit for each user, so that only the key can prevent a double.
 * Checks the promises, and resolves with the set of what went wrong on the way.
 */
export async function rushThrough(app, fault) {
  const { id: couponId } = await app.newCoupon({ quantity: QUANTITY, perUserLimit: null });
  const acknowledged = new Map();
  const setbacks = new Set();
  let keys = 0;
  let faultEnded = false;
  const start = Date.now();
  const mayAskFor = () =>
    Math.min(AT_FULL_SPEED + (Date.now() - start) / TRICKLE_MS, QUANTITY - SHOPPERS);

  async function claim(key) {
    for (; ; await sleep(50)) {
      const response = await app.service
        .post(CLAIM, { couponId, userId: "ann", key })
        .catch(() => undefined);
      const result = response?.data?.claimCoupon;
      if (result && result.code !== "CONTENDED") return result;
      setbacks.add(response ? (result ?? response.errors[0].extensions).code : "no answer");
    }
  }

  async function shop() {
    for (;;) {
      const key = await eventually(() => (faultEnded || keys < mayAskFor()) && `key-${keys++}`);
      const { claim: made, code } = await claim(key);
      if (!made) return code;
      acknowledged.set(key, made.id);
    }
  }

  const shoppers = Promise.all(Array.from({ length: SHOPPERS }, shop));
  await eventually(() => acknowledged.size >= 2 * SHOPPERS)
    .then(() => fault(setbacks))
    .finally(() => (faultEnded = true));

  expect(new Set(await shoppers)).toEqual(new Set(["SOLD_OUT"]));
  const rows = await app.sql("SELECT idempotency_key, id FROM claims WHERE coupon_id = $1", [
    couponId,
  ]);
  expect(rows).toHaveLength(QUANTITY);
  expect(new Map(rows.map((row) => [row.idempotency_key, row.id]))).toEqual(acknowledged);
  expect(await app.cli(["verify"])).toMatchObject({ code: 0 });
  return setbacks;
}
