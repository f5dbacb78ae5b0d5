import {
  holderOf,
  retryOf,
  type ClaimRequest,
  type ClaimSnapshot,
} from "../../domain/decide-claims.ts";
import { textArray, type Session } from "../database.ts";
import { Prisma } from "../generated/client.ts";
import { toClaim, toCouponMap, type ClaimRow, type CouponRow } from "../rows.ts";

interface SnapshotRow {
  coupons: CouponRow[] | null;
  holdings: { couponId: string; userId: string; slots: (number | null)[] }[] | null;
  earlier: (ClaimRow & { idempotency_key: string })[] | null;
}

/**
 * One statement, so one instant. Every claim and cancellation raises its coupon's version, so a
 * write guarded on that version knows that the users' holdings are still as read here.
 */
export async function readClaimSnapshot(
  db: Session,
  requests: ClaimRequest[],
): Promise<ClaimSnapshot> {
  const couponIds = requests.map((request) => request.couponId);
  const userIds = textArray(requests.map((request) => request.userId));
  const keys = textArray(requests.map((request) => request.idempotencyKey));

  // In a rush most users are new to the coupon, and one probe of an index settles that. Each
  // sub-select asks for its index's order or its whole key, so no statistics can make it a scan.
  const { rows, now } = await db.query<SnapshotRow>(Prisma.sql`
    WITH returner AS MATERIALIZED (
      SELECT * FROM unnest(${textArray(couponIds)}, ${userIds}, ${keys}) AS asked(coupon, who, key)
      WHERE (SELECT true FROM claims WHERE user_id || E'\n' || coupon_id = who || E'\n' || coupon
             ORDER BY idempotency_key LIMIT 1)
    )
    SELECT
      (SELECT json_agg(coupons) FROM coupons
       WHERE id = ANY(${textArray(new Set(couponIds))})) AS coupons,
      (SELECT json_agg(holding) FROM (
         SELECT coupon AS "couponId", who AS "userId", ARRAY(
           SELECT slot FROM claims
           WHERE coupon_id || E'\n' || user_id = coupon || E'\n' || who AND state <> 'RETURNED'
           ORDER BY slot LIMIT (SELECT coalesce(per_user_limit, 0) FROM coupons WHERE id = coupon)
         ) AS slots
         FROM (SELECT DISTINCT coupon, who FROM returner) holder
       ) holding) AS holdings,
      (SELECT json_agg(claim) FROM returner, LATERAL (
         SELECT * FROM claims
         WHERE user_id || E'\n' || coupon_id = who || E'\n' || coupon AND idempotency_key = key
         OFFSET 0
       ) claim) AS earlier`);

  const [{ coupons, holdings, earlier }] = rows as [SnapshotRow];
  return {
    now,
    coupons: toCouponMap(coupons ?? [], now),
    slots: new Map(holdings?.map((holding) => [holderOf(holding), holding.slots])),
    earlier: new Map(
      earlier?.map((row) => {
        const claim = toClaim(row, now);
        return [retryOf(holderOf(claim), row.idempotency_key), claim];
      }),
    ),
  };
}
