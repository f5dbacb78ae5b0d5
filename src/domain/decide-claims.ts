import { canReach, type KnownCaller } from "./caller.ts";
import type { Claim } from "./claim.ts";
import { newClaimCode } from "./code.ts";
import { couponStatus, type Coupon } from "./coupon.ts";
import { newId } from "./id.ts";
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

export interface ClaimDecision {
  /** One for each request, in order. They stand only if their coupon's grants are written. */
  results: ClaimResult[];
  grants: Grant[];
}

/** The terms that a shopper saw and that a claim freezes. */
const OFFER = ["discount", "redeemBy", "claimLifetimeSeconds"];
const NO_ORDERS: readonly string[] = [];

// These two are spelled as the unique indexes on claims spell them.
function holderOf({ couponId, userId }: ClaimRequest): string {
  return `${couponId}\n${userId}`;
}

function retryOf(request: ClaimRequest): string | null {
  return request.idempotencyKey === null ? null : `${holderOf(request)}\n${request.idempotencyKey}`;
}

/** Answers the requests as if they came one after another. Every way to claim goes through here. */
export function decideClaims(snapshot: ClaimSnapshot, requests: ClaimRequest[]): ClaimDecision {
  const coupons = new Map(snapshot.coupons);
  const slots = new Map(snapshot.slots);
  const earlier = new Map(snapshot.earlier);
  const grants: Grant[] = [];

  const results = requests.map((request): ClaimResult => {
    const retry = retryOf(request);
    const first = retry && earlier.get(retry);
    if (first) return { kind: "claim", claim: first, replayed: true };

    const coupon = coupons.get(request.couponId);
    if (!coupon || !canReach(request.caller, coupon)) return notFound("couponId", "coupon");

    const holder = holderOf(request);
    const held = slots.get(holder) ?? [];
    const code = obstacle(coupon, held.length);
    if (code) return couponConflict(code, coupon, request.expectation);
    const stale = checkCouponVersion(coupon, request.expectation, OFFER);
    if (stale) return stale;

    const after = afterOneClaim(coupon);
    const slot = coupon.perUserLimit === null ? null : lowestFreeSlot(held);
    const granted = grant(request, after, slot);
    grants.push(granted);
    coupons.set(coupon.id, after);
    if (slot !== null) slots.set(holder, [...held, slot]);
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

function lowestFreeSlot(held: readonly (number | null)[]): number {
  const taken = new Set(held);
  let slot = 1;
  while (taken.has(slot)) slot += 1;
  return slot;
}

function grant(request: ClaimRequest, coupon: Coupon, slot: number | null): Grant {
  const { asOf: now, redeemBy, claimLifetimeSeconds } = coupon;
  const expiry = Math.min(redeemBy ?? Infinity, now + (claimLifetimeSeconds ?? Infinity) * 1000);
  const claim: Claim = {
    id: newId("clm", now),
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
