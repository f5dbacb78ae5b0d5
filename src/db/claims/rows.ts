import { orderOf, type Claim, type ClaimState, type Reservation } from "../../domain/claim.ts";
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
  belongs_to_order: boolean;
  may_share_order: boolean;
  promo_code: string | null;
  pool_code: string | null;
  order_id: string;
  hold_terms: Reservation["terms"];
  first_subtotal: number | null;
  reserved_until: string;
  subtotal: number;
  shipping: number | null;
  eligible: number | null;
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
    belongsToOrder: row.belongs_to_order,
    mayShareOrder: row.may_share_order,
    promoCode: row.promo_code,
    poolCode: row.pool_code,
    reservation:
      state === "RESERVED"
        ? { orderId, expiresAt: Date.parse(row.reserved_until), terms: row.hold_terms }
        : null,
    redemption:
      state === "REDEEMED"
        ? {
            orderId,
            subtotal,
            shipping: row.shipping ?? 0,
            eligible: row.eligible,
            amountOff,
            currency,
            redeemedAt: Date.parse(row.redeemed_at),
            firstSubtotal: row.first_subtotal,
          }
        : null,
    releasedOrders: row.released_orders,
    reversedOrders: row.reversed_orders,
    asOf,
  };
}

/** The columns that can change after a claim is issued. */
const CHANGING = {
  version: "int",
  state: "text",
  expires_at: "timestamptz",
  may_share_order: "boolean",
  promo_code: "text",
  order_id: "text",
  reserved_until: "timestamptz",
  hold_terms: "jsonb",
  subtotal: "bigint",
  first_subtotal: "bigint",
  shipping: "bigint",
  eligible: "bigint",
  amount_off: "bigint",
  currency: "text",
  redeemed_at: "timestamptz",
  released_orders: "text[]",
  reversed_orders: "text[]",
};

export const CHANGING_COLUMNS = Prisma.raw(Object.keys(CHANGING).join(", "));
export const CHANGING_TYPES = Prisma.raw(
  Object.entries(CHANGING)
    .map((column) => column.join(" "))
    .join(", "),
);

export function toChangedColumns(claim: Claim): Record<keyof typeof CHANGING, unknown> {
  const { reservation, redemption } = claim;
  return {
    version: claim.version,
    state: claim.state,
    expires_at: isoTime(claim.expiresAt),
    may_share_order: claim.mayShareOrder,
    promo_code: claim.promoCode ?? undefined,
    order_id: orderOf(claim),
    reserved_until: reservation ? isoTime(reservation.expiresAt) : undefined,
    hold_terms: reservation?.terms,
    subtotal: redemption?.subtotal,
    first_subtotal: redemption?.firstSubtotal,
    shipping: redemption?.shipping || undefined,
    eligible: redemption?.eligible ?? undefined,
    amount_off: redemption?.amountOff,
    currency: redemption?.currency,
    redeemed_at: redemption ? isoTime(redemption.redeemedAt) : undefined,
    released_orders: claim.releasedOrders,
    reversed_orders: claim.reversedOrders,
  };
}
