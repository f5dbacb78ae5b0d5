import { usedSlots, UNUSED_ALLOWANCE } from "./allowance.ts";
import { canReach, canSeeClaim, type KnownCaller } from "./caller.ts";
import type { Claim } from "./claim.ts";
import { newClaimCode } from "./code.ts";
import { obstacleToClaim, type Coupon } from "./coupon.ts";
import { replay } from "./decide-transition.ts";
import type { Draft } from "./draft.ts";
import { newId } from "./id.ts";
import { fullUntil } from "./period-limit.ts";
import { conflict, isRefusal, notFound, STALE_CODE, UNKNOWN_CODE } from "./result.ts";
import type { ClaimResult, Conflict, ConflictCode, Refusal } from "./result.ts";
import { holderOf, retryOf, type Holder } from "./snapshot.ts";
import { checkCouponVersion, couponConflict, isExact, VERSION_LIMITS } from "./version.ts";
import type { Expectation } from "./version.ts";

export interface Claimant extends Holder {
  caller: KnownCaller;
  expectation: Expectation;
}

/** Asks for a new claim, for the user's wallet. */
export interface IssueRequest extends Claimant {
  kind: "issue";
  idempotencyKey: string | null;
  /** The promo code that the coupon was found by, as stored. */
  code?: string | null;
  /** The pool code that the coupon was found by, normalised. */
  poolKey?: string;
}

/** The terms that a shopper saw and that a claim freezes. */
const OFFER = ["discount", "redeemBy", "claimLifetimeSeconds"];
const NO_ORDERS: readonly string[] = [];

export function decideIssue(draft: Draft, request: IssueRequest): ClaimResult {
  const { caller, couponId, idempotencyKey, poolKey } = request;
  const [first] = idempotencyKey ? draft.claims("byRetry", retryOf(request, idempotencyKey)) : [];
  if (first) return replay(draft, first);

  const used = poolKey && findUseOfCode(draft, request, poolKey);
  if (used) return isRefusal(used) ? used : replay(draft, used);
  const coupon = draft.coupon(couponId);
  if (request.code && request.code !== coupon?.code) return STALE_CODE;
  if (!coupon || !(poolKey || canReach(caller, coupon))) return notFound("couponId", "coupon");
  const refusal = checkRoom(draft, request) ?? checkOffer(draft, request);
  if (refusal) return refusal;

  const claim = newClaim(coupon, request.userId, idempotencyKey);
  issue(draft, request, claim, poolKey);
  return { kind: "claim", claim, replayed: false };
}

/** Null if the typed code is free, the user's own claim if that has it, and otherwise the refusal. */
export function findUseOfCode(
  draft: Draft,
  claimant: Claimant,
  key: string,
): Claim | Refusal | null {
  const code = draft.poolCode(key);
  if (!code) return UNKNOWN_CODE;
  const claim = code.claimId === null ? undefined : draft.claim(code.claimId);
  if (!claim) {
    if (code.claimId !== null) return conflict("CODE_USED");
    return code.revoked ? conflict("CODE_REVOKED") : null;
  }
  if (draft.collectOne([claim])) return findUseOfCode(draft, claimant, key);
  if (claim.userId === claimant.userId) return claim;
  return conflict("CODE_USED", canSeeClaim(claimant.caller, claim) ? claim : null);
}

/** Why the user cannot have a new claim. Units that are due back are collected before a refusal. */
export function checkRoom(draft: Draft, claimant: Claimant): Conflict | null {
  const { couponId, expectation } = claimant;
  for (;;) {
    const coupon = draft.coupon(couponId) as Coupon;
    const retryAt = coupon.usage && fullUntil(coupon, draft.userCounts(claimant));
    const code = obstacleToUser(draft, claimant, retryAt !== null);
    if (!code) {
      if (coupon.version < VERSION_LIMITS.claim) return null;
      return couponConflict("VERSION_LIMIT_REACHED", coupon, expectation);
    }
    const wantsUnit = code === "SOLD_OUT" || code === "PERIOD_LIMIT_REACHED";
    if (wantsUnit && draft.collectOne(draft.unexamined(couponId))) continue;
    if (code === "USER_LIMIT_REACHED") {
      if (draft.collectOne(draft.claims("byHolder", holderOf(claimant)))) continue;
      if (isLimitFirm(draft, claimant)) return couponConflict(code, coupon, expectation);
    }
    // If this batch has moved the stock, the refusal is true only if no other writer moves it first.
    draft.requireExactVersion(couponId);
    const refusal = couponConflict(code, coupon, expectation);
    return code === "PERIOD_LIMIT_REACHED" && retryAt ? { ...refusal, retryAt } : refusal;
  }
}

/** A period limit comes last: it tells the user to come back, which no other refusal would honour. */
function obstacleToUser(draft: Draft, holder: Holder, isPeriodFull: boolean): ConflictCode | null {
  const code = obstacleToClaim(draft.coupon(holder.couponId) as Coupon);
  if (code && code !== "PERIOD_LIMIT_REACHED") return code;
  if (isAtLimit(draft, holder)) return "USER_LIMIT_REACHED";
  return isPeriodFull ? "PERIOD_LIMIT_REACHED" : null;
}

export function isAtLimit(draft: Draft, holder: Holder): boolean {
  return (
    usedSlots(draft.allowance(holder)) >= (draft.coupon(holder.couponId)?.perUserLimit ?? Infinity)
  );
}

export function checkOffer(draft: Draft, { couponId, expectation }: Claimant): Conflict | null {
  const stale = checkCouponVersion(draft.coupon(couponId) as Coupon, expectation, OFFER);
  if (stale) draft.requireExactVersion(couponId);
  return stale;
}

export function issue(draft: Draft, claimant: Claimant, claim: Claim, poolKey?: string): void {
  const { caller, expectation } = claimant;
  draft.create(claim, caller.actor, poolKey);
  if (isExact(expectation)) draft.requireExactVersion(claim.couponId);
}

/** A claim on the coupon's terms as they stand. It takes nothing until it is issued. */
export function newClaim(coupon: Coupon, userId: string, idempotencyKey: string | null): Claim {
  const { asOf: now, redeemBy, claimLifetimeSeconds } = coupon;
  const expiry = Math.min(redeemBy ?? Infinity, now + (claimLifetimeSeconds ?? Infinity) * 1000);
  return {
    id: newId("clm", now),
    version: 1,
    couponId: coupon.id,
    userId,
    code: newClaimCode(),
    idempotencyKey,
    slot: null,
    discount: coupon.discount,
    claimedAt: now,
    expiresAt: expiry === Infinity ? null : expiry,
    state: "AVAILABLE",
    belongsToOrder: false,
    mayShareOrder: false,
    promoCode: null,
    poolCode: null,
    reservation: null,
    redemption: null,
    releasedOrders: NO_ORDERS,
    reversedOrders: NO_ORDERS,
    asOf: now,
    coupon,
  };
}

/**
 * Whether a full allowance was full at some instant, whatever other writers do before the write:
 * it was if the stored claims alone fill it, or this batch's alone.
 */
function isLimitFirm(draft: Draft, holder: Holder): boolean {
  const stored = usedSlots(draft.snapshot.allowances.get(holderOf(holder)) ?? UNUSED_ALLOWANCE);
  return stored === 0 || stored === usedSlots(draft.allowance(holder));
}
