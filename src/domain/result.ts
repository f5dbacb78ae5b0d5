import type { Claim } from "./claim.ts";
import type { Coupon } from "./coupon.ts";
import { Contention } from "./fault.ts";
import type { StoredKey } from "./key.ts";

const CONFLICT_MESSAGES = {
  VERSION_CONFLICT: "It has changed since the expected version.",
  SOLD_OUT: "The coupon is sold out.",
  USER_LIMIT_REACHED: "The user already holds as many claims as this coupon allows.",
  PERIOD_LIMIT_REACHED: "As many claims have been made in this period as the coupon allows.",
  BUDGET_EXHAUSTED: "The coupon's budget has too little left.",
  OUT_OF_CODES: "The coupon has no code left to hand out.",
  CODE_USED: "This code has already been used.",
  CODE_REVOKED: "This code has been withdrawn.",
  NOT_STARTED: "The coupon cannot be claimed yet.",
  ENDED: "The coupon has ended.",
  PAUSED: "The coupon is paused.",
  ARCHIVED: "The coupon is archived.",
  QUANTITY_BELOW_ISSUED: "The quantity cannot be less than the number already issued.",
  CODE_TAKEN:
    "Another coupon, a pool or a claim has this code. Codes that differ only in case are the same.",
  CONTENDED: "Other writers kept it busy for too long, and nothing was written. Try again.",
  VERSION_LIMIT_REACHED:
    "The coupon has changed so often that its version is about to overflow. Create a new coupon.",
  ROLLED_BACK: "Another item of this atomic call was refused, so this one was not written.",
  ALREADY_RESERVED: "An order holds this claim.",
  ALREADY_REDEEMED: "The claim has been redeemed.",
  NOT_REDEEMED: "This order has not redeemed the claim.",
  ORDER_REVERSED: "This order's redemption was reversed, so it cannot use the claim again.",
  ORDER_HAS_COUPON: "The order already holds or has spent another claim.",
  CLAIM_EXPIRED: "The claim has expired.",
  CLAIM_CANCELLED: "The claim is cancelled.",
  CURRENCY_MISMATCH: "The discount cannot be used in the order's currency.",
  BELOW_MIN_SUBTOTAL: "The order's subtotal is below the discount's minimum.",
  NO_ELIGIBLE_ITEMS: "The order has no line that the discount applies to.",
};

export type ConflictCode = keyof typeof CONFLICT_MESSAGES;
type InvalidCode = "INVALID_INPUT" | "NOT_FOUND" | "VERSION_REQUIRED" | "IDEMPOTENCY_KEY_REUSED";

/** The request is sound, and the current state refuses it. */
export interface Conflict {
  kind: "conflict";
  code: ConflictCode;
  message: string;
  current: Coupon | Claim | null;
  changedFields: string[];
  /** When a period limit opens again. */
  retryAt?: number;
  /** Never shown. The request has to be sent again, this time queued on the coupon with this id. */
  needsCoupon?: string;
}

/** The request itself is wrong. */
export interface Invalid {
  kind: "invalid";
  code: InvalidCode;
  message: string;
  problems: Problem[];
}

export interface Problem {
  path: string[];
  message: string;
}

export interface CouponSuccess {
  kind: "coupon";
  coupon: Coupon;
}

export interface ClaimSuccess {
  kind: "claim";
  claim: Claim;
  replayed: boolean;
}

export interface ChangeSuccess {
  kind: "change";
  changed: number;
  hasMore: boolean;
}

export interface CodesSuccess {
  kind: "codes";
  batchId: string;
  added: number;
  existing: number;
  taken: string[];
}

export interface KeySuccess {
  kind: "key";
  key: StoredKey;
  secret: string | null;
}

export type Refusal = Conflict | Invalid;
export type CouponResult = CouponSuccess | Refusal;
export type ClaimResult = ClaimSuccess | Refusal;
export type ChangeResult = ChangeSuccess | Refusal;
export type CodesResult = CodesSuccess | Refusal;
export type KeyResult = KeySuccess | Refusal;
export type Result = CouponResult | ClaimResult | ChangeResult | CodesResult | KeyResult;

export function conflict(
  code: ConflictCode,
  current: Coupon | Claim | null = null,
  changedFields: string[] = [],
): Conflict {
  return { kind: "conflict", code, message: CONFLICT_MESSAGES[code], current, changedFields };
}

/** For `catch`: a wait that ran out is an ordinary refusal, and anything else is still an error. */
export function asContended(error: unknown): Conflict {
  if (error instanceof Contention) return conflict("CONTENDED");
  throw error;
}

export function invalid(code: InvalidCode, problems: Problem[]): Invalid {
  const message = problems.map(({ path, message }) => `${path.join(".")} ${message}.`).join(" ");
  return { kind: "invalid", code, message, problems };
}

export function notFound(argument: string, noun: "coupon" | "claim" | "batch" | "key"): Invalid {
  return invalid("NOT_FOUND", [{ path: [argument], message: `names no ${noun}` }]);
}

export const UNKNOWN_CODE = invalid("NOT_FOUND", [
  {
    path: ["code"],
    message: "is not a promo code, a pool code or the code of one of this user's claims",
  },
]);

/** The coupon has lost the promo code since the request looked it up. */
export const STALE_CODE = conflict("CONTENDED");

export function isRefusal(value: object): value is Refusal {
  return "kind" in value && (value.kind === "conflict" || value.kind === "invalid");
}

const CURABLE = new Set(["VERSION_CONFLICT", "CONTENDED", "ROLLED_BACK"]);

export function isRetryable({ code }: Refusal): boolean {
  return CURABLE.has(code);
}

/** What an item of an atomic call is told when the call is not written. */
export function rolledBack(result: Result, stored: Coupon | undefined): Refusal {
  if (result.kind === "invalid") return result;
  if (result.kind !== "conflict") return conflict("ROLLED_BACK", stored);
  if (result.current?.version === stored?.version) return result;
  // The state that refused the item included earlier items' changes, which will now never exist.
  const message = `This call's earlier items, which were not written, would have led to this: ${result.message}`;
  return { ...result, message, current: stored ?? null };
}
