import type { Allowance } from "../../domain/allowance.ts";
import { hasCounters } from "../../domain/coupon.ts";
import type { ClaimRequest } from "../../domain/decide-claims.ts";
import type { CodeRequest } from "../../domain/decide-code.ts";
import type { IssueRequest } from "../../domain/decide-issue.ts";
import { holderOf, type Holder, type Snapshot } from "../../domain/snapshot.ts";
import { COUPON_COLUMNS, toCouponMap, type CouponRow } from "../coupons/columns.ts";
import type { Session } from "../database.ts";
import { Prisma } from "../generated/client.ts";
import { textArray } from "../sql.ts";
import { allowancesOfHolders } from "./allowances.ts";
import { claimsOfOrder, EXPIRY, HAS_CLAIMED, OF_HOLDER, UNSPENT } from "./conditions.ts";
import { counterQueries, toCounters, type CounterQueries, type CounterRow } from "./counters.ts";
import { dueOfCoupon, dueOfHolder } from "./due.ts";
import { toClaim, type ClaimRow } from "./rows.ts";

const { sql, join } = Prisma;

interface SnapshotRow extends Partial<CounterRow> {
  coupons: CouponRow[] | null;
  hasRepeatClaimants: boolean;
  claims: ClaimRow[] | null;
  allowances: (Allowance & Holder)[] | null;
}

/** How many of a user's available claims are weighed for an order: those that expire first. */
const WALLET_CHOICES = 20;

/** Up to this size, starting the full statement's plan costs more than running it. */
const SMALL_BATCH = 8;

/**
 * Most coupons have no counters, and their statement leaves those out. If a coupon turns out to have
 * some, it is read again with them, and so are the batches of the next second, to spare them the first try.
 */
const WITH_COUNTERS_FOR_MS = 1_000;
let withCountersUntil = 0;

const NO_COUNTERS: CounterQueries = { ctes: Prisma.empty, claimSources: [], columns: Prisma.empty };

/**
 * Reads what the requests need in one statement, and so at one instant. It takes no lock.
 * `batchSize` is how many of them will be decided together.
 */
export async function readSnapshot(
  db: Session,
  requests: readonly ClaimRequest[],
  batchSize = requests.length,
): Promise<Snapshot> {
  const needsCounters = ({ coupons }: Snapshot): boolean => [...coupons.values()].some(hasCounters);
  if (performance.now() >= withCountersUntil) {
    const isSmall =
      requests.length <= SMALL_BATCH && requests.every(({ kind }) => kind === "issue");
    const snapshot =
      (isSmall && (await readCouponsAlone(db, requests))) ||
      (await readInFull(db, requests, batchSize, NO_COUNTERS));
    if (!needsCounters(snapshot)) return snapshot;
  }
  const claimants = requests.filter((request) => request.kind !== "transition");
  const counters = counterQueries(
    claimants.map(({ couponId }) => couponId),
    claimants.flatMap(typedPoolKeys),
    batchSize,
  );
  const snapshot = await readInFull(db, requests, batchSize, counters);
  if (needsCounters(snapshot)) withCountersUntil = performance.now() + WITH_COUNTERS_FOR_MS;
  return snapshot;
}

