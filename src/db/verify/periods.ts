// Period limits: the stored counts against the claims, and each claim against the limit then in force.
import { instant, millis, type Table } from "./table.ts";
import { ISSUES_AND_RETURNS } from "./users.ts";

/** The statement's one parameter: see time-zones.ts. */
const offsets: Table = {
  name: "offsets",
  query: `SELECT * FROM json_to_recordset($1) it (zone text, since bigint, until bigint, shift bigint)`,
};

const offsetAt = (at: string, zone: string): string =>
  `JOIN offsets ON offsets.zone = ${zone} AND ${at} >= offsets.since AND ${at} < offsets.until`;

/**
 * A value that two instants share only if they are in the same period: the time on the zone's clocks,
 * truncated. The offset tells apart the two hours that read the same when the clocks go back.
 */
const periodOf = (at: string): string => `ARRAY[
  date_part('epoch', date_trunc(per, to_timestamp((${at} + shift) / 1000) AT TIME ZONE 'UTC'))::bigint,
  CASE WHEN per IN ('MINUTE', 'HOUR') THEN shift ELSE 0 END]`;

/** Each limit that a coupon has had in each zone, and between which versions and times. */
const limitSpans: Table = {
  name: "limit_spans",
  query: `
    SELECT coupon_id, per, scope, max, zones.value #>> '{}' AS zone,
           greatest(limits.since, zones.since) AS since, least(limits.until, zones.until) AS until,
           greatest(limits.since_at, zones.since_at) AS since_at,
           least(limits.until_at, zones.until_at) AS until_at
    FROM (SELECT * FROM settings WHERE key = 'periodLimits' AND value <> '[]') limits
    JOIN settings zones USING (coupon_id), jsonb_to_recordset(limits.value) it (per text, scope text, max int)
    WHERE zones.key = 'timeZone' AND limits.since < zones.until AND zones.since < limits.until`,
};

/**
 * How many claims counted in its period just after each claim, by each kind of limit that its coupon
 * has had. If its creation was pruned, the claim's time has to say which limit was in force.
 */
const periodHistory: Table = {
  name: "period_history",
  query: `
    SELECT counted.*, max FROM (
      SELECT coupon_id, claim_id, user_id, per, scope, kind.zone, at, claimed_at_version, change,
             sum(change) OVER (
               PARTITION BY CASE scope WHEN 'USER' THEN user_id END, coupon_id, per, scope, kind.zone,
                            ${periodOf("at")}
               ORDER BY seq, at, claim_id, change DESC) AS used
      FROM (SELECT *, ${millis("claimed_at")} AS at FROM ${ISSUES_AND_RETURNS}) move
      JOIN (SELECT DISTINCT coupon_id, per, scope, zone FROM limit_spans) kind USING (coupon_id)
      ${offsetAt("at", "kind.zone")}
      WHERE EXISTS (SELECT FROM limit_spans)
    ) counted JOIN limit_spans USING (coupon_id, per, scope, zone)
    WHERE change = 1 AND coalesce(claimed_at_version >= since AND claimed_at_version < until,
                                  at > since_at AND (at >= until_at) IS NOT TRUE)`,
  rules: [
    {
      check: "period-limit",
      brokenWhen: "used > max",
      says: [
        "it was claim number %s of %s in its %s, when the limit was %s",
        "used",
        "CASE scope WHEN 'USER' THEN 'user ' || to_json(user_id) ELSE 'the coupon' END",
        "lower(per)",
        "max",
      ],
    },
  ],
};

/** The count on the coupon's row is of the period of its latest change, and of all users' claims. */
const storedCounts: Table = {
  name: "stored_counts",
  query: `
    SELECT id AS coupon_id, time_zone, it.* FROM coupons, jsonb_to_recordset(usage->'periods')
      it (per text, scope text, max int, start bigint, "end" bigint, used bigint)`,
};

/** Each limit beside its stored count. Either may be missing. */
const periodFacts: Table = {
  name: "period_facts",
  query: `
    SELECT coupon_id, NULL AS claim_id, per, scope, setting.max, stored.max AS stored_max, start, "end",
           used, coalesce(within, 0) AS within, later, ARRAY(
             SELECT ${periodOf("at")}::text FROM unnest(ARRAY[start - 1, start, "end" - 1, "end"]) at
             ${offsetAt("at", "time_zone")} ORDER BY at) AS edges
    FROM (
      SELECT id AS coupon_id, it.*
      FROM coupons, jsonb_to_recordset(period_limits) it (per text, scope text, max int)
    ) setting
    FULL JOIN stored_counts stored USING (coupon_id, per, scope)
    LEFT JOIN (
      SELECT coupon_id, per, scope, count(*) FILTER (WHERE ${millis("claimed_at")} < "end") AS within,
             count(*) FILTER (WHERE ${millis("claimed_at")} >= "end") AS later
      FROM claims JOIN stored_counts USING (coupon_id)
      WHERE EXISTS (SELECT FROM stored_counts) AND state <> 'RETURNED' AND ${millis("claimed_at")} >= start
      GROUP BY coupon_id, per, scope
    ) counted USING (coupon_id, per, scope)`,
  rules: [
    {
      check: "period-count",
      brokenWhen: "max IS DISTINCT FROM stored_max",
      says: [
        "its %s limit for each %s is %s, but is counted against %s",
        "lower(scope)",
        "lower(per)",
        "coalesce(max::text, 'not set')",
        "coalesce(stored_max::text, 'nothing')",
      ],
    },
    {
      check: "period-count",
      brokenWhen: "used <> within OR later > 0",
      says: [
        "it counts %s claims in the %s that starts %s, but has %s in it and %s after it",
        "used",
        "lower(per)",
        instant("start"),
        "within",
        "coalesce(later, 0)",
      ],
    },
    {
      check: "period-count",
      brokenWhen: "edges[1] = edges[2] OR edges[2] <> edges[3] OR edges[3] = edges[4]",
      says: [
        "the %s that it counts starts %s and ends %s, which is not one of its time zone",
        "lower(per)",
        instant("start"),
        instant('"end"'),
      ],
    },
  ],
};

export const PERIODS = [offsets, limitSpans, periodHistory, storedCounts, periodFacts];
