import { allowanceOf, takeSlot, type Allowance } from "./allowance.ts";
import { canReach, type KnownCaller } from "./caller.ts";
import type { Claim } from "./claim.ts";
import { newClaimCode } from "./code.ts";
import { couponStatus, type Coupon } from "./coupon.ts";
import { idMaker } from "./id.ts";
import { notFound, type ClaimResult, type ConflictCode } from "./result.ts";
import { checkCouponVersion, couponConflict, type Expectation } from "./version.ts";

export interface ClaimRequest {
  caller: KnownCaller;
  couponId: string;
  userId: string;
  idempotencyKey: string | null;
  expectation: Expectation;
}

/** What some requests need to know, all from one instant. */
export interface ClaimSnapshot {
  now: number;
  coupons: ReadonlyMap<string, Coupon>;
  /** By `holderOf`: the slot of each claim held, up to the coupon's limit. */
  slots: ReadonlyMap<string, readonly (number | null)[]>;
  /** By `retryOf`: the claim that an idempotency key has already made. */
  earlier: ReadonlyMap<string, Claim>;
}

export interface Grant {
  claim: Claim;
  request: ClaimRequest;
  slot: number | null;
  couponVersion: number;
}

interface ClaimDecision {
  /** One for each request, in order. They stand only if their coupon's grants are written. */
  results: ClaimResult[];
  grants: Grant[];
}

/** The terms that a shopper saw and that a claim freezes. */
const OFFER = ["discount", "redeemBy", "claimLifetimeSeconds"];
const NO_ORDERS: readonly string[] = [];

export function holderOf({ couponId, userId }: { couponId: string; userId: string }): string {
  return `${couponId}\n${userId}`;
}

export function retryOf(holder: string, idempotencyKey: string): string {
  return `${holder}\n${idempotencyKey}`;
}

/** Answers the requests as if they came one after another. Every way to claim goes through here. */
export function decideClaims(snapshot: ClaimSnapshot, requests: ClaimRequest[]): ClaimDecision {
  const coupons = new Map(snapshot.coupons);
  const earlier = new Map(snapshot.earlier);
  const allowances = new Map<string, Allowance>();
  const grants: Grant[] = [];
  const newId = idMaker("clm", snapshot.now);

  const results = requests.map((request): ClaimResult => {
    const holder = holderOf(request);
    const retry = request.idempotencyKey && retryOf(holder, request.idempotencyKey);
    const first = retry && earlier.get(retry);
    if (first) return { kind: "claim", claim: first, replayed: true };

    const coupon = coupons.get(request.couponId);
    if (!coupon || !canReach(request.caller, coupon)) return notFound("couponId", "coupon");

    const allowance = allowances.get(holder) ?? allowanceOf(snapshot.slots.get(holder));
    allowances.set(holder, allowance);
    const code = obstacle(coupon, allowance.held);
    if (code) return couponConflict(code, coupon, request.expectation);
    const stale = checkCouponVersion(coupon, request.expectation, OFFER);
    if (stale) return stale;

    const after = afterOneClaim(coupon);
    const slot = coupon.perUserLimit === null ? null : takeSlot(allowance);
    const granted = grant(newId(), request, after, slot);
    grants.push(granted);
    coupons.set(coupon.id, after);
    if (retry) earlier.set(retry, granted.claim);
    return { kind: "claim", claim: granted.claim, replayed: false };
  });
  return { results, grants };
}

function obstacle(coupon: Coupon, held: number): ConflictCode | null {
  const status = couponStatus(coupon);
  if (status === "SCHEDULED") return "NOT_STARTED";
  if (status !== "ACTIVE") return status;
  return held >= (coupon.perUserLimit ?? Infinity) ? "USER_LIMIT_REACHED" : null;
}

function afterOneClaim(coupon: Coupon): Coupon {
  const { stock, version, asOf } = coupon;
  return { ...coupon, stock: stock - 1, version: version + 1, updatedAt: asOf };
}

function grant(id: string, request: ClaimRequest, coupon: Coupon, slot: number | null): Grant {
  const { asOf: now, redeemBy, claimLifetimeSeconds } = coupon;
  const expiry = Math.min(redeemBy ?? Infinity, now + (claimLifetimeSeconds ?? Infinity) * 1000);
  const claim: Claim = {
    id,
    version: 1,
    couponId: coupon.id,
    userId: request.userId,
    code: newClaimCode(),
    discount: coupon.discount,
    claimedAt: now,
    expiresAt: expiry === Infinity ? null : expiry,
    state: "AVAILABLE",
    reservation: null,
    redemption: null,
    releasedOrders: NO_ORDERS,
    reversedOrders: NO_ORDERS,
    asOf: now,
    coupon,
  };
  return { claim, request, slot, couponVersion: coupon.version };
}
