import type { Config } from "../config.ts";
import type { Database } from "../db/database.ts";
import { findLockedRows } from "../db/locks.ts";
import type { Edit } from "../domain/decide-edits.ts";
import type { ClaimResult, CouponResult } from "../domain/result.ts";
import type { Redis } from "../redis/connect.ts";
import type { Logger } from "../telemetry/log.ts";
import { createMetrics, type Metrics } from "../telemetry/metrics.ts";
import type { BulkJob } from "./batching/bulk.ts";
import { createKeyedSemaphore, type KeyedSemaphore } from "./batching/keyed-semaphore.ts";
import { Scheduler } from "./batching/scheduler.ts";
import { writeClaims, type ClaimJob } from "./claims/pipeline.ts";
import { RecentCoupons } from "./claims/recent-coupons.ts";
import { createStrategy, type Strategy } from "./claims/strategies.ts";
import { createRecentCodes, type RecentCodes } from "./codes/look-up.ts";
import { writeCouponEdits } from "./coupons/pipeline.ts";
import type { Subscriber } from "./coupons/poll.ts";
import { createSubscriptionQuota, type SubscriptionQuota } from "./coupons/watch.ts";
import { createActiveKeys, type ActiveKeys } from "./keys/active-keys.ts";
import { createActorNames, type ActorName } from "./keys/actor-names.ts";
import { createLoaders, type Loaders } from "./loaders.ts";
import { createObserver, type Observer } from "./observe.ts";
import { createRateLimit, type RateLimit } from "./rate-limit.ts";

/** The long-lived parts. Each use case takes those that it needs, a caller and its arguments. */
export interface Services {
  db: Database;
  metrics: Metrics;
  loaders: Loaders;
  recentCodes: RecentCodes;
  activeKeys: ActiveKeys;
  actorName: ActorName;
  /** Batches every change to claims, and writes it by `claims/pipeline.ts`. */
  claimWrites: Scheduler<ClaimJob, ClaimResult[]>;
  /** Where a single claim goes: `claimWrites`, unless COUPOND_STRATEGY names another way. */
  submitClaim: Strategy;
  couponWrites: Scheduler<BulkJob<Edit>, CouponResult[]>;
  /** Queues writers that will wait for the same lock, so that they hold one connection. */
  mutex: KeyedSemaphore;
  limitMutations: RateLimit;
  limitWrongCodes: RateLimit;
  observer: Observer;
  /** Those whom the coupon poll keeps up to date. */
  subscribers: Set<Subscriber>;
  subscriptionQuota: SubscriptionQuota;
}

export function createServices(
  config: Config,
  db: Database,
  redis: Redis | undefined,
  log: Logger,
): Services {
  const metrics = createMetrics();
  const options = {
    db,
    metrics,
    recentCoupons: new RecentCoupons(),
    // One stuck coupon's queue must leave room for the others.
    maxQueue: Math.ceil(config.COUPOND_MAX_IN_FLIGHT * 0.75),
    lockTimeoutMs: config.COUPOND_LOCK_TIMEOUT_MS,
    lockWaits: { free: Math.max(1, Math.floor(0.4 * config.COUPOND_POOL_SIZE)) },
    findLocked: (rows: string[]) => findLockedRows(db, rows),
  };
  const claimWrites: Services["claimWrites"] = new Scheduler(
    (jobs, locking) => writeClaims(options, jobs, locking),
    // A prediction builds on the batch in flight, which a read would miss.
    { ...options, mayOverlap: (row) => options.recentCoupons.has(row) },
  );
  const leaseMs = config.COUPOND_LOCK_LEASE_MS;
  return {
    db,
    metrics,
    loaders: createLoaders(db),
    recentCodes: createRecentCodes(),
    activeKeys: createActiveKeys(db),
    actorName: createActorNames(db),
    claimWrites,
    submitClaim: createStrategy(config.COUPOND_STRATEGY, {
      ...options,
      claimWrites,
      redis,
      leaseMs,
    }),
    couponWrites: new Scheduler(
      (jobs, locking) => writeCouponEdits(options, jobs, locking),
      options,
    ),
    mutex: createKeyedSemaphore(1, options),
    limitMutations: createRateLimit("mutations", config.COUPOND_USER_MUTATIONS_PER_MINUTE, redis),
    limitWrongCodes: createRateLimit("wrong codes", config.COUPOND_WRONG_CODES_PER_MINUTE, redis),
    observer: createObserver(metrics, log),
    subscribers: new Set(),
    subscriptionQuota: createSubscriptionQuota(config.COUPOND_MAX_SUBSCRIPTIONS, metrics),
  };
}
