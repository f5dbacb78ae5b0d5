import { randomUUID } from "node:crypto";

export const order = (id, subtotal = 5000, currency = "USD") => ({ id, subtotal, currency });

/** A claim on a coupon of its own, which `input` describes. */
export async function newClaim(app, input = {}, userId = randomUUID()) {
  const coupon = await app.newCoupon(input);
  const { claim } = await app.service.claimCoupon({ couponId: coupon.id, userId });
  return { ...claim, couponId: coupon.id, coupon };
}

/** The five transitions of one claim. Each takes an order id, more arguments and headers. */
export function checkoutOf(client, id) {
  const call = (field, argumentsFor) => (orderId?, more?, headers?) =>
    client[field]({ id, ...argumentsFor(orderId), ...more }, headers);
  return {
    reserve: call("reserveClaim", (orderId) => ({ order: order(orderId) })),
    release: call("releaseClaim", (orderId) => ({ orderId })),
    redeem: call("redeemClaim", (orderId) => ({ order: order(orderId) })),
    reverse: call("reverseRedemption", (orderId) => ({ orderId })),
    cancel: call("cancelClaim", () => ({})),
  };
}

/** An order takes one claim, so tests that share a database cannot all call theirs "A". */
export const orderIdFor = (claimId, name) => `${name}-${claimId}`;

/** As `checkoutOf`, but a name such as "A" stands for an order that no other claim meets. */
export function ownCheckoutOf(client, id) {
  const steps = Object.entries(checkoutOf(client, id)).map(([step, call]) => [
    step,
    (name?, more?, headers?) => call(orderIdFor(id, name), more, headers),
  ]);
  return Object.fromEntries(steps);
}

/** Brings a claim's `expires_at` or `reserved_until` into the past, in place of waiting for it. */
export function passTime(app, id, column) {
  return app.sql(`UPDATE claims SET ${column} = now() - interval '1 second' WHERE id = $1`, [id]);
}

export const inHours = (hours) => new Date(Date.now() + hours * 3_600_000).toISOString();
