import type { Config } from "../config.ts";
import type { Database } from "../db/database.ts";
import type { Redis } from "../redis/connect.ts";
import type { Logger } from "../telemetry/log.ts";
import { createMetrics } from "../telemetry/metrics.ts";
import { createGate } from "./batching/keyed-semaphore.ts";
import { STRATEGIES } from "./claims/strategies.ts";
import { createChangeCommitter } from "./commit-changes.ts";
import { createSubscriptionQuota } from "./coupons/subscription-quota.ts";
import { createLoaders } from "./loaders.ts";
import { createObserver } from "./observe.ts";
import { createRateLimit } from "./rate-limit.ts";
import type { ClaimChange } from "../domain/decide-transition.ts";
import type { Gate } from "./batching/keyed-semaphore.ts";
import type { Subscriber } from "./coupons/poll.ts";
import type { Loaders } from "./loaders.ts";
import type { Observe } from "./observe.ts";
import type { RateLimit } from "./rate-limit.ts";
import type { Store } from "./store.ts";
import type { Strategy } from "./strategies/strategy.ts";
import type { SubscriptionQuota } from "./coupons/subscription-quota.ts";

/** The long-lived parts that the use cases share. Each use case takes this, a caller and input. */
export interface Services extends Store {
  loaders: Loaders;
  strategy: Strategy;
  /** True if the change was written; false if its claim moved first. */
  commitChange(change: ClaimChange): Promise<boolean>;
  /** Keeps writers that will wait for one database lock to one connection between them. */
  oneAtATime: Gate;
  limitMutations: RateLimit;
  limitWrongCodes: RateLimit;
  observe: Observe;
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
  // One stuck coupon's queue must leave room for the others.
  const maxQueue = Math.ceil(config.COUPOND_MAX_IN_FLIGHT * 0.75);
  const options = { db, metrics, redis, maxQueue, leaseMs: config.COUPOND_LOCK_LEASE_MS };
  return {
    db,
    metrics,
    loaders: createLoaders(db),
    strategy: STRATEGIES[config.COUPOND_STRATEGY](options),
    commitChange: createChangeCommitter(options),
    oneAtATime: createGate(1, options),
    limitMutations: createRateLimit("mutations", config.COUPOND_USER_MUTATIONS_PER_MINUTE, redis),
    limitWrongCodes: createRateLimit("wrong codes", config.COUPOND_WRONG_CODES_PER_MINUTE, redis),
    observe: createObserver(metrics, log),
    subscribers: new Set(),
    subscriptionQuota: createSubscriptionQuota(config.COUPOND_MAX_SUBSCRIPTIONS, metrics),
  };
}
