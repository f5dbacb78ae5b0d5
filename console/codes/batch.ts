import type { AddedFragment } from "../api/operations.generated.ts";
import { accepted } from "../api/write.ts";

/** Half of what the API allows, so that a call ends well within the timeout on a busy service. */
export const CODES_PER_CALL = 5_000;

/** How far a batch has come. It outlives a failure, so that a second try carries on from there. */
export interface Batch {
  batchId: string | null;
  calls: number;
  added: number;
  existing: number;
  taken: string[];
}

export function newBatch(): Batch {
  return { batchId: null, calls: 0, added: 0, existing: 0, taken: [] };
}

export function record(batch: Batch, result: AddedFragment): void {
  const { batchId, added, existing, taken } = accepted(result);
  batch.batchId = batchId;
  batch.calls += 1;
  batch.added += added;
  batch.existing += existing;
  batch.taken.push(...taken);
}
