import type { WhenLocked } from "../../db/locks.ts";
import { readClaimSnapshot } from "../../db/claims/read-snapshot.ts";
import { writeGrants } from "../../db/claims/write-changes.ts";
import { decideClaims, type ClaimRequest } from "../../domain/decide-claims.ts";
import { Contention } from "../../domain/fault.ts";
import { rolledBack, type ClaimResult } from "../../domain/result.ts";
import type { ShouldCommit } from "../batching/bulk.ts";
import { LOST, type Lost } from "../concurrency/retry.ts";
import { withLockedCoupons, type Store } from "../store.ts";

// The one way to claim: read, decide, guarded write. Strategies differ only in which of these two
// they call, and in how they order the rivals first.

/** Reads with no lock, so a refusal costs no lock and no write. The guard catches a race. */
export async function tryToIssue(
  { db }: Store,
  requests: ClaimRequest[],
): Promise<(ClaimResult | Lost)[]> {
  const snapshot = await readClaimSnapshot(db, requests);
  const { results, grants } = decideClaims(snapshot, requests);
  if (grants.length === 0) return results;

  const lost = await db.transaction((tx) =>
    writeGrants(tx, snapshot.coupons, grants, whenLocked(requests)),
  );
  // A lost coupon's refusals go too: they may rest on grants that were not written.
  return requests.map(({ couponId }, n) => (lost.has(couponId) ? LOST : (results[n] ?? LOST)));
}

/** Waits for the coupons' row locks before it reads, so it cannot lose. */
export function issueUnderLock(
  store: Store,
  requests: ClaimRequest[],
  shouldCommit: ShouldCommit = () => true,
): Promise<ClaimResult[]> {
  const couponIds = requests.map((request) => request.couponId);
  return withLockedCoupons(store, couponIds, "wait", async (tx) => {
    const snapshot = await readClaimSnapshot(tx, requests);
    const { results, grants } = decideClaims(snapshot, requests);

    if (shouldCommit(results)) {
      const lost = await writeGrants(tx, snapshot.coupons, grants, whenLocked(requests));
      if (lost.size > 0) throw new Contention("A coupon changed while it was locked.");
      return results;
    }
    return results.map((result, n) => {
      // A claim that an earlier call made still stands.
      if (result.kind === "claim" && !result.claim.coupon) return result;
      return rolledBack(result, snapshot.coupons.get(couponIds[n] ?? ""));
    });
  });
}

/** Requests for other coupons must not be kept waiting. */
function whenLocked(requests: ClaimRequest[]): WhenLocked {
  return requests.every(({ couponId }) => couponId === requests[0]?.couponId) ? "wait" : "skip";
}
