import type { WhenLocked } from "../db/locks.ts";
import { writeClaimChanges } from "../db/write-claim-changes.ts";
import type { ClaimChange } from "../domain/decide-transition.ts";
import type { QueueOptions } from "./batching/keyed-semaphore.ts";
import { createGroupCommit } from "./batching/scheduler.ts";
import { LOST, type Lost } from "./concurrency/retry.ts";
import type { Services } from "./services.ts";
import { withLockedCoupons, type Store } from "./store.ts";

/** Group commit for changes to claims. Only cancellations need their coupon's row. */
export function createChangeCommitter(options: Store & QueueOptions): Services["commitChange"] {
  async function write(changes: ClaimChange[]): Promise<boolean[]> {
    const written = await options.db.transaction((tx) => writeClaimChanges(tx, changes));
    return changes.map((change) => written.has(change));
  }

  function writeCancels(
    changes: ClaimChange[],
    whenLocked: WhenLocked,
  ): Promise<(boolean | Lost)[]> {
    const couponIds = changes.map(({ after }) => after.couponId);
    return withLockedCoupons(options, couponIds, whenLocked, async (tx, locked) => {
      const isLocked = ({ after }: ClaimChange): boolean => locked.has(after.couponId);
      const written = await writeClaimChanges(tx, changes.filter(isLocked));
      return changes.map((change) => (isLocked(change) ? written.has(change) : LOST));
    });
  }

  const commit = createGroupCommit<ClaimChange, boolean>(
    { keyOf: ({ after }) => after.id, attempt: write, insist: write },
    options,
  );
  const commitCancel = createGroupCommit<ClaimChange, boolean>(
    {
      keyOf: ({ after }) => after.couponId,
      attempt: (changes) => writeCancels(changes, "skip"),
      insist: (changes) => writeCancels(changes, "wait"),
    },
    options,
  );
  return (change) => (change.after.state === "RETURNED" ? commitCancel(change) : commit(change));
}
