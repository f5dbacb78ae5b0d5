import type { ClaimResult } from "../../domain/result.ts";
import { createGate } from "../batching/keyed-semaphore.ts";
import { issueUnderLock } from "../claims/pipeline.ts";
import { RIVALS_IN_FLIGHT, type Strategy, type StrategyOptions } from "./strategy.ts";

/** One transaction for each claim. The row lock orders them. */
export function rowLock(options: StrategyOptions): Strategy {
  const gate = createGate(RIVALS_IN_FLIGHT, options);
  return async (request) => {
    const [result] = await gate(request.couponId, () => issueUnderLock(options, [request]));
    return result as ClaimResult;
  };
}
