import type { KnownCaller } from "../../domain/caller.ts";
import { LIMITS } from "../../domain/limits.ts";
import type { Metrics } from "../../telemetry/metrics.ts";
import { createQuota } from "../quota.ts";

/** Counts one subscription, or throws. The result ends the count. */
export type SubscriptionQuota = (caller: KnownCaller) => () => void;

/** Bounds this instance's subscriptions, and keeps their gauge. */
export function createSubscriptionQuota(capacity: number, metrics: Metrics): SubscriptionQuota {
  const perUser = LIMITS.userSubscriptions;
  const quota = createQuota(`subscriptions (the limit is ${perUser})`, capacity, perUser);
  return (caller) => {
    quota.check(caller);
    const release = quota.hold(caller, 1);
    metrics.subscriptions.inc();
    return () => {
      release();
      metrics.subscriptions.dec();
    };
  };
}
