import type { Coupon } from "./coupon.ts";
import type { Discount } from "./discount.ts";
import type { ConflictCode } from "./result.ts";

export type ClaimState = "AVAILABLE" | "RESERVED" | "REDEEMED" | "RETURNED" | "VOIDED";
export const CLAIM_STATUSES = [
  "AVAILABLE",
  "RESERVED",
  "REDEEMED",
  "CANCELLED",
  "EXPIRED",
] as const;
export type ClaimStatus = (typeof CLAIM_STATUSES)[number];

export interface Reservation {
  orderId: string;
  expiresAt: number;
  /** What the hold was asked for with, which tells a retry from an update. 0.1.0 stored none. */
  terms: (Sale & { ttlSeconds: number }) | null;
}

/** An order's amounts, and what the discount takes off them. */
export interface Sale {
  subtotal: number;
  currency: string;
  shipping: number;
  amountOff: number;
}

export interface Redemption extends Sale {
  orderId: string;
  /** What a discount with tags was taken from. The order's lines are not stored. */
  eligible: number | null;
  redeemedAt: number;
  /** Once it has been adjusted: the subtotal that it was redeemed for, which a late retry repeats. */
  firstSubtotal: number | null;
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
  /** It was issued for one order, by code, and goes back to stock when that order lets go of it. */
  belongsToOrder: boolean;
  /** Its order took it before the rule of one claim for each order. */
  mayShareOrder: boolean;
  /** The promo code, normalised, with which an order last took it. */
  promoCode: string | null;
  /** The pool code that it was made with, or that was handed out with it. */
  poolCode: string | null;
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
  // Its hold has lapsed, and its unit is about to be collected.
  if (claim.belongsToOrder && claim.state === "RESERVED") return "CANCELLED";
  return claim.asOf >= (claim.expiresAt ?? Infinity) ? "EXPIRED" : "AVAILABLE";
}

/** Why a claim with each status cannot go to a new order. */
export const STATUS_OBSTACLES: Record<ClaimStatus, ConflictCode | null> = {
  AVAILABLE: null,
  RESERVED: "ALREADY_RESERVED",
  REDEEMED: "ALREADY_REDEEMED",
  CANCELLED: "CLAIM_CANCELLED",
  EXPIRED: "CLAIM_EXPIRED",
};

/** Available, held or expired. */
export function isUnspent(claim: Claim): boolean {
  return claim.state !== "REDEEMED" && claimStatus(claim) !== "CANCELLED";
}

/** The order that is stored with the claim, even if its hold has lapsed. */
export function orderOf({ reservation, redemption }: Claim): string | undefined {
  return (reservation ?? redemption)?.orderId;
}

/** The order that holds or has spent the claim. */
export function liveOrderOf(claim: Claim): string | undefined {
  return (liveReservation(claim) ?? claim.redemption)?.orderId;
}

export function countsAsIssued({ state }: Claim): boolean {
  return state !== "RETURNED";
}
