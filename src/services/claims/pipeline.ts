// The one way to change claims: read a snapshot, decide, and make one guarded write.
import { readSnapshot } from "../../db/claims/read-snapshot.ts";
import { takeStock } from "../../db/claims/take-stock.ts";
import { commitChanges } from "../../db/claims/write-changes.ts";
import type { Database, Session } from "../../db/database.ts";
import { lockRows } from "../../db/locks.ts";
import type { Transaction } from "../../db/transaction.ts";
import { rebase, type Changes } from "../../domain/changes.ts";
import { decide, rollBack, type ClaimRequest, type Decision } from "../../domain/decide-claims.ts";
import type { ClaimResult } from "../../domain/result.ts";
import type { Metrics } from "../../telemetry/metrics.ts";
import { byJob, mustRollBack, type BulkJob } from "../batching/bulk.ts";
import { withRowsLocked } from "../batching/lock-first.ts";
import type { Locking } from "../batching/scheduler.ts";

export interface ClaimJob extends BulkJob<ClaimRequest> {
  /** Its stock is taken by Prisma's `updateMany`, guarded on the very version that was read. */
  viaUpdateMany?: boolean;
}

/** Gives each job its results, or throws Contention, having written nothing. */
export async function writeClaims(
  store: { db: Database; metrics: Metrics },
  jobs: ClaimJob[],
  locking: Locking,
): Promise<ClaimResult[][]> {
  if (locking.lockFirst) {
    const lock = (tx: Transaction): Promise<void> =>
      lockRows(
        tx,
        jobs.flatMap(({ rows }) => rows),
      );
    return withRowsLocked(store, locking, lock, async (tx) => {
      const { results, changes } = await readAndDecide(tx, jobs);
      if (needsCommit(changes)) await commit(tx, jobs, changes);
      return byJob(jobs, results);
    });
  }
  // The read takes no lock, so a refusal costs neither a lock nor a write.
  const { results, changes } = await readAndDecide(store.db, jobs);
  if (needsCommit(changes)) {
    await store.db.transaction((tx) => commit(tx, jobs, changes), locking.timeoutMs);
  }
  return byJob(jobs, results);
}

async function readAndDecide(db: Session, jobs: ClaimJob[]): Promise<Decision> {
  const requests = jobs.flatMap((job) => job.requests);
  const snapshot = await readSnapshot(db, requests);
  const decision = decide(snapshot, requests);
  return mustRollBack(jobs, decision.results) ? rollBack(snapshot, requests, decision) : decision;
}

function needsCommit({ events, replayed }: Changes): boolean {
  return events.length > 0 || replayed.size > 0;
}

async function commit(tx: Transaction, jobs: ClaimJob[], changes: Changes): Promise<void> {
  const { moves } = changes;
  const byPrisma = new Set(jobs.filter((job) => job.viaUpdateMany).flatMap((job) => job.rows));
  // With more than one statement, only this keeps the locks in order.
  if (byPrisma.size > 0 && moves.size > 1) await lockRows(tx, [...moves.keys()]);
  for (const id of byPrisma) {
    const move = moves.get(id);
    if (move) await takeStock(tx, move);
  }
  rebase(changes, await commitChanges(tx, changes, byPrisma));
}
