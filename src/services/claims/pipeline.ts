// The one way to change claims: read or predict a snapshot, decide, and make one guarded write.
import { predictionHolds } from "../../db/claims/guards.ts";
import { readSnapshot } from "../../db/claims/read-snapshot.ts";
import { takeStock } from "../../db/claims/take-stock.ts";
import { commitChanges, type Committed } from "../../db/claims/write-changes.ts";
import type { Database } from "../../db/database.ts";
import { lockRows } from "../../db/locks.ts";
import type { Transaction } from "../../db/transaction.ts";
import { rebase, type Changes } from "../../domain/changes.ts";
import { decide, rollBack, type ClaimRequest, type Decision } from "../../domain/decide-claims.ts";
import { Contention, LockTimeout, Rejection } from "../../domain/fault.ts";
import { isRefusal, type ClaimResult } from "../../domain/result.ts";
import type { Snapshot } from "../../domain/snapshot.ts";
import type { Metrics } from "../../telemetry/metrics.ts";
import { mustRollBack, type BulkJob } from "../batching/bulk.ts";
import { byJob, requestsOf } from "../batching/job.ts";
import { withRowsLocked } from "../batching/lock-first.ts";
import type { Locking } from "../batching/scheduler.ts";
import type { RecentCoupons } from "./recent-coupons.ts";

export interface ClaimJob extends BulkJob<ClaimRequest> {
  /** Its stock is taken by Prisma's `updateMany`, guarded on the very version that was read. */
  viaUpdateMany?: boolean;
}

export interface ClaimStore {
  db: Database;
  metrics: Metrics;
  recentCoupons: RecentCoupons;
}

/** Gives each job its results, or throws Contention, having written nothing. */
export async function writeClaims(
  store: ClaimStore,
  jobs: ClaimJob[],
  locking: Locking,
): Promise<ClaimResult[][]> {
  const { db, recentCoupons } = store;
  const requests = requestsOf(jobs);
  if (locking.lockFirst) {
    const rows = jobs.flatMap((job) => job.rows);
    recentCoupons.forget(rows);
    const lock = (tx: Transaction): Promise<void> => lockRows(tx, rows);
    return withRowsLocked(store, locking, lock, async (tx) => {
      const { results, changes } = decideJobs(await readSnapshot(tx, requests), jobs, requests);
      if (needsCommit(changes)) await commit(tx, jobs, changes);
      return byJob(jobs, results);
    });
  }

  const mayPredict = !jobs.some((job) => job.viaUpdateMany);
  const predicted = mayPredict && recentCoupons.predict(requests);
  if (predicted) {
    const { results, changes } = decideJobs(predicted, jobs, requests);
    // No write can vouch for a refusal, so that needs a read.
    const isWritten =
      !results.some(isRefusal) && (await commitPredicted(store, jobs, changes, locking));
    if (isWritten) return byJob(jobs, results);
  }

  // The read takes no lock, so a refusal costs neither a lock nor a write.
  const snapshot = await readSnapshot(db, requests);
  const { results, changes } = decideJobs(snapshot, jobs, requests);
  // A wrong prediction wastes a round trip, so one is made only after a batch that it would have fitted.
  const areAllNew = !snapshot.hasRepeatClaimants && snapshot.claims.size === 0;
  const isPredictable = mayPredict && !predicted && areAllNew && !results.some(isRefusal);
  if (isPredictable) recentCoupons.remember(changes);
  else recentCoupons.forget(snapshot.coupons.keys());
  try {
    if (needsCommit(changes))
      await db.transaction((tx) => commit(tx, jobs, changes), locking.timeoutMs);
  } catch (error) {
    recentCoupons.forget(changes.moves.keys());
    throw error;
  }
  return byJob(jobs, results);
}

function decideJobs(snapshot: Snapshot, jobs: ClaimJob[], requests: ClaimRequest[]): Decision {
  const decision = decide(snapshot, requests);
  return mustRollBack(jobs, decision.results) ? rollBack(snapshot, requests, decision) : decision;
}

/** False if the prediction was wrong, and so nothing was written. */
async function commitPredicted(
  { db, metrics, recentCoupons }: ClaimStore,
  jobs: ClaimJob[],
  changes: Changes,
  { timeoutMs }: Locking,
): Promise<boolean> {
  recentCoupons.remember(changes);
  const options = { precondition: predictionHolds(changes) };
  let done: Committed | undefined;
  try {
    done = await db.transaction((tx) => commitChanges(tx, changes, options), timeoutMs);
    if (!done) return false;
    rebase(changes, done.drifts);
    recentCoupons.observeClock(done.now);
    return true;
  } catch (error) {
    const hasLostRace = error instanceof Contention && !(error instanceof LockTimeout);
    if (hasLostRace) metrics.retries.inc(jobs.length);
    if (hasLostRace || error instanceof Rejection) return false;
    throw error;
  } finally {
    if (!done) recentCoupons.forget(changes.moves.keys());
  }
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
  const done = await commitChanges(tx, changes, { alreadyMoved: byPrisma });
  rebase(changes, done?.drifts ?? []);
}
