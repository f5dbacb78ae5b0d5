import type { Allowance } from "../../domain/allowance.ts";
import type { ClaimRequest } from "../../domain/decide-claims.ts";
import { holderOf, type Holder, type Snapshot } from "../../domain/snapshot.ts";
import { COUPON_COLUMNS, toCouponMap, type CouponRow } from "../coupons/columns.ts";
import type { Session } from "../database.ts";
import { Prisma } from "../generated/client.ts";
import { textArray } from "../sql.ts";
import { dueClaims } from "./due.ts";
import { claimsOfOrder, HAS_CLAIMED, HAS_STATUS, IN_WALLET } from "./find.ts";
import { toClaim, type ClaimRow } from "./rows.ts";

const { sql, join } = Prisma;

interface SnapshotRow {
  coupons: CouponRow[] | null;
  claims: ClaimRow[] | null;
  allowances: (Allowance & Holder)[] | null;
}

/** Fits claims_slot_key and claims_returned_slot_idx, and no other index. */
const OF_HOLDER = sql`coupon_id || E'\n' || user_id = "couponId" || E'\n' || "userId"`;
const HELD = sql`FROM claims WHERE ${OF_HOLDER} AND state <> 'RETURNED'`;
/** How many of a user's available claims are weighed for an order, beyond one for each request. */
const WALLET_CHOICES = 20;

/** Up to this size, starting the full statement's plan costs more than running it. */
const SMALL_BATCH = 8;

/** Reads what the requests need in one statement, and so at one instant. It takes no lock. */
export async function readSnapshot(
  db: Session,
  requests: readonly ClaimRequest[],
): Promise<Snapshot> {
  const isSmall = requests.length <= SMALL_BATCH && requests.every(({ kind }) => kind === "issue");
  return (isSmall && (await readCouponsAlone(db, requests))) || readInFull(db, requests);
}

/** The coupons that the requests ask for, and the requests of users who have claimed theirs before. */
function askedFor(requests: readonly ClaimRequest[]): { coupons: Prisma.Sql; repeats: Prisma.Sql } {
  const claimants = requests.filter((request) => request.kind !== "transition");
  const couponIds = claimants.map(({ couponId }) => couponId);
  const keys = claimants.map((it) => (it.kind === "issue" ? it.idempotencyKey : null));
  return {
    coupons: sql`coupons WHERE id = ANY(${textArray(new Set(couponIds))}) ORDER BY coupons.id`,
    // In a rush most users are new to the coupon, and one probe of an index settles that.
    repeats: sql`
      SELECT * FROM unnest(
        ${textArray(couponIds)}, ${textArray(claimants.map(({ userId }) => userId))}, ${textArray(keys)}
      ) AS asked("couponId", "userId", key) WHERE ${HAS_CLAIMED}`,
  };
}

/** A snapshot, if the users are new and the stock is ample. It saves a lone claim GAIN. */
async function readCouponsAlone(
  db: Session,
  requests: readonly ClaimRequest[],
): Promise<Snapshot | undefined> {
  const { coupons, repeats } = askedFor(requests);
  const { rows, now } = await db.query<CouponRow & { suffices: boolean }>(sql`
    SELECT ${COUPON_COLUMNS}, stock >= ${requests.length} AND NOT EXISTS (${repeats}) AS suffices
    FROM ${coupons}`);
  if (!rows.every(({ suffices }) => suffices)) return undefined;
  return { now, coupons: toCouponMap(rows, now), claims: new Map(), allowances: new Map() };
}

async function readInFull(db: Session, requests: readonly ClaimRequest[]): Promise<Snapshot> {
  const { coupons, repeats } = askedFor(requests);
  const { rows, now } = await db.query<SnapshotRow>(sql`
    WITH repeat_claimant AS MATERIALIZED (${repeats}
    ), allowance AS MATERIALIZED (${allowances(requests.length)}
    ), asked_coupon AS MATERIALIZED (SELECT ${COUPON_COLUMNS} FROM ${coupons}
    ), claim AS MATERIALIZED (${join(claimSources(requests), " UNION ALL ")})
    SELECT
      (SELECT json_agg(coupon) FROM (
         SELECT * FROM asked_coupon
         UNION ALL
         SELECT ${COUPON_COLUMNS} FROM coupons WHERE id = ANY(ARRAY(
           SELECT coupon_id FROM claim WHERE coupon_id NOT IN (SELECT id FROM asked_coupon)))
       ) coupon) AS coupons,
      (SELECT json_agg(claim) FROM claim) AS claims,
      (SELECT json_agg(allowance) FROM allowance) AS allowances`);

  const [found] = rows as [SnapshotRow];
  return {
    now,
    coupons: toCouponMap(found.coupons ?? [], now),
    claims: new Map(found.claims?.map((row) => [row.id, toClaim(row, now)])),
    allowances: new Map(found.allowances?.map((allowance) => [holderOf(allowance), allowance])),
  };
}

