import { randomUUID } from "node:crypto";
import { CLAIM, CLAIM_MANY } from "../operations.js";

export const BULK_SIZE = 1000;

/** A quantity that no run exhausts. */
export const PLENTY = { quantity: 1_000_000_000 };

export const newClaim = (couponId, userId = randomUUID()) => ({
  couponId,
  userId,
  idempotencyKey: randomUUID(),
});

export const claimOne = (server, couponId) =>
  server.call(CLAIM, { couponId, userId: randomUUID(), key: randomUUID() });

/** Makes the claims in one call, and returns their ids. */
export async function claimAll(server, claims) {
  return (await server.call(CLAIM_MANY, { claims })).map(({ claim }) => claim.id);
}

/** Claims for `count` new users, two calls at a time, and hands each call's ids to `onIds`. */
export async function seedClaims(server, couponId, count, onIds) {
  let left = count;
  async function send() {
    while (left > 0) {
      const length = Math.min(BULK_SIZE, left);
      left -= length;
      const claims = Array.from({ length }, () => newClaim(couponId));
      const ids = await claimAll(server, claims);
      onIds?.(ids);
    }
  }
  await Promise.all([send(), send()]);
}
