import { createGate } from "../batching/keyed-semaphore.ts";
import { issueWithRetries } from "./optimistic.ts";
import type { Strategy, StrategyOptions } from "./strategy.ts";

/** A lock for each coupon inside the process. Between instances, the guard catches the race. */
export function mutex(options: StrategyOptions): Strategy {
  const gate = createGate(1, options);
  return (request) => gate(request.couponId, () => issueWithRetries(options, request));
}
