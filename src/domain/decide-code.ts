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
import { conflict, STALE_CODE, UNKNOWN_CODE, type ClaimResult, type Conflict } from "./result.ts";
import { holderOf } from "./snapshot.ts";
import type { Order } from "./transitions.ts";

/** What a typed text stands for: a coupon's promo code, as stored and as normalised, or a claim's code. */
export interface CodeTarget {
  couponId: string;
  named: { code: string | null; promoKey: string } | { claimId: string };
}

/** Asks for an order to hold or spend whichever claim a typed code leads to. */
export interface CodeRequest extends Claimant, StepRequest, CodeTarget {
  kind: "code";
  order: Order | null;
}

/** Uses the order's own claim, or else one from the user's wallet, or else a new one. */
export function decideCode(draft: Draft, request: CodeRequest): ClaimResult {
  const { caller, couponId, named, order } = request;
  const coupon = draft.coupon(couponId);
  if (!coupon) return UNKNOWN_CODE;
  const ofOrder = order ? draft.claims("byOrder", order.id) : [];
  const isStale = "code" in named && named.code !== coupon.code;
  const own =
    "claimId" in named ? draft.claim(named.claimId) : ordersOwn(ofOrder, request, isStale);
  if (!own && isStale) return STALE_CODE;
  const existing = own ?? bestInWallet(draft, request);

  const refusal =
    !existing && (canReach(caller, coupon) ? refuseNew(draft, request) : UNKNOWN_CODE);
  if (refusal) return refusal;
  const claim =
    existing ?? Object.assign(newClaim(coupon, request.userId, null), { belongsToOrder: true });
  const step = planStep(draft, claim, request);
  if ("kind" in step) return existing ? step : blameCoupon(draft, step, claim);

  // An order that holds a claim has already been shown the offer, and may be paying for it.
  const isNewUse = liveOrderOf(claim) === undefined;
  const stale = isNewUse && checkOffer(draft, request);
  if (stale) return stale;
  if (!existing) issue(draft, request, claim);
  if (order && isNewUse) {
    const known = ofOrder.map(({ id }) => id);
    draft.changes.knownClaimsByOrder.set(order.id, known);
    if ("promoKey" in named) step.set.promoCode = named.promoKey;
  }
  return takeStep(draft, claim, step, request);
}

/** Of this coupon, or taken with this very code: a retry finds it even if the code has since moved. */
function ordersOwn(ofOrder: Claim[], request: CodeRequest, isStale: boolean): Claim | undefined {
  const { caller, couponId, named, order } = request;
  if (!order || !("promoKey" in named)) return undefined;
  const matching = ofOrder.filter(
    (claim) =>
      ((claim.couponId === couponId && !isStale) || claim.promoCode === named.promoKey) &&
      canSeeClaim(caller, claim),
  );
  return (
    matching.find((claim) => liveOrderOf(claim) === order.id) ??
    matching.find((claim) => claim.reversedOrders.includes(order.id))
  );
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

/** If another order holds the claim that fills the user's limit, they are told so, even if sold out. */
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
