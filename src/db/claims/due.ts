// Claims whose units or money are due back: `stepIfDue` again, in the terms of the partial indexes.
import type { Session } from "../database.ts";
import { Prisma } from "../generated/client.ts";
import { textArray } from "../sql.ts";
import { EXPIRY, HAS_STATUS, LAPSED, OF_HOLDER } from "./conditions.ts";

const { sql } = Prisma;

const ALWAYS = sql`true`;

const expired = (couponId: Prisma.Sql, limit: number, also = ALWAYS): Prisma.Sql => sql`
  SELECT * FROM claims WHERE coupon_id = ${couponId} AND ${HAS_STATUS.EXPIRED} AND ${also}
  ORDER BY expires_at LIMIT ${limit}`;

/** Up to `limit` of each kind, for an outer row `coupon`. */
export function dueOfCoupon(limit: number, also = ALWAYS): Prisma.Sql {
  return sql`
    (SELECT * FROM claims WHERE coupon_id = coupon.id AND ${LAPSED} AND ${also}
     ORDER BY reserved_until LIMIT ${limit})
    UNION ALL
    SELECT * FROM (${expired(sql`coupon.id`, limit, also)}) expired WHERE coupon."restockExpired"`;
}

/** The same for an outer row with a holder and `restock_expired`, leaving out the holder's first slot. */
export function dueOfHolder(limit: number, also = ALWAYS): Prisma.Sql {
  // The state is left unnamed, or the index of all of the coupon's lapses would fit too.
  return sql`
    (SELECT * FROM claims WHERE ${OF_HOLDER.unspent} AND belongs_to_order = true
       AND reserved_until <= now() AND ${also} ORDER BY ${EXPIRY} LIMIT ${limit})
    UNION ALL
    (SELECT * FROM claims WHERE ${OF_HOLDER.unspent} AND belongs_to_order = false AND restock_expired
       AND ${EXPIRY} <= now() AND (reserved_until > now()) IS NOT TRUE AND ${also}
     ORDER BY ${EXPIRY} LIMIT ${limit})`;
}

/** Up to `limit` of each kind, on any coupon but those excepted. */
export async function findDueClaims(
  db: Session,
  limit: number,
  except: string[],
): Promise<{ id: string; couponId: string }[]> {
  const { rows } = await db.query<{ id: string; couponId: string }>(sql`
    (SELECT id, coupon_id AS "couponId" FROM claims WHERE ${LAPSED}
       AND coupon_id <> ALL(${textArray(except)})
     ORDER BY coupon_id, reserved_until LIMIT ${limit})
    UNION ALL
    (SELECT due.id, due.coupon_id FROM coupons, LATERAL (${expired(sql`coupons.id`, limit)}) due
     WHERE restock_expired AND coupons.id <> ALL(${textArray(except)}) LIMIT ${limit})
    UNION ALL
    (SELECT due.id, due.coupon_id FROM coupons, LATERAL (
       SELECT id, coupon_id FROM claims
       WHERE coupon_id = coupons.id AND state = 'RESERVED' AND NOT belongs_to_order
         AND reserved_until <= now() ORDER BY reserved_until LIMIT ${limit}) due
     WHERE budgets <> '[]' AND coupons.id <> ALL(${textArray(except)}) LIMIT ${limit})`);
  return rows;
}
