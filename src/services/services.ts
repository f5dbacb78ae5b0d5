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
