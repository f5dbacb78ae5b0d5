// Conditions on claims that several statements share. Each is worded so that one index fits it, since
// a plan that is made on an empty table cannot tell a good index from a bad one.
import type { ClaimStatus } from "../../domain/claim.ts";
import { Prisma } from "../generated/client.ts";

const { sql } = Prisma;

export const UNSPENT = sql`state IN ('AVAILABLE', 'RESERVED')`;
const IN_WALLET = sql`${UNSPENT} AND (reserved_until > now()) IS NOT TRUE AND NOT belongs_to_order`;

/** A claim that belongs to an order whose hold has run out. */
export const LAPSED = sql`state = 'RESERVED' AND belongs_to_order AND reserved_until <= now()`;

/** `claimStatus` again, in the terms of the partial indexes. A test holds them equal. */
export const HAS_STATUS: Record<ClaimStatus, Prisma.Sql> = {
  AVAILABLE: sql`${IN_WALLET} AND (expires_at <= now()) IS NOT TRUE`,
  EXPIRED: sql`${IN_WALLET} AND expires_at <= now()`,
  RESERVED: sql`state = 'RESERVED' AND reserved_until > now()`,
  REDEEMED: sql`state = 'REDEEMED'`,
  CANCELLED: sql`(state IN ('RETURNED', 'VOIDED') OR ${LAPSED})`,
};

/** One user's claims on one coupon, for an outer row with a "couponId" and a "userId". */
export const OF_HOLDER = {
  /** All of them, through claims_idempotency_key. */
  byKey: sql`user_id || E'\n' || coupon_id = "userId" || E'\n' || "couponId"`,
  /** With a condition on the state, through claims_slot_key or claims_returned_slot_idx. */
  bySlot: sql`coupon_id || E'\n' || user_id = "couponId" || E'\n' || "userId"`,
  /** All but the first slot, through claims_unspent_idx: in the order of `belongs_to_order` and EXPIRY. */
  unspent: sql`user_id || E'\r' || coupon_id = "userId" || E'\r' || "couponId" AND ${UNSPENT}
    AND slot IS DISTINCT FROM 1`,
};

export const EXPIRY = sql`coalesce(expires_at, 'infinity')`;

/** True if the outer row's user has ever claimed its coupon, and otherwise null. */
export const HAS_CLAIMED = sql`(
  SELECT true FROM claims WHERE ${OF_HOLDER.byKey} ORDER BY idempotency_key LIMIT 1)`;

/** The claims that are stored with the order, and those whose use by it was reversed. */
export function claimsOfOrder(orderId: Prisma.Sql): Prisma.Sql {
  // OFFSET 0 keeps this a look-up for each order, and the range and sort admit only the primary key.
  return sql`
    (SELECT * FROM claims WHERE order_id = ${orderId} OFFSET 0)
    UNION ALL
    SELECT claim.* FROM reversals, LATERAL (
      SELECT * FROM claims WHERE id >= claim_id ORDER BY id LIMIT 1) claim
    WHERE reversals.order_id = ${orderId} AND claim.id = claim_id`;
}

/** By currency, what a coupon's holds set aside that end after one instant and no later than another. */
export function heldBetween(
  couponId: Prisma.Sql,
  after: Prisma.Sql,
  through: Prisma.Sql,
): Prisma.Sql {
  // The order admits only claims_lapse_idx, or for a wallet's claims claims_wallet_hold_idx.
  const holds = (kind: Prisma.Sql): Prisma.Sql => sql`(
    SELECT hold_terms FROM claims
    WHERE coupon_id = ${couponId} AND state = 'RESERVED' AND ${kind}
      AND reserved_until > ${after} AND reserved_until <= ${through} ORDER BY reserved_until)`;
  return sql`
    SELECT hold_terms ->> 'currency' AS currency, sum((hold_terms -> 'amountOff')::bigint) AS held
    FROM (${holds(sql`belongs_to_order`)} UNION ALL ${holds(sql`NOT belongs_to_order`)}) hold
    WHERE hold_terms ? 'amountOff' GROUP BY 1`;
}
