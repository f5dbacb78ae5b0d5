import { findCodeOwners } from "../../db/coupons/codes.ts";
import { readRecounts } from "../../db/coupons/recount.ts";
import { lockCoupons, writeEdits } from "../../db/coupons/write.ts";
import { appendEvents } from "../../db/events/feed.ts";
import { lockAdvisory, setLockTimeout } from "../../db/locks.ts";
import type { Transaction } from "../../db/transaction.ts";
import type { Coupon } from "../../domain/coupon.ts";
import { decideEdits, type Edit } from "../../domain/decide-edits.ts";
import { rolledBack, type CouponResult } from "../../domain/result.ts";
import { missingFromRecount, setsLimits, type RecountRequest } from "../../domain/usage.ts";
import { mustRollBack, type BulkJob } from "../batching/bulk.ts";
import { byJob, requestsOf } from "../batching/job.ts";
import { withRowsLocked } from "../batching/lock-first.ts";
import type { Locking } from "../batching/scheduler.ts";
import type { Services } from "../services.ts";

/** Always locks before it reads: in a rush, an edit that raced the claims would never win. */
export function writeCouponEdits(
  store: Pick<Services, "db" | "metrics"> & { lockTimeoutMs: number },
  jobs: BulkJob<Edit>[],
  locking: Locking,
): Promise<CouponResult[][]> {
  const edits = requestsOf(jobs);
  const ids = new Set(edits.map(({ id }) => id));
  async function lock(tx: Transaction): ReturnType<typeof lockCoupons> {
    const stopsCheckout = edits.some(
      ({ redemptions, patch }) => redemptions || patch?.budgets?.length,
    );
    const takesCode = edits.some(({ patch }) => patch?.code);
    if (stopsCheckout || takesCode) {
      // Their holders are committing or adding codes, which can outlast a brief wait.
      await setLockTimeout(tx, store.lockTimeoutMs);
      if (stopsCheckout) await lockAdvisory(tx, "redemptions");
      if (takesCode) await lockAdvisory(tx, "codes");
      await setLockTimeout(tx, locking.timeoutMs);
    }
    return lockCoupons(tx, ids);
  }
  return withRowsLocked(store, locking, lock, async (tx, coupons) => {
    const codeOwners = new Map<string, string>();
    for (const [code, owner] of await findCodeOwners(
      tx,
      edits.map(({ patch }) => patch?.code),
    )) {
      codeOwners.set(code, owner.id);
      if (owner.archived) coupons.set(owner.id, owner.archived);
    }
    const recounts = await readRecounts(tx, coupons, recountsNeeded(coupons, edits));
    const { results, changes, events } = decideEdits({ coupons, codeOwners, recounts }, edits);
    if (mustRollBack(jobs, results)) {
      return [edits.map(({ id }, n) => rolledBack(results[n] as CouponResult, coupons.get(id)))];
    }
    await writeEdits(tx, changes);
    await appendEvents(tx, events);
    return byJob(jobs, results);
  });
}

function recountsNeeded(coupons: ReadonlyMap<string, Coupon>, edits: Edit[]): RecountRequest[] {
  const ofLimits = edits.filter(({ id, patch }) => patch && setsLimits(patch) && coupons.has(id));
  return [...new Set(ofLimits.map(({ id }) => id))].map((id) =>
    missingFromRecount(
      coupons.get(id) as Coupon,
      ofLimits.flatMap((edit) => (edit.id === id && edit.patch) || []),
    ),
  );
}
