import { tryLease } from "../../redis/lock.ts";
import { createGate } from "../batching/keyed-semaphore.ts";
import { LOST, untilWon } from "../concurrency/retry.ts";
import { issueWithRetries } from "./optimistic.ts";
import type { Strategy, StrategyOptions } from "./strategy.ts";

/** A lock in Redis with a fixed lease. If a slow holder's lease lapses, the guard catches the race. */
export function redisLock(options: StrategyOptions): Strategy {
  return underLease(options, { renew: false });
}

/** The same lock, renewed at a third of its lease for as long as the holder lives. */
export function redisWatchdog(options: StrategyOptions): Strategy {
  return underLease(options, { renew: true });
}

function underLease(options: StrategyOptions, { renew }: { renew: boolean }): Strategy {
  const { redis, leaseMs, metrics } = options;
  if (!redis) throw new TypeError("A Redis strategy needs Redis.");
  // Only the head of this instance's line asks Redis.
  const gate = createGate(1, options);

  return (request) =>
    gate(request.couponId, async () => {
      const ask = async () => (await tryLease(redis, request.couponId, leaseMs)) ?? LOST;
      const stopTimer = metrics.lockWait.startTimer({ lock: "redis" });
      const lease = await untilWon(metrics, ask).finally(stopTimer);
      const watchdog = renew ? setInterval(lease.renew, leaseMs / 3) : undefined;
      try {
        return await issueWithRetries(options, request);
      } finally {
        clearInterval(watchdog);
        await lease.release();
      }
    });
}
