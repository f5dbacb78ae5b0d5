import { canReach, canSeeClaim } from "./caller.ts";
import { claimStatus, liveOrderOf, type Claim } from "./claim.ts";
import {
  checkOffer,
  checkRoom,
  isAtLimit,
  issue,
  newClaim,
  type Claimant,
} from "./decide-issue.ts";
import { planStep, takeStep, type StepRequest } from "./decide-transition.ts";
import { quote } from "./discount.ts";
import type { Draft } from "./draft.ts";
import { conflict, UNKNOWN_CODE, type ClaimResult, type Conflict } from "./result.ts";
import { holderOf } from "./snapshot.ts";
import type { Order } from "./transitions.ts";

/** Asks for an order to hold or spend whichever claim a typed code leads to. */
export interface CodeRequest extends Claimant, StepRequest {
  kind: "code";
  /** What the text was found to be: the coupon's promo code as stored, or the code of this claim. */
  named: { code: string | null } | { claimId: string };
  order: Order | null;
}

/** Uses the order's own claim, or else one from the user's wallet, or else a new one. */
export function decideCode(draft: Draft, request: CodeRequest): ClaimResult {
  const { caller, couponId, named, order } = request;
  const coupon = draft.coupon(couponId);
  if (!coupon) return UNKNOWN_CODE;
  // The code has been edited since it was looked up.
  if ("code" in named && named.code !== coupon.code) return conflict("CONTENDED");

  const ofOrder = order ? draft.claims("byOrder", order.id) : [];
  const own = ofOrder.filter((claim) => claim.couponId === couponId && canSeeClaim(caller, claim));
  const existing =
    "claimId" in named
      ? draft.claim(named.claimId)
      : (own.find((claim) => liveOrderOf(claim) === order?.id) ??
        own.find((claim) => order && claim.reversedOrders.includes(order.id)) ??
        bestInWallet(draft, request));

  const refusal =
    !existing && (canReach(caller, coupon) ? refuseNew(draft, request) : UNKNOWN_CODE);
  if (refusal) return refusal;
  const claim = existing ?? { ...newClaim(coupon, request.userId, null), belongsToOrder: true };
  const step = planStep(draft, claim, request);
  if ("kind" in step) return existing ? step : blameCoupon(draft, step, claim);

  // An order that holds a claim has already been shown the offer, and may be paying for it.
  const isNewUse = liveOrderOf(claim) === undefined;
  const stale = isNewUse && checkOffer(draft, request);
  if (stale) return stale;
  if (!existing) issue(draft, request, claim);
  if (order && isNewUse)
    draft.changes.orders.set(
      order.id,
      ofOrder.map(({ id }) => id),
    );
  return takeStep(draft, claim, step, request);
}

/** One that the order qualifies for if there is any, and then the first to expire. */
function bestInWallet(draft: Draft, request: CodeRequest): Claim | undefined {
  const { order } = request;
  const misfit = ({ discount }: Claim): number => (order && quote(discount, order).reason ? 1 : 0);
  const expiry = ({ expiresAt }: Claim): number => expiresAt ?? Number.MAX_SAFE_INTEGER;
  return draft
    .claims("byHolder", holderOf(request))
    .filter((claim) => claimStatus(claim) === "AVAILABLE")
    .sort((a, b) => misfit(a) - misfit(b) || expiry(a) - expiry(b))[0];
}

/** A user who is at the limit because another order holds their claim is told which, even if it was the last unit. */
function refuseNew(draft: Draft, request: CodeRequest): Conflict | null {
  const refusal = checkRoom(draft, request);
  const wantsUnit = refusal?.code === "USER_LIMIT_REACHED" || refusal?.code === "SOLD_OUT";
  if (!wantsUnit || !isAtLimit(draft, request)) return refusal;
  const claims = draft.claims("byHolder", holderOf(request));
  const reserved = claims.find((claim) => claimStatus(claim) === "RESERVED");
  return reserved ? conflict("ALREADY_RESERVED", reserved) : refusal;
}

/** A refusal leaves no claim behind, so it cannot show the one that would have been issued. */
function blameCoupon(draft: Draft, result: ClaimResult, unissued: Claim): ClaimResult {
  if (result.kind !== "conflict" || result.current !== unissued) return result;
  return { ...result, current: draft.couponOf(unissued) };
}
