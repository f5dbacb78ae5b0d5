import { describe, expect, test } from "@jest/globals";
import { STRATEGY_NAMES } from "../../src/services/claims/strategies.ts";
import { useApp } from "../support/app.ts";
import { atOnce, outcome, tally } from "../support/outcomes.ts";
import { whileLocked } from "../support/row-lock.ts";
import { startShoppers } from "../support/shoppers.ts";
import { widenRaces } from "../support/widen-races.ts";

describe.each(STRATEGY_NAMES)("%s, on two instances", (strategy) => {
  const redis = strategy.startsWith("redis");
  const app = useApp({ instances: 2, redis, env: { COUPOND_STRATEGY: strategy } });
  // A batch writes seldom, so it can afford the longer pause that it needs.
  widenRaces(app, strategy === "batch" ? 100 : 20);
  const rowsOf = (id) => app.count("claims WHERE coupon_id = $1", [id]);

  /** As a client should: a slow machine can run any bounded wait out. */
  async function claim(request, triesLeft = 3) {
    const result = await app.service.claimCoupon(request);
    return result.code === "CONTENDED" && triesLeft > 0 ? claim(request, triesLeft - 1) : result;
  }

  test("is the strategy that runs", () => {
    expect(app.servers[0].logs).toContainEqual(expect.objectContaining({ strategy }));
  });

  test("gives out exactly the stock", async () => {
    const { id } = await app.newCoupon({ quantity: 25 });
    const results = await atOnce(80, (n) => claim({ couponId: id, userId: `u${n}` }));
    const rows = await app.sql("SELECT id FROM claims WHERE coupon_id = $1", [id]);
    expect(rows).toHaveLength(25);
    expect(tally(results)).toEqual({ OK: 25, SOLD_OUT: 55 });
    const promised = results.flatMap(({ claim }) => claim?.id ?? []);
    expect(rows.map((row) => row.id).sort()).toEqual(promised.sort());
    expect(await app.admin.coupon({ id })).toMatchObject({ stock: 0, version: 26 });
  });

  test.each([1, 3])("holds a user who sends 10 at once to a limit of %i", async (perUserLimit) => {
    const { id } = await app.newCoupon({ perUserLimit });
    const results = await atOnce(10, (n) =>
      claim({ couponId: id, userId: "ann", idempotencyKey: `k${n}` }),
    );
    expect(await rowsOf(id)).toBe(perUserLimit);
    expect(tally(results)).toEqual({ OK: perUserLimit, USER_LIMIT_REACHED: 10 - perUserLimit });
    expect((await app.admin.coupon({ id })).stock).toBe(10 - perUserLimit);
  });

  test("lets one of thirty claims that name one version win", async () => {
    const { id } = await app.newCoupon({ quantity: 100 });
    const results = await atOnce(30, (n) =>
      claim({ couponId: id, userId: `u${n}`, expectedVersion: 1 }),
    );
    expect(await rowsOf(id)).toBe(1);
    expect(tally(results)).toEqual({ OK: 1, VERSION_CONFLICT: 29 });
  });

  test("lets every COMPATIBLE claim that names one version win", async () => {
    const { id } = await app.newCoupon();
    const seen = { couponId: id, expectedVersion: 1, match: "COMPATIBLE" };
    const results = await atOnce(10, (n) => claim({ ...seen, userId: `u${n}` }));
    expect(tally(results)).toEqual({ OK: 10 });
    expect((await app.admin.coupon({ id })).issued).toBe(await rowsOf(id));
  });

  test("makes one claim from thirty requests with one key", async () => {
    const { id } = await app.newCoupon({ perUserLimit: null });
    const results = await atOnce(30, () =>
      claim({ couponId: id, userId: "ann", idempotencyKey: "k" }),
    );
    expect(await rowsOf(id)).toBe(1);
    expect(tally(results)).toEqual({ OK: 1, REPLAYED: 29 });
    expect(new Set(results.map(({ claim }) => claim.id)).size).toBe(1);
  });

  test("lands a COMPATIBLE edit and a pause in mid-rush, and grants nothing after", async () => {
    const { id } = await app.newCoupon({ quantity: 1e6 });
    const shoppers = startShoppers(app.service, [id]);
    let edited, paused, sentBeforePause;
    try {
      await shoppers.served(10);
      const patch = { name: "Renamed", quantity: 2e6 };
      edited = await app.admin.updateCoupon({ id, expectedVersion: 1, match: "COMPATIBLE", patch });
      await shoppers.served(10);
      paused = await app.admin.pauseCoupon({ id });
      sentBeforePause = shoppers.sent;
      await shoppers.served(40);
    } finally {
      await shoppers.stop();
    }
    expect([edited, paused].map(outcome)).toEqual(["OK", "OK"]);
    const late = shoppers.results.filter(({ n }) => n >= sentBeforePause);
    expect(tally(late)).toEqual({ PAUSED: late.length });
    const issued = await rowsOf(id);
    expect(tally(shoppers.results).OK).toBe(issued);
    expect(paused.coupon).toMatchObject({ name: "Renamed", issued, stock: 2e6 - issued });
  });

  test("gives up on a row that stays locked, with nothing written", async () => {
    const { id } = await app.newCoupon();
    const request = { couponId: id, userId: "ann" };
    const result = await whileLocked(app, id, () => app.service.claimCoupon(request));
    expect(result).toMatchObject({ code: "CONTENDED", retryable: true });
    expect(outcome(await claim(request))).toBe("OK");
  });
});
