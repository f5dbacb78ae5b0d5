import type { ClaimRequest, ClaimSnapshot } from "../domain/decide-claims.ts";
import { textArray, type Session } from "./database.ts";
import { Prisma } from "./generated/client.ts";
import { toClaim, toCouponMap, type ClaimRow, type CouponRow } from "./rows.ts";

interface SnapshotRow {
  coupons: CouponRow[] | null;
  slots: Record<string, (number | null)[]> | null;
  earlier: Record<string, ClaimRow> | null;
}

/**
 * One statement, so one instant. Every claim and cancellation raises its coupon's version, so a
 * write guarded on that version knows that the users' holdings are still as read here.
 */
export async function readClaimSnapshot(
  db: Session,
  requests: ClaimRequest[],
): Promise<ClaimSnapshot> {
  const couponIds = textArray(requests.map((request) => request.couponId));
  const userIds = textArray(requests.map((request) => request.userId));
  const keys = textArray(requests.map((request) => request.idempotencyKey));

  const { rows, now } = await db.query<SnapshotRow>(Prisma.sql`
    WITH request AS (
      SELECT id, id || E'\n' || user_id AS holder, key
      FROM unnest(${couponIds}, ${userIds}, ${keys}) AS request(id, user_id, key)
    ), coupon AS (
      SELECT * FROM coupons WHERE id = ANY(ARRAY(SELECT DISTINCT id FROM request))
    )
    SELECT
      (SELECT json_agg(coupon) FROM coupon) AS coupons,
      (SELECT json_object_agg(holder, slots)
       FROM (SELECT DISTINCT id, holder FROM request) request
       JOIN coupon ON coupon.id = request.id AND per_user_limit IS NOT NULL,
       LATERAL (
         SELECT array_agg(slot) AS slots FROM (
           SELECT slot FROM claims
           WHERE coupon_id || E'\n' || user_id = holder AND state <> 'RETURNED'
           ORDER BY slot LIMIT per_user_limit
         ) held
       ) held WHERE slots IS NOT NULL) AS slots,
      (SELECT json_object_agg(retry, claim)
       FROM (SELECT holder || E'\n' || key AS retry FROM request WHERE key IS NOT NULL) request,
       LATERAL (
         SELECT * FROM claims
         WHERE coupon_id || E'\n' || user_id || E'\n' || idempotency_key = retry
           AND idempotency_key IS NOT NULL
         OFFSET 0 -- Keeps this an index look-up for each key, whatever the statistics say.
       ) claim) AS earlier`);

  const [{ coupons, slots, earlier }] = rows as [SnapshotRow];
  return {
    coupons: toCouponMap(coupons ?? [], now),
    slots: new Map(Object.entries(slots ?? {})),
    earlier: new Map(Object.entries(earlier ?? {}).map(([key, row]) => [key, toClaim(row, now)])),
  };
}
