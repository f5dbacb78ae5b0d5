import { randomUUID } from "node:crypto";
import { order, passTime } from "../checkout/shop.ts";
import { readToEnd } from "../events/follow.ts";

/** A coupon with a promo code of its own. */
export const newPromo = (app, input = {}) => app.newCoupon({ code: `P-${randomUUID()}`, ...input });

/** A new order, whose user has typed a code. Each call takes a subtotal and more arguments. */
export function cart(client, { code }, userId = randomUUID(), orderId = randomUUID()) {
  const call = (field) => (subtotal?, more?) =>
    client[field]({ code, userId, order: order(orderId, subtotal), ...more });
  return {
    userId,
    orderId,
    check: call("checkCode"),
    reserve: call("reserveCode"),
    redeem: call("redeemCode"),
    release: ({ id }) => client.releaseClaim({ id, orderId }),
    refund: ({ id }, more?) => client.reverseRedemption({ id, orderId, ...more }),
    adjust: ({ id }, subtotal, more?) =>
      client.adjustRedemption({ id, order: order(orderId, subtotal), ...more }),
  };
}

export const walletClaim = async (app, { id: couponId }, userId = randomUUID()) =>
  (await app.service.claimCoupon({ couponId, userId })).claim;

export const lapse = (app, { id }) => passTime(app, id, "reserved_until");
export const expire = (app, { id }) => passTime(app, id, "expires_at");

/** The stored stock, and the number of the coupon's rows in each state. */
export async function stored(app, { id }) {
  const [{ stock, states }] = await app.sql(
    `SELECT stock, (SELECT json_object_agg(state, count) FROM (
       SELECT state, count(*) FROM claims WHERE coupon_id = $1 GROUP BY state) counts) AS states
     FROM coupons WHERE id = $1`,
    [id],
  );
  return { stock, ...states };
}

export const eventsOf = async (app, { id: couponId }) =>
  (await readToEnd(app.service, { couponId })).events;

/** The types of a coupon's events after its creation, as in "created reserved". */
export const historyOf = async (app, coupon) =>
  (await eventsOf(app, coupon))
    .slice(1)
    .map(({ type }) => type.split(".")[1])
    .join(" ");

/** Sends a step again while it is told to, as a shop would. */
export async function settled(step) {
  for (;;) {
    const result = await step();
    if (result.code !== "CONTENDED") return result;
  }
}
