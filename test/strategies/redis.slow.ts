import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { Redis } from "ioredis";
import { setTimeout as sleep } from "node:timers/promises";
import { useApp } from "../support/app.ts";
import { eventually } from "../support/eventually.ts";
import { outcome } from "../support/outcomes.ts";
import { requires } from "../support/requires.ts";

requires("postgres", "redis");
const LEASE_MS = 1000;

// While `stall` has a row, the slow instance waits between its read and its guarded write.
const STALL = `
  CREATE TABLE stall ();
  CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    WHILE current_setting('application_name') = 'slow' AND EXISTS (SELECT FROM stall) LOOP
      PERFORM pg_sleep(0.01);
    END LOOP;
    RETURN NULL;
  END $$;
  CREATE TRIGGER stall BEFORE UPDATE ON coupons FOR EACH STATEMENT EXECUTE FUNCTION stall()`;

function useLocks(strategy) {
  const env = { COUPOND_STRATEGY: strategy, COUPOND_LOCK_LEASE_MS: `${LEASE_MS}` };
  const app = useApp({ redis: true, env });
  let redis;
  beforeAll(async () => {
    await app.sql(STALL);
    redis = new Redis(app.redis.url).on("error", () => {});
  });
  afterAll(() => redis.disconnect());

  async function newLockedCoupon(input?) {
    const { id } = await app.newCoupon(input);
    const key = `coupond:lock:${id}`;
    return {
      id,
      claim: (userId) => app.service.claimCoupon({ couponId: id, userId }),
      rows: () => app.count("claims WHERE coupon_id = $1", [id]),
      holder: () => redis.get(key),
      takeLock: () => redis.set(key, "another instance", "PX", 60_000, "NX"),
      leaseLeft: () => redis.pttl(key),
      dropLock: () => redis.del(key),
    };
  }

  /** Starts a claim on a second instance, and resolves once it is stalled. */
  async function slowHolder(couponId) {
    const server = await app.start({
      DATABASE_URL: `${app.env.DATABASE_URL}?application_name=slow`,
    });
    await app.sql("INSERT INTO stall DEFAULT VALUES");
    const result = app
      .on(server)
      .service.claimCoupon({ couponId, userId: "slow" })
      .catch((error) => error);
    await eventually(() =>
      app.count("pg_stat_activity WHERE wait_event = 'PgSleep' AND datname = current_database()"),
    );
    return { server, finish: () => app.sql("DELETE FROM stall").then(() => result) };
  }

  return { app, newLockedCoupon, slowHolder };
}

describe("redis-lock", () => {
  const { newLockedCoupon, slowHolder } = useLocks("redis-lock");

  test("releases its lock after a claim, and gives up on one that stays taken", async () => {
    const coupon = await newLockedCoupon();
    await coupon.claim("ann");
    expect(await coupon.takeLock()).toBe("OK");
    expect(await coupon.claim("bob")).toMatchObject({ code: "CONTENDED", retryable: true });
    expect(await coupon.rows()).toBe(1);
  });

  test("a holder whose lease has lapsed cannot over-issue or release another's lock", async () => {
    const coupon = await newLockedCoupon({ quantity: 1 });
    const slow = await slowHolder(coupon.id);
    expect(outcome(await coupon.claim("quick"))).toBe("OK");
    expect(await coupon.takeLock()).toBe("OK");

    const result = await slow.finish();
    expect(await coupon.rows()).toBe(1);
    expect(outcome(result)).toBe("SOLD_OUT");
    expect(await coupon.holder()).toBe("another instance");
  });
});

describe("redis-watchdog", () => {
  const { newLockedCoupon, slowHolder } = useLocks("redis-watchdog");

  test("keeps a slow holder's lock beyond its lease, and releases it at the end", async () => {
    const coupon = await newLockedCoupon();
    const slow = await slowHolder(coupon.id);
    const token = await coupon.holder();
    await sleep(1.5 * LEASE_MS);
    expect([token, await coupon.holder()]).toEqual([expect.any(String), token]);
    expect(outcome(await slow.finish())).toBe("OK");
    expect(await coupon.holder()).toBeNull();
  });

  test("does not renew a lock that has passed to another", async () => {
    const coupon = await newLockedCoupon();
    const slow = await slowHolder(coupon.id);
    await coupon.dropLock();
    await coupon.takeLock();
    await sleep(LEASE_MS / 2);
    await slow.finish();
    expect(await coupon.leaseLeft()).toBeGreaterThan(LEASE_MS);
  });

  test("a killed holder's lock frees itself", async () => {
    const coupon = await newLockedCoupon();
    const slow = await slowHolder(coupon.id);
    expect(await coupon.holder()).not.toBeNull();
    await slow.server.kill();
    expect(outcome(await coupon.claim("next"))).toBe("OK");
    await slow.finish();
  });
});
