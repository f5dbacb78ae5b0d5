import { isKey, type KnownCaller } from "../../domain/caller.ts";
import { Fault, overloaded } from "../../domain/fault.ts";
import { LIMITS } from "../../domain/limits.ts";
import type { Metrics } from "../../telemetry/metrics.ts";

/** Takes a place for one subscription, or throws. The result gives the place back. */
export type SubscriptionQuota = (caller: KnownCaller) => () => void;

/** Bounds this instance's subscriptions, and the share of them that one end user can hold. */
export function createSubscriptionQuota(capacity: number, metrics: Metrics): SubscriptionQuota {
  const held = new Map<string, number>();
  let total = 0;

  function add(actor: string, change: number): void {
    const count = (held.get(actor) ?? 0) + change;
    if (count === 0) held.delete(actor);
    else held.set(actor, count);
    total += change;
    metrics.subscriptions.set(total);
  }

  return (caller) => {
    if (total >= capacity) throw overloaded();
    if (!isKey(caller) && (held.get(caller.actor) ?? 0) >= LIMITS.userSubscriptions) {
      const message = `A user may hold ${LIMITS.userSubscriptions} subscriptions at once.`;
      throw new Fault("RATE_LIMITED", message, { retryAfterSeconds: 1 });
    }
    add(caller.actor, 1);
    return () => add(caller.actor, -1);
  };
}
