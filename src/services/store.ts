import type { Database, Session } from "../db/database.ts";
import { lockCoupons, type WhenLocked } from "../db/locks.ts";
import type { Coupon } from "../domain/coupon.ts";
import type { Metrics } from "../telemetry/metrics.ts";

/** What every write needs. */
export interface Store {
  db: Database;
  metrics: Metrics;
}

/** Runs the work in a transaction that holds the coupons' rows, and gives it those it locked. */
export function withLockedCoupons<Value>(
  { db, metrics }: Store,
  ids: string[],
  whenLocked: WhenLocked,
  work: (tx: Session, coupons: Map<string, Coupon>) => Promise<Value>,
): Promise<Value> {
  return db.transaction(async (tx) => {
    const stopTimer = metrics.lockWait.startTimer({ lock: "row" });
    return work(tx, await lockCoupons(tx, ids, whenLocked).finally(stopTimer));
  });
}
