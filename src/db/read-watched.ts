import type { Coupon } from "../domain/coupon.ts";
import { json, type Session } from "./database.ts";
import { Prisma } from "./generated/client.ts";
import { toCouponMap, type CouponRow } from "./rows.ts";

const { sql } = Prisma;

/** The same coupons as they stand now, by id. Only the rows that have changed are sent. */
export async function refreshCoupons(db: Session, known: Coupon[]): Promise<Map<string, Coupon>> {
  const versions = known.map(({ id, version }) => ({ id, version }));
  const { rows, now } = await db.query<CouponRow>(sql`
    SELECT coupons.* FROM json_to_recordset(${json(versions)}) AS known(id text, version int)
    JOIN coupons ON coupons.id = known.id AND coupons.version <> known.version`);
  const changed = toCouponMap(rows, now);
  return new Map(known.map((it) => [it.id, changed.get(it.id) ?? { ...it, asOf: now }]));
}

/** For each pair, whether the user has ever claimed the coupon. */
export async function haveClaimed(
  db: Session,
  pairs: { couponId: string; userId: string }[],
): Promise<boolean[]> {
  // An equality on the coupon would let the planner walk all of its claims for each user.
  const { rows } = await db.query<{ claimed: boolean }>(sql`
    SELECT (
      SELECT true FROM claims
      WHERE user_id = pair->>'userId' AND coupon_id IS NOT DISTINCT FROM pair->>'couponId'
      ORDER BY user_id, id LIMIT 1
    ) IS NOT NULL AS claimed
    FROM json_array_elements(${json(pairs)}) AS pairs(pair)`);
  return rows.map(({ claimed }) => claimed);
}
