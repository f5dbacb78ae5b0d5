import type { Claim, ClaimStatus } from "../../domain/claim.ts";
import { toPage, type Page, type PageRequest } from "../../domain/page.ts";
import type { Database, Session } from "../database.ts";
import { Prisma } from "../generated/client.ts";
import { FILTER_TIME, json, textArray } from "../sql.ts";
import { toClaim, type ClaimRow } from "./rows.ts";

const { sql, empty, raw } = Prisma;

export interface ClaimFilter extends PageRequest {
  userId?: string | null;
  status?: ClaimStatus | null;
}

const UNSPENT = sql`state IN ('AVAILABLE', 'RESERVED') AND (reserved_until > now()) IS NOT TRUE`;

/** `claimStatus` again, in the terms of the partial indexes. A test holds them equal. */
const HAS_STATUS: Record<ClaimStatus, Prisma.Sql> = {
  AVAILABLE: sql`${UNSPENT} AND (expires_at <= now()) IS NOT TRUE`,
  EXPIRED: sql`${UNSPENT} AND expires_at <= now()`,
  RESERVED: sql`state = 'RESERVED' AND reserved_until > now()`,
  REDEEMED: sql`state = 'REDEEMED'`,
  CANCELLED: sql`state IN ('RETURNED', 'VOIDED')`,
};

/** True or null, for a row with a "couponId" and a "userId": one probe of claims_idempotency_key. */
export const HAS_CLAIMED = sql`(
  SELECT true FROM claims WHERE user_id || E'\n' || coupon_id = "userId" || E'\n' || "couponId"
  ORDER BY idempotency_key LIMIT 1)`;

/** Sorts after every id. */
const START = "~";

/** The order holds the plan to the key's own index, even if it is made on an empty table. */
export async function readClaims(
  db: Session,
  by: "id" | "code",
  keys: Iterable<string>,
): Promise<Map<string, Claim>> {
  const { rows, now } = await db.query<ClaimRow>(
    sql`SELECT * FROM claims WHERE ${raw(by)} = ANY(${textArray(keys)}) ORDER BY ${raw(by)}`,
  );
  return new Map(rows.map((row) => [row[by], toClaim(row, now)]));
}

/** For each pair, whether the user has ever claimed the coupon. */
export async function haveClaimed(
  db: Session,
  pairs: { couponId: string; userId: string }[],
): Promise<boolean[]> {
  const { rows } = await db.query<{ claimed: boolean }>(sql`
    SELECT ${HAS_CLAIMED} IS NOT NULL AS claimed
    FROM json_to_recordset(${json(pairs)}) AS asked("couponId" text, "userId" text)`);
  return rows.map(({ claimed }) => claimed);
}

/** One page for each coupon, in one statement. A null coupon stands for all of them. */
export async function listClaims(
  db: Database,
  couponIds: string[] | [null],
  filter: ClaimFilter,
): Promise<Page<Claim>[]> {
  const { rows } = await db.search<{ claims: ClaimRow[] | null; as_of: number }>(sql`
    SELECT (SELECT json_agg(page) FROM (${pageQuery(filter, couponIds[0] !== null)}) page) AS claims,
           ${FILTER_TIME} AS as_of
    FROM json_array_elements_text(${json(couponIds)}) AS wanted(id)`);
  return rows.map(({ claims, as_of }) =>
    toPage(claims?.map((row) => toClaim(row, as_of)) ?? [], filter),
  );
}

function pageQuery({ first, after, userId, status }: ClaimFilter, ofCoupon: boolean): Prisma.Sql {
  const before = after ?? START;
  // A range and an order that only the owner's index can serve. With an equality, the planner may
  // walk all claims by id, or a hot coupon's claims in search of one user's.
  const newestOf = (column: Prisma.Sql, owner: Prisma.Sql): Prisma.Sql =>
    sql`${column} >= ${owner} AND (${column}, id) < (${owner}, ${before})
        ORDER BY ${column} DESC, id DESC`;

  let newest = sql`id < ${before} ORDER BY id DESC`;
  if (ofCoupon) newest = newestOf(raw("coupon_id"), raw("wanted.id"));
  if (userId) newest = newestOf(raw("user_id"), sql`${userId}`);
  return sql`
    SELECT * FROM claims WHERE
      ${status ? sql`${HAS_STATUS[status]} AND` : empty}
      ${userId && ofCoupon ? sql`coupon_id IS NOT DISTINCT FROM wanted.id AND` : empty}
      ${newest} LIMIT ${first + 1}`;
}
