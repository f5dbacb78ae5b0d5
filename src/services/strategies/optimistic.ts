import type { ClaimRequest } from "../../domain/decide-claims.ts";
import type { ClaimResult } from "../../domain/result.ts";
import { createGate } from "../batching/keyed-semaphore.ts";
import { LOST, untilWon } from "../concurrency/retry.ts";
import { tryToIssue } from "../claims/pipeline.ts";
import type { Store } from "../store.ts";
import { RIVALS_IN_FLIGHT, type Strategy, type StrategyOptions } from "./strategy.ts";

/** No lock: whoever loses the guarded write reads again. */
export function optimistic(options: StrategyOptions): Strategy {
  const gate = createGate(RIVALS_IN_FLIGHT, options);
  return (request) => gate(request.couponId, () => issueWithRetries(options, request));
}

export function issueWithRetries(store: Store, request: ClaimRequest): Promise<ClaimResult> {
  return untilWon(store.metrics, async () => (await tryToIssue(store, [request]))[0] ?? LOST);
}
