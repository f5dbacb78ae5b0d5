import type { Claim, ClaimState } from "../../domain/claim.ts";
import type { Discount } from "../../domain/discount.ts";
import { isoTime } from "../../domain/time.ts";
import { Prisma } from "../generated/client.ts";

/**
 * A row as PostgreSQL spells it in JSON. A CHECK constraint ties the order's columns to the state,
 * so they are read only under it.
 */
export interface ClaimRow {
  id: string;
  version: number;
  coupon_id: string;
  user_id: string;
  code: string;
  idempotency_key: string | null;
  slot: number | null;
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

export function toClaim(row: ClaimRow, asOf: number): Claim {
  const { state, order_id: orderId, subtotal, amount_off: amountOff, currency } = row;
  return {
    id: row.id,
    version: row.version,
    couponId: row.coupon_id,
    userId: row.user_id,
    code: row.code,
    idempotencyKey: row.idempotency_key,
    slot: row.slot,
    discount: row.discount,
    claimedAt: Date.parse(row.claimed_at),
    expiresAt: row.expires_at === null ? null : Date.parse(row.expires_at),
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

/** The columns of `toChangedColumns`. The others never change once the claim is issued. */
export const CHANGING_COLUMNS = Prisma.raw(`version, state, order_id, reserved_until, subtotal,
  amount_off, currency, redeemed_at, released_orders, reversed_orders`);

/** A column that is left out is null. */
export function toChangedColumns(claim: Claim): Record<string, unknown> {
  const { reservation, redemption } = claim;
  return {
    version: claim.version,
    state: claim.state,
    order_id: (reservation ?? redemption)?.orderId,
    reserved_until: reservation && isoTime(reservation.expiresAt),
    subtotal: redemption?.subtotal,
    amount_off: redemption?.amountOff,
    currency: redemption?.currency,
    redeemed_at: redemption && isoTime(redemption.redeemedAt),
    released_orders: claim.releasedOrders,
    reversed_orders: claim.reversedOrders,
  };
}
