import type { Coupon, CouponStatus } from "../../domain/coupon.ts";
import { toPage, type Page, type PageRequest } from "../../domain/page.ts";
import { textArray, type Session } from "../database.ts";
import { FILTER_TIME } from "../filter-time.ts";
import { Prisma } from "../generated/client.ts";
import { toCoupon, type CouponRow } from "../rows.ts";

const { sql, empty, raw } = Prisma;

/** `couponStatus` again, because a filter has to run where the rows are. A test holds them equal. */
const STATUS = sql`CASE
  WHEN state = 'ARCHIVED' THEN 'ARCHIVED'
  WHEN now() >= least(ends_at, redeem_by) THEN 'ENDED'
  WHEN state = 'PAUSED' THEN 'PAUSED'
  WHEN now() < starts_at THEN 'SCHEDULED'
  WHEN stock = 0 THEN 'SOLD_OUT'
  ELSE 'ACTIVE' END`;

export async function readCoupons(
  db: Session,
  by: "id" | "code_key",
  keys: Iterable<string>,
): Promise<Map<string | null, Coupon>> {
  const { rows, now } = await db.query<CouponRow>(
    sql`SELECT * FROM coupons WHERE ${raw(by)} = ANY(${textArray(keys)})`,
  );
  return new Map(rows.map((row) => [row[by], toCoupon(row, now)]));
}

export async function listCoupons(
  db: Session,
  request: PageRequest & { status?: CouponStatus | null; onlyPublic: boolean },
): Promise<Page<Coupon>> {
  const { first, after, status, onlyPublic } = request;
  const { rows } = await db.query<CouponRow & { as_of: number }>(sql`
    SELECT *, ${FILTER_TIME} AS as_of FROM coupons WHERE true
      ${after ? sql`AND id < ${after}` : empty}
      ${status ? sql`AND ${STATUS} = ${status}` : empty}
      ${onlyPublic ? sql`AND visibility = 'PUBLIC'` : empty}
    ORDER BY id DESC LIMIT ${first + 1}`);
  const coupons = rows.map((row) => toCoupon(row, row.as_of));
  return toPage(coupons, request);
}
