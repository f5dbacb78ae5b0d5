import { describe, expect, test } from "@jest/globals";
import { useApp } from "../support/app.ts";
import { send } from "../support/client.ts";
import { eventually } from "../support/eventually.ts";
import { outcome, tally } from "../support/outcomes.ts";
import { startShoppers } from "../support/shoppers.ts";

describe.each(["redis-lock", "redis-watchdog"])("%s, when Redis dies in mid-rush", (strategy) => {
  const app = useApp({ instances: 2, redis: true, env: { COUPOND_STRATEGY: strategy } });
  const probes = (path) =>
    Promise.all(app.servers.map(async ({ url }) => (await send(`${url}${path}`)).status));

  test("answers with a retryable error, lives, and recovers when Redis is back", async () => {
    const { id } = await app.newCoupon({ quantity: 1e6 });
    const shoppers = startShoppers(app.service, [id], 6);
    try {
      await shoppers.served(10);
      await app.redis.kill();
      const { response } = await eventually(() => shoppers.results.find((each) => each.response));
      expect(response).toMatchObject({ status: 503, headers: { "retry-after": "1" } });
      expect(response.errors[0].extensions).toMatchObject({ code: "UNAVAILABLE", retryable: true });
      expect(await probes("/healthz")).toEqual([200, 200]);
      expect(await probes("/readyz")).toEqual([503, 503]);

      await app.redis.restart();
      await eventually(async () => (await probes("/readyz")).every((status) => status === 200));
    } finally {
      await shoppers.stop();
    }
    const { OK, UNAVAILABLE, CONTENDED = 0 } = tally(shoppers.results);
    expect(OK + UNAVAILABLE + CONTENDED).toBe(shoppers.sent);
    expect(await app.claimRows(id)).toBe(OK);
    for (const n of [0, 1]) {
      const result = await app.on(n).user(`after-${n}`).claimCoupon({ couponId: id });
      expect(outcome(result)).toBe("OK");
    }
  });
});
