// Claims whose units are due back: `stepIfDue` again, in the terms of the partial indexes.
import type { Session } from "../database.ts";
import { Prisma } from "../generated/client.ts";
import { textArray } from "../sql.ts";
import { HAS_STATUS, LAPSED } from "./find.ts";

const { sql } = Prisma;

const expired = (couponId: Prisma.Sql, filter: Prisma.Sql, limit: number | null): Prisma.Sql => sql`
  SELECT * FROM claims WHERE coupon_id = ${couponId} AND ${HAS_STATUS.EXPIRED} AND ${filter}
  ORDER BY expires_at LIMIT ${limit}`;

/** For a row with a coupon's `id` and "restockExpired": up to `limit` of each kind that pass the filter. */
export function dueClaims(filter: Prisma.Sql, limit: number | null): Prisma.Sql {
  return sql`
    (SELECT * FROM claims WHERE coupon_id = coupon.id AND ${LAPSED} AND ${filter}
     ORDER BY reserved_until LIMIT ${limit})
    UNION ALL
    (${expired(sql`coupon.id`, sql`coupon."restockExpired" AND ${filter}`, limit)})`;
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
    (SELECT due.id, due.coupon_id FROM coupons, LATERAL (${expired(sql`coupons.id`, sql`true`, limit)}) due
     WHERE restock_expired AND coupons.id <> ALL(${textArray(except)}) LIMIT ${limit})`);
  return rows;
}
