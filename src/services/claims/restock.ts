import { findDueClaims } from "../../db/claims/due.ts";
import { SYSTEM } from "../../domain/caller.ts";
import type { TransitionRequest } from "../../domain/decide-transition.ts";
import { asContended, isRefusal } from "../../domain/result.ts";
import { stepIfDue, type Transition } from "../../domain/transitions.ts";
import type { Logger } from "../../telemetry/log.ts";
import { repeat, type Stop } from "../background-task.ts";
import type { Services } from "../services.ts";

const INTERVAL_MS = 1_000;
const CLAIMS_PER_ROUND = 500;

/** Another instance, or a late payment, may have come first. */
const collect: Transition = (claim, { coupon }) => stepIfDue(claim, coupon) ?? "NO_CHANGE";

/**
 * Gives back the units and the money of lapsed holds and, where the coupon asks for it, of expired claims. They go
 * through the guarded write like any change, so every instance can do this at once.
 */
export function startRestocking(
  { db, claimWrites }: Pick<Services, "db" | "claimWrites">,
  log: Logger,
): Stop {
  // Left out until the rest are done, so that one locked coupon cannot fill every round.
  let stuck: string[] = [];
  return repeat("restocking", log, async () => {
    const due = await findDueClaims(db, CLAIMS_PER_ROUND, stuck);
    const byCoupon = new Map<string, TransitionRequest[]>();
    for (const { id: claimId, couponId } of due) {
      const requests = byCoupon.get(couponId) ?? [];
      byCoupon.set(couponId, requests);
      requests.push({
        kind: "transition",
        caller: SYSTEM,
        claimId,
        transition: collect,
        expectation: {},
      });
    }
    const jobs = [...byCoupon].map(async ([couponId, requests]) => {
      const rows = [couponId, ...requests.map(({ claimId }) => claimId)];
      const results = await claimWrites.submit({ requests, rows }).catch(asContended);
      if ([results].flat().some(isRefusal)) stuck.push(couponId);
    });
    await Promise.all(jobs);
    if (due.length >= CLAIMS_PER_ROUND) return 0;
    stuck = [];
    return INTERVAL_MS;
  });
}
