export const THIS_DATABASE = "(SELECT oid FROM pg_database WHERE datname = current_database())";
/** Marks the background task that looks for lapsed holds. */
export const RESTOCKING = "WHERE restock_expired";
const ROLLING_UP = "INTO coupon_stats";

/**
 * What the database ran on coupons and claims during the work, by pg_stat_statements. `calls` and
 * `buffers` are totals, and `updateManys` counts Prisma's updates of a coupon.
 */
export async function statementsDuring(app, work) {
  await app.sql(`CREATE EXTENSION IF NOT EXISTS pg_stat_statements;
    SELECT pg_stat_statements_reset(0, ${THIS_DATABASE}, 0)`);
  await work();
  const [totals] = await app.sql(`
    SELECT coalesce(sum(calls), 0)::int AS calls,
           coalesce(sum(shared_blks_hit + shared_blks_read), 0)::int AS buffers,
           coalesce(sum(calls) FILTER (
             WHERE query ~ '^UPDATE "public"."coupons" SET .* WHERE .*"id" = .*"version" = .*"stock" '
           ), 0)::int AS "updateManys"
    FROM pg_stat_statements
    WHERE dbid = ${THIS_DATABASE} AND query ~ 'coupons|claims|INTO pending_events'
      AND query !~ '${RESTOCKING}|${ROLLING_UP}'`);
  return totals;
}

/** How many writes have tested a prediction since `statementsDuring` began, whether or not it held. */
export async function predictedWrites(app) {
  const [{ calls }] = await app.sql(`
    SELECT coalesce(sum(calls), 0)::int AS calls FROM pg_stat_statements
    WHERE dbid = ${THIS_DATABASE} AND query ~ '^WITH precondition AS MATERIALIZED .SELECT\\s+floor'`);
  return calls;
}
