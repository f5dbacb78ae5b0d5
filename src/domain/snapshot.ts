import type { Allowance } from "./allowance.ts";
import { orderOf, type Claim } from "./claim.ts";
import type { Coupon } from "./coupon.ts";
import type { UserCounts } from "./period-limit.ts";
import type { PoolCode } from "./pool.ts";

/** What a batch of requests needs to know, all from one instant. */
export interface Snapshot {
  now: number;
  coupons: ReadonlyMap<string, Coupon>;
  /** Whether any user has claimed the coupon that they ask for before. */
  hasRepeatClaimants: boolean;
  /** Those that the requests name, and those of their users and orders that can affect an answer. */
  claims: ReadonlyMap<string, Claim>;
  /** By `holderOf`, for those who have claimed the coupon before. */
  allowances: ReadonlyMap<string, Allowance>;
  /** By `holderOf`. */
  userCounts: ReadonlyMap<string, UserCounts>;
  /** By key: those that were typed, and those of the claims. */
  poolCodes: ReadonlyMap<string, PoolCode>;
  /** By coupon, the next unused codes to hand out, in order. */
  nextCodes: ReadonlyMap<string, PoolCode[]>;
}

/** A snapshot that was predicted and not read stands if its `now` is at most this far in the past. */
export const CLOCK_TOLERANCE_MS = 100;

export interface Holder {
  couponId: string;
  userId: string;
}

let latest = { couponId: "", userId: "", text: "\n" };

/** Ids hold no line feed, so no two pairs give the same text. */
export function holderOf({ couponId, userId }: Holder): string {
  // One claim asks five times. Given the same string, V8 hashes it once.
  if (userId !== latest.userId || couponId !== latest.couponId) {
    latest = { couponId, userId, text: `${couponId}\n${userId}` };
  }
  return latest.text;
}

export function retryOf(holder: Holder, idempotencyKey: string): string {
  return `${holderOf(holder)}\n${idempotencyKey}`;
}

/** Finds the ids of claims by what requests know of them. */
export class ClaimIndex {
  readonly byHolder = new Map<string, Set<string>>();
  /** Under each order that has the claim, or whose use of it was reversed. */
  readonly byOrder = new Map<string, Set<string>>();
  /** By `retryOf`. */
  readonly byRetry = new Map<string, Set<string>>();
  /** Of the snapshot's claims only. */
  readonly byCoupon = new Map<string, Set<string>>();

  constructor(claims: Iterable<Claim> = []) {
    for (const claim of claims) {
      this.add(claim);
      file(this.byCoupon, claim.couponId, claim.id);
    }
  }

  add(claim: Claim): void {
    const orderId = orderOf(claim);
    file(this.byHolder, holderOf(claim), claim.id);
    if (claim.idempotencyKey) file(this.byRetry, retryOf(claim, claim.idempotencyKey), claim.id);
    if (orderId !== undefined) file(this.byOrder, orderId, claim.id);
    for (const reversed of claim.reversedOrders) file(this.byOrder, reversed, claim.id);
  }
}

function file(index: Map<string, Set<string>>, key: string, id: string): void {
  if (!index.get(key)?.add(id)) index.set(key, new Set<string>().add(id));
}
