import { eventually } from "./eventually.ts";
import { atOnce } from "./outcomes.ts";

/**
 * Keeps new users claiming the coupons until `stop`. `results` holds each answer or top-level error,
 * `sent` counts the requests, and a result's `n` is its place among them.
 */
export function startShoppers(caller, couponIds, count = 12) {
  let running = true;
  const shoppers = {
    sent: 0,
    results: [],
    /** Resolves once this many more answers have come. */
    async served(more) {
      const goal = shoppers.results.length + more;
      await eventually(() => shoppers.results.length >= goal);
    },
    async stop() {
      running = false;
      await finished;
      return shoppers.results;
    },
  };
  const finished = atOnce(count, async () => {
    while (running) {
      const n = shoppers.sent++;
      const request = { couponId: couponIds[n % couponIds.length], userId: `shopper-${n}` };
      const result = await caller
        .claimCoupon(request)
        .catch(({ code = "NO_ANSWER", response }) => ({ code, response }));
      shoppers.results.push({ ...result, n });
    }
  });
  return shoppers;
}