/** A query for each reason that a claim can matter. Those that no request needs are left out. */
function claimSources(requests: readonly ClaimRequest[]): Prisma.Sql[] {
  const size = requests.length;
  const kinds = new Set(requests.map(({ kind }) => kind));
  const [claimIds, orderIds] = [new Set<string>(), new Set<string>()];
  for (const request of requests) {
    if (request.kind === "issue") continue;
    const named = request.kind === "code" ? request.named : request;
    if ("claimId" in named) claimIds.add(named.claimId);
    if (request.orderId !== undefined) orderIds.add(request.orderId);
  }

  const sources: Prisma.Sql[] = [];
  if (claimIds.size > 0) {
    // Without the order, a plan made on an empty table scans an index that has the id second.
    sources.push(sql`(SELECT * FROM claims WHERE id = ANY(${textArray(claimIds)}) ORDER BY id)`);
  }
  if (orderIds.size > 0) {
    sources.push(sql`SELECT claim.* FROM unnest(${textArray(orderIds)}) AS asked(id),
      LATERAL (${claimsOfOrder(sql`asked.id`)}) claim`);
  }
  if (kinds.has("issue")) {
    sources.push(sql`SELECT made.* FROM repeat_claimant, LATERAL (
      SELECT * FROM claims WHERE ${IN_WALLET} AND idempotency_key = key LIMIT 1) made`);
  }
  if (kinds.has("code")) {
    sources.push(sql`
      SELECT available.* FROM (SELECT DISTINCT "couponId", "userId" FROM repeat_claimant) holder,
      LATERAL (SELECT * FROM claims WHERE ${IN_WALLET} AND ${HAS_STATUS.AVAILABLE}
               ORDER BY idempotency_key LIMIT ${size + WALLET_CHOICES}) available
      UNION ALL
      SELECT reserved.* FROM allowance, LATERAL (
        SELECT * ${HELD} AND reserved_until > now() ORDER BY slot LIMIT ${size}) reserved
      WHERE near_limit`);
  }
  if (kinds.has("issue") || kinds.has("code")) {
    // Units that are due back, where the batch could be refused for want of them.
    const nearLimit = sql`user_id IN (SELECT "userId" FROM allowance WHERE near_limit)`;
    sources.push(sql`
      SELECT due.* FROM asked_coupon coupon, LATERAL (${dueClaims(sql`true`, size)}) due
      WHERE stock < ${size}
      UNION ALL
      SELECT due.* FROM asked_coupon coupon, LATERAL (${dueClaims(nearLimit, null)}) due
      WHERE coupon.id IN (SELECT "couponId" FROM allowance WHERE near_limit)`);
  }
  return sources;
}

/**
 * A user's claims are not read: the highest slot is one probe. Claims with no slot are counted, and
 * gaps are looked for, only where the limit is within reach. Only a claim given back leaves a gap.
 */
function allowances(batchSize: number): Prisma.Sql {
  return sql`
    SELECT "couponId", "userId", highest, unslotted, near_limit, ARRAY(
      SELECT gap FROM (
        SELECT DISTINCT slot AS gap FROM claims
        WHERE ${OF_HOLDER} AND state = 'RETURNED' AND slot < highest AND near_limit
      ) returned WHERE (SELECT true ${HELD} AND slot = gap) IS NULL ORDER BY gap
    ) AS gaps
    FROM (SELECT DISTINCT "couponId", "userId" FROM repeat_claimant) holder, LATERAL (
      SELECT per_user_limit::bigint AS most, quantity - stock AS issued,
             coalesce((SELECT slot ${HELD} AND slot > 0 ORDER BY slot DESC LIMIT 1), 0) AS highest
      FROM coupons WHERE id = "couponId" AND per_user_limit IS NOT NULL OFFSET 0
    ) coupon, LATERAL (
      SELECT count(*) AS unslotted FROM (
        SELECT ${HELD} AND slot IS NULL AND issued > most - highest - ${batchSize}
        LIMIT most + ${batchSize}) one
    ) counted, LATERAL (SELECT highest + unslotted + ${batchSize} > most AS near_limit) nearness`;
}
