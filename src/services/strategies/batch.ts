import { createGroupCommit } from "../batching/scheduler.ts";
import { issueUnderLock, tryToIssue } from "../claims/pipeline.ts";
import type { Strategy, StrategyOptions } from "./strategy.ts";

/** Many claims share one transaction. Between instances, the row lock orders the batches. */
export function batch(options: StrategyOptions): Strategy {
  return createGroupCommit(
    {
      keyOf: (request) => request.couponId,
      attempt: (requests) => tryToIssue(options, requests),
      insist: (requests) => issueUnderLock(options, requests),
    },
    options,
  );
}