function typedPoolKeys(request: IssueRequest | CodeRequest): string[] {
  const named = request.kind === "code" ? request.named : request;
  return "poolKey" in named && named.poolKey ? [named.poolKey] : [];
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

/** A snapshot, if the users are new and the stock is ample. It takes a sixth off a lone claim. */
async function readCouponsAlone(
  db: Session,
  requests: readonly ClaimRequest[],
): Promise<Snapshot | undefined> {
  const { coupons, repeats } = askedFor(requests);
  const { rows, now } = await db.query<CouponRow & { suffices: boolean }>(sql`
    SELECT ${COUPON_COLUMNS}, stock >= ${requests.length} AND NOT EXISTS (${repeats}) AS suffices
    FROM ${coupons}`);
  if (!rows.every(({ suffices }) => suffices)) return undefined;
  return toSnapshot(
    { coupons: rows, hasRepeatClaimants: false, claims: null, allowances: null },
    now,
  );
}

async function readInFull(
  db: Session,
  requests: readonly ClaimRequest[],
  batchSize: number,
  counters: CounterQueries,
): Promise<Snapshot> {
  const { coupons, repeats } = askedFor(requests);
  const sources = [...claimSources(requests, batchSize), ...counters.claimSources];
  const { rows, now } = await db.query<SnapshotRow>(sql`
    WITH repeat_claimant AS MATERIALIZED (${repeats}
    ), holder AS MATERIALIZED (SELECT DISTINCT "couponId", "userId" FROM repeat_claimant
    ), allowance AS MATERIALIZED (${allowancesOfHolders(batchSize)}
    ), asked_coupon AS MATERIALIZED (SELECT ${COUPON_COLUMNS} FROM ${coupons}
    ), ${counters.ctes} claim AS MATERIALIZED (${join(sources, " UNION ALL ")}
    ), coupon AS (
      SELECT * FROM asked_coupon
      UNION ALL
      SELECT ${COUPON_COLUMNS} FROM coupons WHERE id = ANY(ARRAY(
        SELECT coupon_id FROM claim WHERE coupon_id NOT IN (SELECT id FROM asked_coupon))))
    SELECT
      (SELECT json_agg(coupon) FROM coupon) AS coupons,
      EXISTS (TABLE holder) AS "hasRepeatClaimants",
      (SELECT json_agg(claim) FROM claim) AS claims,
      (SELECT json_agg(allowance) FROM allowance) AS allowances ${counters.columns}`);
  return toSnapshot(rows[0] as SnapshotRow, now);
}

function toSnapshot(found: SnapshotRow, now: number): Snapshot {
  const coupons = toCouponMap(found.coupons ?? [], now);
  return {
    now,
    coupons,
    hasRepeatClaimants: found.hasRepeatClaimants,
    claims: new Map(found.claims?.map((row) => [row.id, toClaim(row, now)])),
    allowances: new Map(found.allowances?.map((allowance) => [holderOf(allowance), allowance])),
    ...toCounters(found, coupons),
  };
}

/** A query for each reason that a claim can matter. Those that no request needs are left out. */
function claimSources(requests: readonly ClaimRequest[], batchSize: number): Prisma.Sql[] {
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
    // Without ORDER BY, a plan made on an empty table scans an index that has the id second.
    sources.push(sql`(SELECT * FROM claims WHERE id = ANY(${textArray(claimIds)}) ORDER BY id)`);
  }
  if (orderIds.size > 0) {
    sources.push(sql`SELECT claim.* FROM unnest(${textArray(orderIds)}) AS asked(id),
      LATERAL (${claimsOfOrder(sql`asked.id`)}) claim`);
  }
  if (kinds.has("issue")) {
    sources.push(sql`SELECT made.* FROM repeat_claimant, LATERAL (
      SELECT * FROM claims WHERE ${OF_HOLDER.byKey} AND idempotency_key = key LIMIT 1) made`);
  }
  if (kinds.has("code")) {
    sources.push(sql`
      SELECT available.* FROM holder, LATERAL (
        SELECT * FROM claims WHERE ${OF_HOLDER.unspent} AND belongs_to_order = false
          AND ${EXPIRY} > now() AND (reserved_until > now()) IS NOT TRUE
        ORDER BY ${EXPIRY} LIMIT ${WALLET_CHOICES + batchSize - 1}) available
      UNION ALL
      SELECT reserved.* FROM allowance, LATERAL (
        SELECT * FROM claims WHERE ${OF_HOLDER.unspent} AND reserved_until > now()
        ORDER BY belongs_to_order DESC, ${EXPIRY} DESC LIMIT ${batchSize}) reserved
      WHERE near_limit`);
  }
  if (kinds.has("issue") || kinds.has("code")) {
    // `OF_HOLDER.unspent` leaves out the first slot. To a new claim it matters only if it may be due back.
    const matters = kinds.has("code") ? sql`true` : sql`least(expires_at, reserved_until) <= now()`;
    sources.push(sql`
      SELECT first_slot.* FROM holder, LATERAL (
        SELECT * FROM claims WHERE ${OF_HOLDER.bySlot} AND slot = 1 AND state <> 'RETURNED' OFFSET 0
      ) first_slot WHERE ${UNSPENT} AND ${matters}`);
    // Units that are due back, where the batch could be refused for want of them.
    sources.push(sql`
      SELECT due.* FROM asked_coupon coupon, LATERAL (${dueOfCoupon(batchSize)}) due
      WHERE stock < ${batchSize}
      UNION ALL
      SELECT due.* FROM allowance, LATERAL (${dueOfHolder(batchSize)}) due WHERE near_limit`);
  }
  return sources;
}
