import { canReach, requireKnown, type Caller, type KnownCaller } from "../../domain/caller.ts";
import type { Coupon } from "../../domain/coupon.ts";
import { Fault } from "../../domain/fault.ts";
import { LIMITS } from "../../domain/limits.ts";
import type { Metrics } from "../../telemetry/metrics.ts";
import { createQuota } from "../quota.ts";
import type { Services } from "../services.ts";
import { findCoupon } from "./find.ts";
import { createLatest } from "./latest.ts";
import type { Subscriber } from "./poll.ts";

const notFound = (): Fault =>
  new Fault("BAD_USER_INPUT", "No coupon that you may see has this id.");

/** The coupon as it stands, then its changes. A slow reader skips to the latest. */
export async function watchCoupon(
  services: Pick<Services, "loaders" | "subscribers" | "subscriptionQuota">,
  caller: Caller,
  id: string,
): Promise<AsyncIterable<Coupon>> {
  requireKnown(caller);
  const release = services.subscriptionQuota(caller);
  let coupon: Coupon | null = null;
  try {
    coupon = await findCoupon(services, caller, id);
  } finally {
    if (!coupon) release();
  }
  if (!coupon) throw notFound();

  const latest = createLatest(coupon, () => {
    services.subscribers.delete(subscriber);
    release();
  });
  const subscriber: Subscriber = {
    caller,
    coupon,
    // A user can find a private coupon only if they have a claim on it.
    hasClaim: !canReach(caller, coupon),
    onChange: latest.put,
    onHidden: () => latest.fail(notFound()),
  };
  services.subscribers.add(subscriber);
  return latest.values;
}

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
