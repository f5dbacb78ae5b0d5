import type { Claim, ClaimState } from "../domain/claim.ts";
import type { Coupon, CouponState, Visibility } from "../domain/coupon.ts";
import type { Discount } from "../domain/discount.ts";

// Rows as PostgreSQL spells them in JSON.

export interface CouponRow {
  id: string;
  version: number;
  name: string;
  description: string | null;
  code: string | null;
  code_key: string | null;
  visibility: Visibility;
  state: CouponState;
  quantity: number;
  stock: number;
  per_user_limit: number | null;
  discount: Discount;
  starts_at: string | null;
  ends_at: string | null;
  redeem_by: string | null;
  claim_lifetime_seconds: number | null;
  metadata: unknown;
  field_versions: Record<string, number>;
  input_digest: string | null;
  created_at: string;
  updated_at: string;
}

/** A CHECK constraint ties the order's columns to the state, so they are read only under it. */
export interface ClaimRow {
  id: string;
  version: number;
  coupon_id: string;
  user_id: string;
  code: string;
  discount: Discount;
  claimed_at: string;
  expires_at: string | null;
  state: ClaimState;
  order_id: string;
  reserved_until: string;
  subtotal: number;
  amount_off: number;
  currency: string;
  redeemed_at: string;
  released_orders: string[];
  reversed_orders: string[];
}

const instant = (text: string | null): number | null => (text === null ? null : Date.parse(text));

export function toCoupon(row: CouponRow, asOf: number): Coupon {
  return {
    id: row.id,
    version: row.version,
    name: row.name,
    description: row.description,
    code: row.code,
    visibility: row.visibility,
    state: row.state,
    quantity: row.quantity,
    stock: row.stock,
    perUserLimit: row.per_user_limit,
    discount: row.discount,
    startsAt: instant(row.starts_at),
    endsAt: instant(row.ends_at),
    redeemBy: instant(row.redeem_by),
    claimLifetimeSeconds: row.claim_lifetime_seconds,
    metadata: row.metadata,
    fieldVersions: row.field_versions,
    createdAt: Date.parse(row.created_at),
    updatedAt: Date.parse(row.updated_at),
    asOf,
  };
}

export function toCouponMap(rows: CouponRow[], asOf: number): Map<string, Coupon> {
  return new Map(rows.map((row) => [row.id, toCoupon(row, asOf)]));
}

export function toClaim(row: ClaimRow, asOf: number): Claim {
  const { state, order_id: orderId, subtotal, amount_off: amountOff, currency } = row;
  return {
    id: row.id,
    version: row.version,
    couponId: row.coupon_id,
    userId: row.user_id,
    code: row.code,
    discount: row.discount,
    claimedAt: Date.parse(row.claimed_at),
    expiresAt: instant(row.expires_at),
    state,
    reservation:
      state === "RESERVED" ? { orderId, expiresAt: Date.parse(row.reserved_until) } : null,
    redemption:
      state === "REDEEMED"
        ? { orderId, subtotal, amountOff, currency, redeemedAt: Date.parse(row.redeemed_at) }
        : null,
    releasedOrders: row.released_orders,
    reversedOrders: row.reversed_orders,
    asOf,
  };
}
