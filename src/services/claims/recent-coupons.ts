// In a rush, a batch's snapshot is nearly always what the last batch left behind, with users who are
// new. Predicting it saves the read. The write checks the prediction, so an entry is only a hint.
import type { Changes } from "../../domain/changes.ts";
import { copyCoupon, hasCounters, obstacleToClaim, type Coupon } from "../../domain/coupon.ts";
import type { ClaimRequest } from "../../domain/decide-claims.ts";
import type { CodeRequest } from "../../domain/decide-code.ts";
import type { IssueRequest } from "../../domain/decide-issue.ts";
import { CLOCK_TOLERANCE_MS, type Snapshot } from "../../domain/snapshot.ts";

/** Then all are read again. It bounds the clocks' drift, and how long a change by hand goes unseen. */
const LIFETIME_MS = 5_000;
const MOST_COUPONS = 2_000;
const NONE = new Map<string, never>();

export class RecentCoupons {
  readonly #coupons = new Map<string, Coupon>();
  #expiresAt = 0;
  /** The database's clock less `performance.now()`. Every reading arrives late, so the highest is best. */
  #clockOffset = -Infinity;

  /** What a read would give, if the users and orders are new and nobody else has written since. */
  predict(requests: readonly ClaimRequest[]): Snapshot | undefined {
    this.#expire();
    const now = Math.floor(performance.now() + this.#clockOffset);
    const coupons = new Map<string, Coupon>();
    for (const request of requests) {
      if (!asksForNewClaim(request)) return undefined;
      if (coupons.has(request.couponId)) continue;
      const known = this.#coupons.get(request.couponId);
      if (!known) return undefined;
      // It has to be open at any time that the write would accept.
      const coupon = copyCoupon(known);
      coupon.asOf = now + CLOCK_TOLERANCE_MS;
      if (obstacleToClaim(coupon)) return undefined;
      coupon.asOf = now;
      coupons.set(coupon.id, coupon);
    }
    return {
      now,
      coupons,
      hasRepeatClaimants: false,
      claims: NONE,
      allowances: NONE,
      userCounts: NONE,
      poolCodes: NONE,
      nextCodes: NONE,
    };
  }

  /** Takes the coupons as a batch will leave them, so that the next need not wait for its commit. */
  remember({ moves, now }: Changes): void {
    this.observeClock(now);
    for (const [id, { before, states }] of moves) {
      const hasRoom = this.#coupons.size < MOST_COUPONS || this.#coupons.has(id);
      if (hasRoom && !hasCounters(before)) this.#coupons.set(id, states.at(-1) as Coupon);
      else this.#coupons.delete(id);
    }
  }

  has(couponId: string): boolean {
    return this.#coupons.has(couponId);
  }

  observeClock(databaseTime: number): void {
    this.#clockOffset = Math.max(this.#clockOffset, databaseTime - performance.now());
  }

  forget(couponIds: Iterable<string>): void {
    for (const id of couponIds) this.#coupons.delete(id);
  }

  #expire(): void {
    if (performance.now() < this.#expiresAt) return;
    this.#coupons.clear();
    this.#expiresAt = performance.now() + LIFETIME_MS;
    this.#clockOffset = -Infinity;
  }
}

function asksForNewClaim(request: ClaimRequest): request is IssueRequest | CodeRequest {
  if (request.kind === "issue") return !request.poolKey;
  return request.kind === "code" && "promoKey" in request.named;
}
