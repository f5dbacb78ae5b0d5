import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { Redis } from "ioredis";
import { setTimeout as sleep } from "node:timers/promises";
import { IMPATIENT, PATIENT, useApp } from "../support/app.ts";
import { eventually } from "../support/eventually.ts";
import { outcome } from "../support/outcomes.ts";
import { pausedWrites, whileWritesPause } from "../support/pause.ts";
import { requires } from "../support/requires.ts";

requires("postgres", "redis");
const LEASE_MS = 3000;

function useLocks(strategy) {
  const env = { ...PATIENT, COUPOND_STRATEGY: strategy, COUPOND_LOCK_LEASE_MS: `${LEASE_MS}` };
  const app = useApp({ redis: true, env });
  let redis;
  beforeAll(() => {
    redis = new Redis(app.redis.url).on("error", () => {});
  });
  afterAll(() => redis.disconnect());

  async function newLockedCoupon(input?) {
    const { id } = await app.newCoupon(input);
    const key = `coupond:lock:${id}`;
    return {
      id,
      claim: (userId) => app.service.claimCoupon({ couponId: id, userId }),
      rows: () => app.claimRows(id),
      holder: () => redis.get(key),
      takeLock: () => redis.set(key, "another instance", "PX", 60_000, "NX"),
      leaseLeft: () => redis.pttl(key),
      dropLock: () => redis.del(key),
    };
  }

  /** Runs the work while a claim on a second instance waits between its read and its guarded write. */
  async function whileSlowHolder(couponId, work) {
    const server = await app.start();
    const [result] = await whileWritesPause(app, 1, async () => {
      const claiming = app.on(server).service.claimCoupon({ couponId, userId: "slow" });
      const result = claiming.catch((error) => error);
      await eventually(() => pausedWrites(app));
      await work(server);
      return [result];
    });
    return result;
  }

  return { app, newLockedCoupon, whileSlowHolder };
}

describe("redis-lock", () => {
  const { app, newLockedCoupon, whileSlowHolder } = useLocks("redis-lock");

  test("releases its lock after a claim, and gives up on one that stays taken", async () => {
    const coupon = await newLockedCoupon();
    await coupon.claim("ann");
    expect(await coupon.takeLock()).toBe("OK");
    const bob = app.on(await app.start(IMPATIENT)).user("bob");
    const refusal = await bob.claimCoupon({ couponId: coupon.id });
    expect(refusal).toMatchObject({ code: "CONTENDED", retryable: true });
    expect(await coupon.rows()).toBe(1);
  });

  test("a holder whose lease has lapsed cannot over-issue or release another's lock", async () => {
    const coupon = await newLockedCoupon({ quantity: 1 });
    const result = await whileSlowHolder(coupon.id, async () => {
      expect(outcome(await coupon.claim("quick"))).toBe("OK");
      expect(await coupon.takeLock()).toBe("OK");
    });
    expect(await coupon.rows()).toBe(1);
    expect(outcome(result)).toBe("SOLD_OUT");
    expect(await coupon.holder()).toBe("another instance");
  });
});

describe("redis-watchdog", () => {
  const { newLockedCoupon, whileSlowHolder } = useLocks("redis-watchdog");

  test("keeps a slow holder's lock beyond its lease, and releases it at the end", async () => {
    const coupon = await newLockedCoupon();
    const result = await whileSlowHolder(coupon.id, async () => {
      const token = await coupon.holder();
      await sleep(1.5 * LEASE_MS);
      expect([token, await coupon.holder()]).toEqual([expect.any(String), token]);
    });
    expect(outcome(result)).toBe("OK");
    expect(await coupon.holder()).toBeNull();
  });

  test("does not renew a lock that has passed to another", async () => {
    const coupon = await newLockedCoupon();
    await whileSlowHolder(coupon.id, async () => {
      await coupon.dropLock();
      await coupon.takeLock();
      await sleep(LEASE_MS / 2);
    });
    expect(await coupon.leaseLeft()).toBeGreaterThan(LEASE_MS);
  });

  test("a killed holder's lock frees itself", async () => {
    const coupon = await newLockedCoupon();
    await whileSlowHolder(coupon.id, async (server) => {
      expect(await coupon.holder()).not.toBeNull();
      await server.kill();
      expect(outcome(await coupon.claim("next"))).toBe("OK");
    });
  });
});
