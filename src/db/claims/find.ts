import type { Claim, ClaimStatus } from "../../domain/claim.ts";
import { toPage, type Page, type PageRequest } from "../../domain/page.ts";
import type { Database, Session } from "../database.ts";
import { Prisma } from "../generated/client.ts";
import { FILTER_TIME, json, textArray } from "../sql.ts";
import { claimsOfOrder, HAS_CLAIMED, HAS_STATUS, LAPSED, UNSPENT } from "./conditions.ts";
import { toClaim, type ClaimRow } from "./rows.ts";

const { sql, empty, raw } = Prisma;

/** Whose claims a list has. With neither, it has everyone's. */
export interface Owner {
  couponId?: string | null;
  userId?: string | null;
}

export interface ClaimFilter extends PageRequest {
  orderId?: string | null;
  status?: ClaimStatus | null;
}

/** Sorts after every id. */
const START = "~";

/** The ORDER BY holds the plan to the key's own index, even if it is made on an empty table. */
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

/** For each order, the claims that it holds or has spent, if any. */
export async function readOrderClaims(
  db: Session,
  orderIds: Iterable<string>,
): Promise<Map<string, Claim[]>> {
  const { rows, now } = await db.query<ClaimRow>(sql`
    SELECT * FROM claims
    WHERE order_id = ANY(${textArray(orderIds)}) AND (reserved_until <= now()) IS NOT TRUE
    ORDER BY order_id`);
  const byOrder = new Map(rows.map((row): [string, Claim[]] => [row.order_id, []]));
  for (const row of rows) byOrder.get(row.order_id)?.push(toClaim(row, now));
  return byOrder;
}

/** The ids of a coupon's claims that are not spent or cancelled, or of those that expire too soon. */
export async function findUnspentClaims(
  db: Database,
  couponId: string,
  { limit, expiringBefore }: { limit: number; expiringBefore?: number },
): Promise<string[]> {
  const { rows } = await db.search<{ id: string }>(sql`
    SELECT id FROM claims
    WHERE coupon_id = ${couponId} AND ${UNSPENT} AND (${LAPSED}) IS NOT TRUE
      ${expiringBefore ? sql`AND expires_at < ${new Date(expiringBefore)}` : empty}
    LIMIT ${limit}`);
  return rows.map(({ id }) => id);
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

/** One page for each owner, in one statement. All of them must name the same of the two ids. */
export async function listClaims(
  db: Database,
  owners: Owner[],
  filter: ClaimFilter,
): Promise<Page<Claim>[]> {
  const { rows } = await db.search<{ claims: ClaimRow[] | null; as_of: number }>(sql`
    SELECT (SELECT json_agg(page) FROM (${pageQuery(filter, owners[0] ?? {})}) page) AS claims,
           ${FILTER_TIME} AS as_of
    FROM json_to_recordset(${json(owners)}) AS wanted("couponId" text, "userId" text)`);
  return rows.map(({ claims, as_of }) =>
    toPage(claims?.map((row) => toClaim(row, as_of)) ?? [], filter),
  );
}

function pageQuery(filter: ClaimFilter, { couponId, userId }: Owner): Prisma.Sql {
  const { first, after, orderId, status } = filter;
  const before = after ?? START;
  // A range and an order that only the owner's index can serve. With an equality, the planner may
  // walk all claims by id, or a hot coupon's claims in search of one user's.
  const newestOf = (column: Prisma.Sql, owner: Prisma.Sql): Prisma.Sql =>
    sql`${column} >= ${owner} AND (${column}, id) < (${owner}, ${before})
        ORDER BY ${column} DESC, id DESC`;

  // With a user too, the coupon is compared by IS NOT DISTINCT FROM, which no index serves.
  let newest = sql`id < ${before} ORDER BY id DESC`;
  if (couponId) newest = newestOf(raw("coupon_id"), raw(`wanted."couponId"`));
  if (userId) newest = newestOf(raw("user_id"), raw(`wanted."userId"`));
  // An order that merely once held a claim is not listed with it, whether or not the lapse is stored.
  const source = orderId
    ? sql`(SELECT * FROM (${claimsOfOrder(sql`${orderId}`)}) claim
           WHERE order_id IS DISTINCT FROM ${orderId} OR (reserved_until <= now()) IS NOT TRUE
           OFFSET 0) claims`
    : raw("claims");
  return sql`
    SELECT * FROM ${source} WHERE
      ${status ? sql`${HAS_STATUS[status]} AND` : empty}
      ${userId && couponId ? sql`coupon_id IS NOT DISTINCT FROM wanted."couponId" AND` : empty}
      ${newest} LIMIT ${first + 1}`;
}
