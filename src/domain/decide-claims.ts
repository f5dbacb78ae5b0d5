import type { Changes } from "./changes.ts";
import { decideCode, type CodeRequest } from "./decide-code.ts";
import { decideIssue, type IssueRequest } from "./decide-issue.ts";
import { decideTransition, replay, type TransitionRequest } from "./decide-transition.ts";
import { Draft } from "./draft.ts";
import { isRefusal, rolledBack, type ClaimResult } from "./result.ts";
import type { Snapshot } from "./snapshot.ts";

export type ClaimRequest = IssueRequest | TransitionRequest | CodeRequest;

export interface Decision {
  /** One for each request, in order. They stand only once the changes are written. */
  results: ClaimResult[];
  changes: Changes;
}

/** Answers the requests as if they came one after another. Every change to a claim is decided here. */
export function decide(snapshot: Snapshot, requests: ClaimRequest[]): Decision {
  const draft = new Draft(snapshot);
  const results = requests.map((request) => {
    if (request.kind === "issue") return decideIssue(draft, request);
    return request.kind === "code" ? decideCode(draft, request) : decideTransition(draft, request);
  });
  return { results, changes: draft.changes };
}

/** The decision for an atomic call in which an item was refused: only earlier calls' claims stand. */
export function rollBack(
  snapshot: Snapshot,
  requests: ClaimRequest[],
  { results }: Decision,
): Decision {
  const draft = new Draft(snapshot);
  const undone = results.map((result, n) => {
    const stored = !isRefusal(result) && result.replayed && snapshot.claims.get(result.claim.id);
    if (stored) return replay(draft, stored);
    const request = requests[n];
    return rolledBack(
      result,
      request?.kind === "issue" ? draft.coupon(request.couponId) : undefined,
    );
  });
  return { results: undone, changes: draft.changes };
}
