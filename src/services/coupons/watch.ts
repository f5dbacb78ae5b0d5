import { canReach, requireKnown, type Caller } from "../../domain/caller.ts";
import type { Coupon } from "../../domain/coupon.ts";
import { Fault } from "../../domain/fault.ts";
import { createLatest } from "./latest.ts";
import type { Subscriber } from "./poll.ts";
import { findCoupon } from "./find.ts";
import type { Services } from "../services.ts";

const notFound = (): Fault =>
  new Fault("BAD_USER_INPUT", "No coupon that you may see has this id.");

/** The coupon as it stands, then its changes. A slow reader skips to the latest. */
export async function watchCoupon(
  services: Services,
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
