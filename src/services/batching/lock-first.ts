import type { Database } from "../../db/database.ts";
import { lockRows, setLockTimeout } from "../../db/locks.ts";
import type { Transaction } from "../../db/transaction.ts";
import type { Metrics } from "../../telemetry/metrics.ts";
import type { Locking } from "./scheduler.ts";

/** Runs a transaction that begins by locking its rows, and waits for them as the scheduler allows. */
export function withRowsLocked<Locked, Value>(
  { db, metrics }: { db: Database; metrics: Metrics },
  { waitFor, timeoutMs }: Locking,
  lock: (tx: Transaction) => Promise<Locked>,
  work: (tx: Transaction, locked: Locked) => Promise<Value>,
): Promise<Value> {
  async function lockAll(tx: Transaction): Promise<Locked> {
    if (waitFor) {
      await lockRows(tx, [waitFor]);
      // From here on it holds a lock, so a long wait would hold others up too.
      await setLockTimeout(tx, timeoutMs);
    }
    return lock(tx);
  }
  return db.transaction(
    async (tx) => work(tx, await lockAll(tx).finally(metrics.lockWait.startTimer({ lock: "row" }))),
    waitFor ? undefined : timeoutMs,
  );
}
