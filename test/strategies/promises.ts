import { expect, test } from "@jest/globals";
import { Redis } from "ioredis";
import { IMPATIENT, PATIENT, useApp } from "../support/app.ts";
import { eventually } from "../support/eventually.ts";
import { atOnce, outcome, tally } from "../support/outcomes.ts";
import { pausedWrites, whileWritesPause } from "../support/pause.ts";
import { waitingForLocks, whileLocked } from "../support/row-lock.ts";
import { scrape } from "../support/scrape.ts";
import { startShoppers } from "../support/shoppers.ts";
import { statementsDuring } from "../support/statements.ts";
import { widenRaces } from "../support/widen-races.ts";

/** What each strategy does with eight claims on one coupon, while their writes are paused. */
const TRAITS = {
  batch: { writers: 1, locksFirst: false, lease: "none", transactions: 2 },
  "row-lock": { writers: expect.any(Number), locksFirst: true, lease: "none", transactions: 8 },
  optimistic: { writers: 4, locksFirst: false, lease: "none", transactions: 8 },
  mutex: { writers: 1, locksFirst: false, lease: "none", transactions: 8 },
  "redis-lock": { writers: 1, locksFirst: false, lease: "lapses", transactions: 8 },
  "redis-watchdog": { writers: 1, locksFirst: false, lease: "renewed", transactions: 8 },
};

async function watchLease(app, couponId) {
  if (!app.redis) return "none";
  const redis = new Redis(app.redis.url);
  const timeLeft = () => redis.pttl(`coupond:lock:${couponId}`);
  try {
    let before = await timeLeft();
    if (before < 0) return "none";
    return await eventually(async () => {
      const now = await timeLeft();
      if (now > before) return "renewed";
      before = now;
      return now < 0 && "lapses";
    });
  } finally {
    redis.disconnect();
  }
}

/** The tests that every strategy has to pass, on two instances. */
export function testPromises(strategy) {
  const redis = strategy.startsWith("redis");
  const app = useApp({
    instances: 2,
    redis,
    env: { ...PATIENT, COUPOND_STRATEGY: strategy, COUPOND_LOCK_LEASE_MS: "4000" },
  });
  // A batch writes seldom, so it can afford the longer pause that it needs.
  widenRaces(app, strategy === "batch" ? 100 : 20);

  const claim = (request, callers = app) => callers.service.claimCoupon(request);

  test("is the strategy that runs", async () => {
    expect(app.servers[0].logs).toContainEqual(expect.objectContaining({ strategy }));
    const { id } = await app.newCoupon();
    const claimBy = (n) => claim({ couponId: id, userId: `u${n}` }, app.on(0));
    const arrived = async () =>
      (await scrape(app)).coupond_queue_depth +
      (await pausedWrites(app)) +
      (await waitingForLocks(app));

    const { pending, ...seen } = await whileWritesPause(app, 8, async () => {
      const first = claimBy("first");
      await eventually(() => pausedWrites(app));
      const lease = await watchLease(app, id);
      const pending = Promise.all([first, atOnce(7, claimBy)]);
      await eventually(async () => (await arrived()) === 8);
      const free = await app.sql("SELECT FROM coupons WHERE id = $1 FOR UPDATE SKIP LOCKED", [id]);
      return { pending, lease, writers: await pausedWrites(app), locksFirst: free.length === 0 };
    });
    expect(tally((await pending).flat())).toEqual({ OK: 8 });
    const made = "(SELECT DISTINCT xmin::text FROM claims WHERE coupon_id = $1) made";
    expect({ ...seen, transactions: await app.count(made, [id]) }).toEqual(TRAITS[strategy]);
  });

  const usual = strategy === "batch" ? 0 : 1;
  test.each([
    ["names an EXACT version", 1, { expectedVersion: 1 }],
    ["names a COMPATIBLE version", usual, { expectedVersion: 1, match: "COMPATIBLE" }],
    ["names no version", usual, {}],
  ])("commits a claim that %s with %i calls of Prisma's updateMany", async (_, calls, version) => {
    const { id } = await app.newCoupon();
    const { updateManys } = await statementsDuring(app, () =>
      claim({ couponId: id, userId: "ann", ...version }),
    );
    expect([updateManys, await app.claimRows(id)]).toEqual([calls, 1]);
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
    expect(await app.claimRows(id)).toBe(perUserLimit);
    expect(tally(results)).toEqual({ OK: perUserLimit, USER_LIMIT_REACHED: 10 - perUserLimit });
    expect((await app.admin.coupon({ id })).stock).toBe(10 - perUserLimit);
  });

  test("lets one of thirty claims that name one version win", async () => {
    const { id } = await app.newCoupon({ quantity: 100 });
    const results = await atOnce(30, (n) =>
      claim({ couponId: id, userId: `u${n}`, expectedVersion: 1 }),
    );
    expect(await app.claimRows(id)).toBe(1);
    expect(tally(results)).toEqual({ OK: 1, VERSION_CONFLICT: 29 });
  });

  test("lets every COMPATIBLE claim that names one version win", async () => {
    const { id } = await app.newCoupon();
    const seen = { couponId: id, expectedVersion: 1, match: "COMPATIBLE" };
    const results = await atOnce(10, (n) => claim({ ...seen, userId: `u${n}` }));
    expect(tally(results)).toEqual({ OK: 10 });
    expect((await app.admin.coupon({ id })).issued).toBe(await app.claimRows(id));
  });

  test("makes one claim from thirty requests with one key", async () => {
    const { id } = await app.newCoupon({ perUserLimit: null });
    const results = await atOnce(30, () =>
      claim({ couponId: id, userId: "ann", idempotencyKey: "k" }),
    );
    expect(await app.claimRows(id)).toBe(1);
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
    const issued = await app.claimRows(id);
    expect(tally(shoppers.results).OK).toBe(issued);
    expect(paused.coupon).toMatchObject({ name: "Renamed", issued, stock: 2e6 - issued });
  });

  test("gives up on a row that stays locked, with nothing written", async () => {
    const { id } = await app.newCoupon();
    const request = { couponId: id, userId: "ann" };
    const callers = app.on(await app.start(IMPATIENT));
    const result = await whileLocked(app, id, () => claim(request, callers));
    expect(result).toMatchObject({ code: "CONTENDED", retryable: true });
    expect(outcome(await claim(request))).toBe("OK");
  });
}
