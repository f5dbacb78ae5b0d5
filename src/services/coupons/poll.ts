import { setImmediate as nextTurn } from "node:timers/promises";
import { haveClaimed } from "../../db/claims/find.ts";
import { refreshCoupons } from "../../db/coupons/find.ts";
import type { Session } from "../../db/database.ts";
import { canReach, type KnownCaller } from "../../domain/caller.ts";
import { couponStatus, type Coupon } from "../../domain/coupon.ts";
import { currentCounts } from "../../domain/period-limit.ts";
import type { Logger } from "../../telemetry/log.ts";
import { repeat, type Stop } from "../background-task.ts";

export interface Subscriber {
  caller: KnownCaller;
  /** The coupon as it was last read for them. */
  coupon: Coupon;
  /** Claims are never deleted, so once this is known to be true it is not asked again. */
  hasClaim: boolean;
  onChange(coupon: Coupon): void;
  onHidden(): void;
}

const POLL_INTERVAL_MS = 250;
/** Each is a few dozen microseconds of work, and claims must not wait behind thousands. */
const CHANGES_PER_TURN = 100;

/**
 * Keeps every subscriber up to date with one statement a round. Polling, unlike NOTIFY, adds nothing
 * to a claim's transaction, sees a status that changes with the time, and misses nothing in an outage.
 */
export function startCouponPoll(db: Session, subscribers: Set<Subscriber>, log: Logger): Stop {
  return repeat("coupon poll", log, async () => {
    // Those who join during the read wait for the next, because theirs may be the newer one.
    if (subscribers.size > 0) await poll(db, [...subscribers]);
    return POLL_INTERVAL_MS;
  });
}

async function poll(db: Session, subscribers: Subscriber[]): Promise<void> {
  const known = new Map(subscribers.map(({ coupon }) => [coupon.id, coupon]));
  const current = await refreshCoupons(db, [...known.values()]);
  const changes = subscribers
    .map((subscriber) => ({ subscriber, coupon: current.get(subscriber.coupon.id) as Coupon }))
    .filter(({ subscriber, coupon }) => differ(subscriber.coupon, coupon));

  const barred = changes.filter(({ subscriber, coupon }) => !maySee(subscriber, coupon));
  if (barred.length > 0)
    await noteClaims(
      db,
      barred.map(({ subscriber }) => subscriber),
    );

  for (const [done, { subscriber, coupon }] of changes.entries()) {
    if (done % CHANGES_PER_TURN === 0) await nextTurn();
    subscriber.coupon = coupon;
    if (maySee(subscriber, coupon)) subscriber.onChange(coupon);
    else subscriber.onHidden();
  }
}

function differ(before: Coupon, after: Coupon): boolean {
  const hasNewPeriod = currentCounts(before).some(({ end }) => end <= after.asOf);
  return (
    before.version !== after.version || couponStatus(before) !== couponStatus(after) || hasNewPeriod
  );
}

function maySee({ caller, hasClaim }: Subscriber, coupon: Coupon): boolean {
  return hasClaim || canReach(caller, coupon);
}

async function noteClaims(db: Session, subscribers: Subscriber[]): Promise<void> {
  const pairs = subscribers.map(({ caller, coupon }) => ({
    couponId: coupon.id,
    userId: caller.role === "user" ? caller.userId : "",
  }));
  const claimed = await haveClaimed(db, pairs);
  subscribers.forEach((subscriber, n) => (subscriber.hasClaim = claimed[n] === true));
}
