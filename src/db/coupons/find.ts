import type { Coupon, CouponStatus } from "../../domain/coupon.ts";
import { toPage, type Page, type PageRequest } from "../../domain/page.ts";
import type { Database, Session } from "../database.ts";
import { Prisma } from "../generated/client.ts";
import { FILTER_TIME, jsonb, textArray } from "../sql.ts";
import { COUPON_COLUMNS, toCoupon, toCouponMap, type CouponRow } from "./columns.ts";
import { matchesSearch } from "./search.ts";

const { sql, empty, raw } = Prisma;

/** `couponStatus` again, because a filter has to run where the rows are. A test holds them equal. */
const STATUS = sql`CASE
  WHEN state = 'ARCHIVED' THEN 'ARCHIVED'
  WHEN now() >= least(ends_at, redeem_by) THEN 'ENDED'
  WHEN state = 'PAUSED' THEN 'PAUSED'
  WHEN now() < starts_at THEN 'SCHEDULED'
  WHEN stock = 0 THEN 'SOLD_OUT'
  ELSE 'ACTIVE' END`;

/** By id, or by the promo code as look-ups normalise it. */
export async function readCoupons(
  db: Session,
  by: "id" | "code_key",
  keys: Iterable<string>,
): Promise<Map<string, Coupon>> {
  const { rows, now } = await db.query<CouponRow & { key: string }>(sql`
    SELECT ${COUPON_COLUMNS}, ${raw(by)} AS key FROM coupons WHERE ${raw(by)} = ANY(${textArray(keys)})`);
  return new Map(rows.map((row) => [row.key, toCoupon(row, now)]));
}

/** The same coupons as they stand now, by id. Only the rows that have changed are sent. */
export async function refreshCoupons(db: Session, known: Coupon[]): Promise<Map<string, Coupon>> {
  const versions = Object.fromEntries(known.map(({ id, version }) => [id, version]));
  const { rows, now } = await db.query<CouponRow>(sql`
    SELECT ${COUPON_COLUMNS} FROM coupons
    WHERE id = ANY(${textArray(Object.keys(versions))}) AND version <> (${jsonb(versions)} -> id)::int`);
  const changed = toCouponMap(rows, now);
  return new Map(known.map((it) => [it.id, changed.get(it.id) ?? { ...it, asOf: now }]));
}

/** From the creation of the first coupon to now: the time in which anything can have happened. */
export async function readLifetime(db: Database): Promise<{ from: number; to: number }> {
  const { rows, now } = await db.search<{ first: number | null }>(sql`
    SELECT floor(date_part('epoch', min(created_at)) * 1000) AS first FROM coupons`);
  return { from: rows[0]?.first ?? now, to: now };
}

export async function listCoupons(
  db: Database,
  request: PageRequest & {
    status?: CouponStatus | null;
    search?: string | null;
    onlyPublic: boolean;
  },
): Promise<Page<Coupon>> {
  const { first, after, status, search, onlyPublic } = request;
  const { rows } = await db.search<Coupon>(sql`
    SELECT ${COUPON_COLUMNS}, ${FILTER_TIME} AS "asOf" FROM coupons WHERE true
      ${after ? sql`AND id < ${after}` : empty}
      ${status ? sql`AND ${STATUS} = ${status}` : empty}
      ${search ? sql`AND ${matchesSearch(search)}` : empty}
      ${onlyPublic ? sql`AND visibility = 'PUBLIC'` : empty}
    ORDER BY id DESC LIMIT ${first + 1}`);
  return toPage(rows, request);
}
