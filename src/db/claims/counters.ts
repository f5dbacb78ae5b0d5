// The part of a snapshot that only coupons with a pool, period limits or budgets need. Its queries
// build on the CTEs of `readInFull`: `asked_coupon`, `holder`, `claim` and `coupon`.
import { withoutLapsedHolds, type Spending } from "../../domain/budget.ts";
import type { Coupon } from "../../domain/coupon.ts";
import { currentCounts, type UserCounts } from "../../domain/period-limit.ts";
import type { Period } from "../../domain/period.ts";
import type { PoolCode } from "../../domain/pool.ts";
import { holderOf, type Holder, type Snapshot } from "../../domain/snapshot.ts";
import { POOL_CODE_COLUMNS } from "../codes/find.ts";
import { Prisma } from "../generated/client.ts";
import { jsonb, textArray } from "../sql.ts";
import { heldBetween } from "./conditions.ts";
import { dueOfCoupon, dueOfHolder } from "./due.ts";

const { sql } = Prisma;

export interface CounterRow {
  userCounts: (Holder & { per: Period; start: number; used: number })[] | null;
  lapsedHolds: (Spending & { couponId: string })[] | null;
  lapsedThrough: number;
  poolCodes: PoolCode[] | null;
  nextCodes: PoolCode[] | null;
}

export interface CounterQueries {
  /** To go before `claim`. */
  ctes: Prisma.Sql;
  /** More reasons that a claim can matter. */
  claimSources: Prisma.Sql[];
  /** The columns of a `CounterRow`. */
  columns: Prisma.Sql;
}

/** How many claims above a lowered limit one batch collects. The background task takes the rest. */
const MOST_EXCESS = 500;

const IN_PERIOD = sql`claimed_at >= to_timestamp(start / 1000.0)`;
const LAPSED_THROUGH = sql`date_trunc('milliseconds', statement_timestamp())`;
const HELD_AFTER = sql`to_timestamp((usage -> 'heldAfter')::bigint / 1000.0)`;

/** `couponIds` has one id for each request, and `typedKeys` are the pool codes that were typed. */
export function counterQueries(
  couponIds: string[],
  typedKeys: string[],
  batchSize: number,
): CounterQueries {
  const asks: Record<string, number> = {};
  for (const id of couponIds) asks[id] = Math.min((asks[id] ?? 0) + 1, batchSize);
  // Only a claim of the period makes room in it when it is collected, and only once the count is
  // below a limit that may have been lowered.
  const enoughOf = (due: typeof dueOfCoupon): Prisma.Sql => sql`
    SELECT * FROM (${due(batchSize + MOST_EXCESS, IN_PERIOD)}) in_period
    LIMIT greatest(used + ${batchSize} - max, 0)`;
  return {
    // `period` has the limits that this batch could fill, in the periods that are stored.
    ctes: sql`
      period AS MATERIALIZED (
        SELECT id, "restockExpired", stored.* FROM asked_coupon, jsonb_to_recordset(usage -> 'periods')
          AS stored(per text, scope text, max bigint, used bigint, start bigint, "firstId" text)
        WHERE used + ${batchSize} > max
      ), user_count AS MATERIALIZED (
        SELECT "couponId", "userId", per, start, max, "restockExpired" AS restock_expired, (
          SELECT count(*) FROM (
            -- Only the user's index fits this range and order, or IS NOT DISTINCT FROM.
            SELECT FROM claims WHERE user_id <= "userId" AND (user_id, claims.id) >= ("userId", "firstId")
              AND coupon_id IS NOT DISTINCT FROM "couponId" AND state <> 'RETURNED' AND ${IN_PERIOD}
            ORDER BY user_id, claims.id) counted) AS used
        FROM period JOIN holder ON "couponId" = period.id WHERE scope = 'USER'
      ), typed_code AS MATERIALIZED (
        SELECT ${POOL_CODE_COLUMNS} FROM pool_codes WHERE key = ANY(${textArray(typedKeys)}) ORDER BY key
      ),`,
    claimSources: [
      sql`SELECT due.* FROM period coupon, LATERAL (${enoughOf(dueOfCoupon)}) due
          WHERE scope = 'COUPON'`,
      sql`SELECT due.* FROM user_count, LATERAL (${enoughOf(dueOfHolder)}) due
          WHERE used + ${batchSize} > max`,
      sql`(SELECT * FROM claims WHERE id = ANY(ARRAY(
            SELECT "claimId" FROM typed_code WHERE "claimId" IS NOT NULL)) ORDER BY id)`,
    ],
    columns: sql`,
      (SELECT json_agg(user_count) FROM user_count) AS "userCounts",
      (SELECT json_agg(holds) FROM (
         SELECT id AS "couponId", currency, 0 AS spent, held
         FROM coupon, LATERAL (${heldBetween(sql`coupon.id`, HELD_AFTER, LAPSED_THROUGH)}) lapsed
         WHERE budgets <> '[]') holds) AS "lapsedHolds",
      (extract(epoch FROM ${LAPSED_THROUGH}) * 1000)::bigint AS "lapsedThrough",
      (SELECT json_agg(known) FROM (
         SELECT * FROM typed_code
         UNION ALL
         (SELECT ${POOL_CODE_COLUMNS} FROM pool_codes WHERE key = ANY(ARRAY(
            SELECT upper(replace(pool_code COLLATE "C", '-', '')) FROM claim WHERE pool_code IS NOT NULL))
          ORDER BY key)) known) AS "poolCodes",
      (SELECT json_agg(next) FROM asked_coupon coupon, LATERAL (
         SELECT ${POOL_CODE_COLUMNS} FROM pool_codes
         WHERE coupon_id = coupon.id AND position > (pool -> 'handedOutThrough')::int
           AND claim_id IS NULL AND NOT revoked
         ORDER BY position LIMIT (${jsonb(asks)} -> coupon.id)::int) next
       WHERE "handsOutCodes" AND (pool -> 'unused')::int > 0) AS "nextCodes"`,
  };
}

/** It also takes the holds that have lapsed out of the coupons' budgets. */
export function toCounters(
  row: Partial<CounterRow>,
  coupons: ReadonlyMap<string, Coupon>,
): Pick<Snapshot, "userCounts" | "poolCodes" | "nextCodes"> {
  const { lapsedHolds, lapsedThrough } = row;
  for (const coupon of lapsedThrough ? coupons.values() : []) {
    const lapsed = lapsedHolds?.filter(({ couponId }) => couponId === coupon.id) ?? [];
    coupon.usage &&= withoutLapsedHolds(coupon.usage, lapsed, lapsedThrough as number);
  }

  const userCounts = new Map<string, UserCounts>();
  for (const { per, start, used, ...holder } of row.userCounts ?? []) {
    const current = currentCounts(coupons.get(holder.couponId) as Coupon);
    if (!current.some((it) => it.per === per && it.start === start)) continue;
    userCounts.set(holderOf(holder), { ...userCounts.get(holderOf(holder)), [per]: used });
  }

  const nextCodes = new Map<string, PoolCode[]>();
  for (const code of row.nextCodes ?? []) {
    if (!nextCodes.get(code.couponId)?.push(code)) nextCodes.set(code.couponId, [code]);
  }
  return { userCounts, nextCodes, poolCodes: new Map(row.poolCodes?.map((it) => [it.key, it])) };
}
