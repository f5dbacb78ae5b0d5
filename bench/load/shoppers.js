// A rush as a shop sees it. Each shopper, with a token of their own, looks at the offer and claims it.
// Some tap twice or retry, some open their wallet, and for some the shop's backend takes an order.
import { randomUUID } from "node:crypto";
import { SERVICE_KEY, userToken } from "../../test/support/credentials.js";
import { CLAIM_OFFER, CLAIMS, COUPON, order, REDEEM_CODE } from "../operations.js";
import { PLENTY } from "./seed.js";

const CODE = "RUSH-15";
const SHOPPERS_PER_SECOND = 6_000;

/** Each step comes `delay` shoppers after the first, and `share` in 20 of the shoppers take it. */
const STEPS = [
  { delay: 0, share: 20, query: COUPON, variables: ({ couponId }) => ({ id: couponId }) },
  { delay: 200, share: 20, query: CLAIM_OFFER, variables: tap, rows: 1 },
  // A double tap has a key of its own, and meets the first tap in its batch. A retry comes later.
  { delay: 201, share: 3, query: CLAIM_OFFER, variables: (it) => ({ ...tap(it), key: "again" }) },
  { delay: 400, share: 3, query: CLAIM_OFFER, variables: tap },
  { delay: 500, share: 10, query: CLAIMS, variables: () => ({}) },
  { delay: 800, share: 6, query: REDEEM_CODE, variables: checkout, rows: 1, token: SERVICE_KEY },
];

function tap({ couponId, userId }) {
  return { couponId, version: 1, key: `tap-${userId}` };
}

function checkout({ userId }) {
  return { code: CODE, userId, order: order(`order-${userId}`) };
}

function requestsOf(couponId, count) {
  const crowd = Array.from({ length: count }, () => randomUUID()).map((userId) => ({
    couponId,
    userId,
    token: userToken(userId),
  }));
  return crowd.flatMap((_, now) =>
    STEPS.flatMap(({ delay, share, query, variables, rows = 0, token }, step) => {
      const shopper = crowd[now - delay];
      // The offset keeps the same shoppers from taking every optional step.
      if (!shopper || (now - delay + 7 * step) % 20 >= share) return [];
      const body = JSON.stringify({ query, variables: variables(shopper) });
      return { body, bearer: token ?? shopper.token, rows };
    }),
  );
}

/** A scenario. Its rate counts requests of every kind, and its rows are claims plus redemptions. */
export async function shoppers(server) {
  const [couponId] = await server.createCoupons(1, { ...PLENTY, code: CODE });
  let requests;
  return {
    token: "<bearer>",
    items(seconds) {
      requests = requestsOf(couponId, Math.ceil(seconds * SHOPPERS_PER_SECOND));
      return requests.map(({ body }) => body);
    },
    bearers: () => requests.map(({ bearer }) => bearer),
    once: true,
    mark: ['"stock":', '"replayed":', '"code":"USER_LIMIT_REACHED"', '"nodes":['],
    rowsAfter: (sent) => requests.slice(0, sent).reduce((sum, { rows }) => sum + rows, 0),
    count: async () =>
      (await server.sql("SELECT count(*) + count(redeemed_at) AS count FROM claims"))[0].count,
  };
}
