import { Prisma } from "../generated/client.ts";
import { OF_HOLDER } from "./conditions.ts";

const { sql } = Prisma;

const TAKEN = sql`FROM claims WHERE ${OF_HOLDER.bySlot} AND state <> 'RETURNED'`;
const RETURNED = sql`FROM claims WHERE ${OF_HOLDER.bySlot} AND state = 'RETURNED'`;

/**
 * A query for the `Allowance` of each row of `holder` whose coupon has a limit. A user's claims are
 * not read one by one. `near_limit` says that a batch of this size could take them to the limit.
 */
export function allowancesOfHolders(batchSize: number): Prisma.Sql {
  return sql`
    SELECT "couponId", "userId", highest, unslotted, near_limit, restock_expired, gaps
    FROM holder,
    LATERAL (
      SELECT per_user_limit::bigint AS user_limit, quantity - stock AS issued, restock_expired,
             coalesce((SELECT slot ${TAKEN} AND slot > 0 ORDER BY slot DESC LIMIT 1), 0) AS highest
      FROM coupons WHERE id = "couponId" AND per_user_limit IS NOT NULL
      OFFSET 0 -- So that the highest slot is looked up once, and not at each use.
    ) coupon,
    LATERAL (
      -- Not counted if the user would stay within the limit even with all of the coupon's claims.
      SELECT count(*) AS unslotted FROM (
        SELECT ${TAKEN} AND slot IS NULL AND issued > user_limit - highest - ${batchSize}
        LIMIT user_limit + ${batchSize}) without_slot
    ) counted,
    LATERAL (SELECT highest + unslotted + ${batchSize} > user_limit AS near_limit) compared,
    LATERAL (
      -- Only a claim that was given back leaves a gap. This hops from one of their slots to the next.
      WITH RECURSIVE returned(gap) AS (
        SELECT 0 WHERE near_limit AND highest > 1
        UNION ALL
        SELECT (SELECT slot ${RETURNED} AND slot > gap ORDER BY slot LIMIT 1)
        FROM returned WHERE gap < highest
      )
      SELECT ARRAY(
        SELECT gap FROM returned
        WHERE gap > 0 AND gap < highest AND (SELECT true ${TAKEN} AND slot = gap) IS NULL) AS gaps
    ) free`;
}
