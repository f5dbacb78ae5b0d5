import { canReach, canSeeClaim } from "./caller.ts";
import { claimStatus, liveOrderOf, type Claim } from "./claim.ts";
import { poolCodeKey } from "./code.ts";
import {
  checkOffer,
  checkRoom,
  findUseOfCode,
  isAtLimit,
  issue,
  newClaim,
  type Claimant,
} from "./decide-issue.ts";
import { planStep, takeStep, type StepRequest } from "./decide-transition.ts";
import { quote } from "./discount.ts";
import type { Draft } from "./draft.ts";
import { conflict, isRefusal, STALE_CODE, UNKNOWN_CODE } from "./result.ts";
import type { ClaimResult, Conflict, Refusal } from "./result.ts";
import type { Order } from "./sale.ts";
import { holderOf } from "./snapshot.ts";

/** What a typed text stands for: a promo code, as stored and as normalised, a pool code or a claim's code. */
export interface CodeTarget {
  couponId: string;
  named: { code: string | null; promoKey: string } | { poolKey: string } | { claimId: string };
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
  const existing = namedClaim(draft, request, ofOrder) ?? bestInWallet(draft, request);
  if (existing && isRefusal(existing)) return existing;

  // To have a pool code is enough, whatever the coupon's visibility.
  const poolKey = "poolKey" in named ? named.poolKey : undefined;
  const refusal =
    !existing && (poolKey || canReach(caller, coupon) ? refuseNew(draft, request) : UNKNOWN_CODE);
  if (refusal) return refusal;
  const claim =
    existing ?? Object.assign(newClaim(coupon, request.userId, null), { belongsToOrder: true });
  const step = planStep(draft, claim, request);
  if ("kind" in step) return existing ? step : blameCoupon(draft, step, claim);

  // An order that holds a claim has already been shown the offer, and may be paying for it.
  const isNewUse = liveOrderOf(claim) === undefined;
  const stale = isNewUse && checkOffer(draft, request);
  if (stale) return stale;
  if (!existing) issue(draft, request, claim, poolKey);
  if (order && isNewUse) {
    const known = ofOrder.map(({ id }) => id);
    draft.changes.knownClaimsByOrder.set(order.id, known);
    if ("promoKey" in named) step.set.promoCode = named.promoKey;
  }
  return takeStep(draft, claim, step, request);
}

/** The claim that the code or the order already has. A retry finds it even if the code has since moved. */
function namedClaim(
  draft: Draft,
  request: CodeRequest,
  ofOrder: Claim[],
): Claim | Refusal | undefined {
  const { couponId, named } = request;
  if ("claimId" in named) return draft.claim(named.claimId);
  const isOfCoupon = (claim: Claim): boolean => claim.couponId === couponId;
  const isByCode = (claim: Claim): boolean => wasTakenWith(claim, named);
  if ("poolKey" in named) {
    return (
      ordersOwn(ofOrder.filter(isByCode), request) ??
      findUseOfCode(draft, request, named.poolKey) ??
      ordersOwn(ofOrder.filter(isOfCoupon), request)
    );
  }
  const isStale = named.code !== draft.coupon(couponId)?.code;
  const matching = ofOrder.filter((claim) => isByCode(claim) || (isOfCoupon(claim) && !isStale));
  return ordersOwn(matching, request) ?? (isStale ? STALE_CODE : undefined);
}

export function wasTakenWith(
  { promoCode, poolCode }: Claim,
  typed: { promoKey?: string | null; poolKey?: string | null },
): boolean {
  if (promoCode !== null && promoCode === typed.promoKey) return true;
  return poolCode !== null && poolCodeKey(poolCode) === typed.poolKey;
}

/** The one that the order holds or has spent, or else one that it has had reversed. */
function ordersOwn(claims: Claim[], { caller, order }: CodeRequest): Claim | undefined {
  if (!order) return undefined;
  const visible = claims.filter((claim) => canSeeClaim(caller, claim));
  return (
    visible.find((claim) => liveOrderOf(claim) === order.id) ??
    visible.find((claim) => claim.reversedOrders.includes(order.id))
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

const FOR_WANT_OF_A_UNIT = new Set(["USER_LIMIT_REACHED", "SOLD_OUT", "OUT_OF_CODES"]);

/** If another order holds the claim that fills the user's limit, they are told so, even if sold out. */
function refuseNew(draft: Draft, request: CodeRequest): Conflict | null {
  const refusal = checkRoom(draft, request);
  const wantsUnit = refusal && FOR_WANT_OF_A_UNIT.has(refusal.code);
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
