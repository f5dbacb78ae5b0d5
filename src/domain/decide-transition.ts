import { hasBudgets, obstacleToStep } from "./budget.ts";
import { canSeeClaim, SYSTEM, type KnownCaller } from "./caller.ts";
import { liveOrderOf, orderOf, type Claim } from "./claim.ts";
import type { Draft } from "./draft.ts";
import { conflict, isRefusal, notFound, type ClaimResult } from "./result.ts";
import { endLapsedHold, movesMoney } from "./transitions.ts";
import type { Circumstances, Step, Transition } from "./transitions.ts";
import { checkClaimVersion, VERSION_LIMITS, type Expectation } from "./version.ts";

export interface StepRequest {
  caller: KnownCaller;
  transition: Transition;
  /** The order that the step would give the claim to, if any. */
  orderId?: string;
  /** It is not queued on its coupon's row, so a step that would move the coupon is sent back. */
  mustNotMoveCoupon?: boolean;
}

/** Asks for one step in the life of a claim that exists. */
export interface TransitionRequest extends StepRequest {
  kind: "transition";
  claimId: string;
  expectation: Expectation;
}

export function decideTransition(draft: Draft, request: TransitionRequest): ClaimResult {
  const claim = draft.claim(request.claimId);
  if (!claim || !canSeeClaim(request.caller, claim)) return notFound("id", "claim");
  const step = planStep(draft, claim, request);
  if ("kind" in step) return step;
  return checkClaimVersion(claim, request.expectation) ?? takeStep(draft, claim, step, request);
}

/** The step to take, or else the request's answer. */
export function planStep(draft: Draft, claim: Claim, request: StepRequest): Step | ClaimResult {
  const { caller } = request;
  const coupon = draft.couponOf(claim);
  const other = othersOfOrder(draft, claim, request).find(liveOrderOf);
  const circumstances: Circumstances = { caller, coupon, orderHasOther: other !== undefined };

  const step = request.transition(claim, circumstances);
  if (step === "NO_CHANGE") return replay(draft, claim);
  if (step === "PAUSED") return conflict(step, coupon);
  if (step === "ORDER_HAS_COUPON") return conflict(step, other);
  if (typeof step === "string") return conflict(step, claim);
  if (isRefusal(step)) return step;
  const { state } = step.set;
  const movesStock = state === "RETURNED" || (state === "AVAILABLE" && claim.belongsToOrder);
  const movesBudget = hasBudgets(coupon) && movesMoney(step);
  if (!movesStock && !movesBudget) return step;

  const obstacle = movesBudget && obstacleToStep(coupon, claim, { ...claim, ...step.set });
  if (obstacle) return conflict(obstacle, coupon);
  if (coupon.version >= VERSION_LIMITS.cancellation) {
    return conflict("VERSION_LIMIT_REACHED", claim);
  }
  return request.mustNotMoveCoupon ? { ...conflict("CONTENDED"), needsCoupon: coupon.id } : step;
}

export function takeStep(
  draft: Draft,
  claim: Claim,
  step: Step,
  request: StepRequest,
): ClaimResult {
  const { caller, orderId } = request;
  if (orderId !== undefined && liveOrderOf(claim) !== orderId) {
    draft.changes.mustBeUnpaused.add(claim.couponId);
    // The order's earlier hold has lapsed, but is still stored, and so still in the unique index.
    for (const other of othersOfOrder(draft, claim, request)) {
      draft.apply(other, endLapsedHold(other) as Step, SYSTEM.actor);
    }
  }
  return { kind: "claim", claim: draft.apply(claim, step, caller.actor), replayed: false };
}

export function replay(draft: Draft, claim: Claim): ClaimResult {
  draft.replay(claim);
  return { kind: "claim", claim, replayed: true };
}

/**
 * The order's other claims on the same target, goods or shipping. An end user can check a code against
 * any order id, so other users' claims must not show in the answer.
 */
function othersOfOrder(draft: Draft, claim: Claim, { caller, orderId }: StepRequest): Claim[] {
  if (orderId === undefined) return [];
  return draft
    .claims("byOrder", orderId)
    .filter((it) => it.id !== claim.id && orderOf(it) === orderId && canSeeClaim(caller, it))
    .filter(({ discount }) => discount.appliesTo === claim.discount.appliesTo);
}
