// What orders concurrent claims on one coupon. A strategy affects speed alone: all of them use the
// one pipeline, and the promises rest on its guarded write.
import { setTimeout as sleep } from "node:timers/promises";
import type { StrategyName } from "../../config.ts";
import { Contention, LockTimeout } from "../../domain/fault.ts";
import type { ClaimResult } from "../../domain/result.ts";
import type { Redis } from "../../redis/connect.ts";
import { tryLease } from "../../redis/lock.ts";
import { createKeyedSemaphore } from "../batching/keyed-semaphore.ts";
import { BRIEF_WAIT_MS } from "../batching/run-batch.ts";
import type { QueueOptions, Scheduler } from "../batching/scheduler.ts";
import { writeClaims, type ClaimJob, type ClaimStore } from "./pipeline.ts";

/** Takes a job of one claim. */
export type Strategy = (job: ClaimJob) => Promise<ClaimResult[]>;

interface Options extends QueueOptions, ClaimStore {
  claimWrites: Scheduler<ClaimJob, ClaimResult[]>;
  redis: Redis | undefined;
  leaseMs: number;
}

/** How many of a coupon's claims one instance takes to the database at once, if it has no mutex. */
const CONCURRENT_CLAIMS = 4;
const LONGEST_BACK_OFF_MS = 32;

export function createStrategy(name: StrategyName, options: Options): Strategy {
  const unlocked = writeAlone(options, { lockFirst: false });
  switch (name) {
    case "batch":
      return (job) => options.claimWrites.submit(job);
    case "row-lock":
      return perCoupon(CONCURRENT_CLAIMS, options, writeAlone(options, { lockFirst: true }));
    case "optimistic":
      return perCoupon(CONCURRENT_CLAIMS, options, unlocked);
    case "mutex":
      return perCoupon(1, options, unlocked);
    case "redis-lock":
      return perCoupon(1, options, underLease(options, unlocked, { renew: false }));
    case "redis-watchdog":
      return perCoupon(1, options, underLease(options, unlocked, { renew: true }));
  }
}

function perCoupon(permits: number, options: Options, write: Strategy): Strategy {
  const semaphore = createKeyedSemaphore(permits, options);
  return (job) => semaphore(job.rows[0] as string, () => write(job));
}

/** One transaction for one claim. A long wait for its row is the scheduler's, which rations those. */
function writeAlone(options: Options, { lockFirst }: { lockFirst: boolean }): Strategy {
  const { claimWrites } = options;
  const locking = { lockFirst, timeoutMs: BRIEF_WAIT_MS };
  const attempt = async (job: ClaimJob): Promise<ClaimResult[] | undefined> => {
    try {
      return claimWrites.isBlocked(job)
        ? undefined
        : (await writeClaims(options, [job], locking))[0];
    } catch (error) {
      if (error instanceof LockTimeout) return undefined;
      throw error;
    }
  };
  return async (given) => {
    const job = { ...given, viaUpdateMany: true, alone: true };
    return (await withRetries(options, () => attempt(job))) ?? claimWrites.submit(job);
  };
}

/** If a slow holder's lease lapses, the guard catches the race. Renewal is at a third of the lease. */
function underLease(options: Options, write: Strategy, { renew }: { renew: boolean }): Strategy {
  const { redis, leaseMs, metrics } = options;
  if (!redis) throw new TypeError("A Redis strategy needs Redis.");
  return async (job) => {
    const lease = await withRetries(options, async () => {
      const lease = await tryLease(redis, job.rows[0] as string, leaseMs);
      if (!lease) throw new Contention("Another instance holds the lock.");
      return lease;
    }).finally(metrics.lockWait.startTimer({ lock: "redis" }));
    const watchdog = renew ? setInterval(lease.renew, leaseMs / 3) : undefined;
    try {
      return await write(job);
    } finally {
      clearInterval(watchdog);
      await lease.release();
    }
  };
}

/** Repeats an attempt that loses a race, with jittered back-off, until the time is up. */
async function withRetries<Value>(options: Options, attempt: () => Promise<Value>): Promise<Value> {
  const deadline = performance.now() + 1.5 * options.lockTimeoutMs;
  for (let ceiling = 2; ; ceiling = Math.min(2 * ceiling, LONGEST_BACK_OFF_MS)) {
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof Contention) || performance.now() > deadline) throw error;
    }
    options.metrics.retries.inc();
    await sleep(Math.random() * ceiling);
  }
}
