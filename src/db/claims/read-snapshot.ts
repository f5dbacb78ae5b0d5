import type { Allowance } from "../../domain/allowance.ts";
import type { ClaimRequest } from "../../domain/decide-claims.ts";
import { holderOf, type Snapshot } from "../../domain/draft.ts";
import { COUPON_COLUMNS, toCouponMap, type CouponRow } from "../coupons/columns.ts";
import type { Session } from "../database.ts";
import { Prisma } from "../generated/client.ts";
import { textArray } from "../sql.ts";
import { HAS_CLAIMED } from "./find.ts";
import { toClaim, type ClaimRow } from "./rows.ts";

const { sql } = Prisma;

interface SnapshotRow {
  coupons: CouponRow[] | null;
  claims: ClaimRow[] | null;
  allowances: (Allowance & { couponId: string; userId: string })[] | null;
}

/** Fits claims_slot_key and claims_returned_slot_idx, and no other index. */
const OF_HOLDER = sql`coupon_id || E'\n' || user_id = "couponId" || E'\n' || "userId"`;
const HELD = sql`FROM claims WHERE ${OF_HOLDER} AND state <> 'RETURNED'`;

/** Reads what the requests need in one statement, and so at one instant. It takes no lock. */
export async function readSnapshot(db: Session, requests: ClaimRequest[]): Promise<Snapshot> {
  const issues = requests.filter((request) => request.kind === "issue");
  const claimIds = requests.flatMap((it) => (it.kind === "transition" ? it.claimId : []));
  const couponIds = issues.map(({ couponId }) => couponId);

  const { rows, now } = await db.query<SnapshotRow>(sql`
    WITH repeat_claimant AS MATERIALIZED (
      -- In a rush most users are new to the coupon, and one probe of an index settles that.
      SELECT * FROM unnest(
        ${textArray(couponIds)}, ${textArray(issues.map(({ userId }) => userId))},
        ${textArray(issues.map(({ idempotencyKey }) => idempotencyKey))}
      ) AS asked("couponId", "userId", key) WHERE ${HAS_CLAIMED}
    ), claim AS MATERIALIZED (
      -- Without the order, a plan made on an empty table scans an index that has the id second.
      (SELECT * FROM claims WHERE id = ANY(${textArray(claimIds)}) ORDER BY id)
      UNION ALL
      SELECT made.* FROM repeat_claimant, LATERAL (
        SELECT * FROM claims WHERE user_id || E'\n' || coupon_id = "userId" || E'\n' || "couponId"
          AND idempotency_key = key LIMIT 1
      ) made
    )
    SELECT
      (SELECT json_agg(coupon) FROM (
         SELECT ${COUPON_COLUMNS} FROM coupons
         WHERE id = ANY(${textArray(new Set(couponIds))} || ARRAY(SELECT coupon_id FROM claim))
       ) coupon) AS coupons,
      (SELECT json_agg(claim) FROM claim) AS claims,
      (SELECT json_agg(allowance) FROM (${allowancesFor(requests.length)}) allowance) AS allowances`);

  const [{ coupons, claims, allowances }] = rows as [SnapshotRow];
  return {
    now,
    coupons: toCouponMap(coupons ?? [], now),
    claims: new Map(claims?.map((row) => [row.id, toClaim(row, now)])),
    allowances: new Map(allowances?.map((allowance) => [holderOf(allowance), allowance])),
  };
}

/**
 * A user's claims are not read: the highest slot is one probe. Gaps are looked for only near the
 * limit, and among the claims that were given back, since nothing else leaves one.
 */
const allowancesFor = (batchSize: number): Prisma.Sql => sql`
  SELECT "couponId", "userId", highest, unslotted, ARRAY(
    SELECT gap FROM (
      SELECT DISTINCT slot AS gap FROM claims
      WHERE ${OF_HOLDER} AND state = 'RETURNED' AND slot < highest
        AND highest + unslotted + ${batchSize} > most
    ) returned WHERE (SELECT true ${HELD} AND slot = gap) IS NULL ORDER BY gap
  ) AS gaps
  FROM (
    SELECT "couponId", "userId", (SELECT per_user_limit FROM coupons WHERE id = "couponId") AS most
    FROM repeat_claimant GROUP BY 1, 2
  ) holder, LATERAL (
    SELECT coalesce((SELECT slot ${HELD} AND slot > 0 ORDER BY slot DESC LIMIT 1), 0) AS highest,
           (SELECT count(*) FROM (SELECT ${HELD} AND slot IS NULL LIMIT most + ${batchSize}) one) AS unslotted
    OFFSET 0
  ) slots
  WHERE most IS NOT NULL`;
