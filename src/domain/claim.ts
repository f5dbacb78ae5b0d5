import type { Coupon } from "./coupon.ts";
import type { Discount, Purchase } from "./discount.ts";

export type ClaimState = "AVAILABLE" | "RESERVED" | "REDEEMED" | "RETURNED" | "VOIDED";
export type ClaimStatus = "AVAILABLE" | "RESERVED" | "REDEEMED" | "CANCELLED" | "EXPIRED";

export interface Reservation {
  orderId: string;
  expiresAt: number;
}

export interface Redemption extends Purchase {
  orderId: string;
  amountOff: number;
  redeemedAt: number;
}

export interface Claim {
  id: string;
  version: number;
  couponId: string;
  userId: string;
  code: string;
  idempotencyKey: string | null;
  /** Which unit of the user's allowance it takes; null if the coupon had no limit. */
  slot: number | null;
  discount: Discount;
  claimedAt: number;
  expiresAt: number | null;
  state: ClaimState;
  /** Stays stored after it lapses; see `liveReservation`. */
  reservation: Reservation | null;
  redemption: Redemption | null;
  /** Orders whose late repeats must be recognised. */
  releasedOrders: readonly string[];
  reversedOrders: readonly string[];
  /** The database's time when this was read. */
  asOf: number;
  /** On a claim just made: its coupon as this claim left it. */
  coupon?: Coupon;
}

export function liveReservation({ reservation, asOf }: Claim): Reservation | null {
  return reservation && asOf < reservation.expiresAt ? reservation : null;
}

export function claimStatus(claim: Claim): ClaimStatus {
  if (claim.state === "RETURNED" || claim.state === "VOIDED") return "CANCELLED";
  if (claim.state === "REDEEMED") return "REDEEMED";
  if (liveReservation(claim)) return "RESERVED";
  return claim.asOf >= (claim.expiresAt ?? Infinity) ? "EXPIRED" : "AVAILABLE";
}
