import type { ErrorCode } from "../api/operations.generated.ts";

/** Why a code does not work, and what support can do about it. */
const REASONS: Partial<Record<ErrorCode, string>> = {
  NOT_FOUND: "It is not this user's code: it belongs to someone else's claim.",
  SOLD_OUT: "The coupon is sold out. Raising its quantity would let more people have it.",
  USER_LIMIT_REACHED: "This user has already had it as often as the coupon allows.",
  PERIOD_LIMIT_REACHED: "The coupon's limit for this period is used up.",
  BUDGET_EXHAUSTED: "The coupon's budget has too little left.",
  OUT_OF_CODES: "The coupon hands out codes, and has none left. Add more under Codes.",
  CODE_USED: "It is a single-use code, and someone has already used it.",
  CODE_REVOKED: "This single-use code was revoked.",
  NOT_STARTED: "The coupon has not started yet.",
  ENDED: "The coupon has ended.",
  PAUSED: "The coupon is paused. It will work again once it is resumed.",
  ARCHIVED: "The coupon is archived, so nobody new can get it.",
  ALREADY_RESERVED: "Another order is holding the claim. It is free again if that one is not paid.",
  ALREADY_REDEEMED: "The claim has already been used on an order.",
  CLAIM_EXPIRED: "The claim has expired.",
  CLAIM_CANCELLED: "The claim was given back, revoked, or voided by a refund.",
  CURRENCY_MISMATCH: "The coupon does not cover the order's currency.",
  BELOW_MIN_SUBTOTAL: "The order is below the coupon's minimum.",
  NO_ELIGIBLE_ITEMS: "The coupon is only for some items, and the order has none of them.",
};

export function explainReason(reason: ErrorCode, otherwise: string | null = null): string {
  return REASONS[reason] ?? otherwise ?? reason;
}
