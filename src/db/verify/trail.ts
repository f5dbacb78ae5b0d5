// The audit trail: every event, and what the coupons' own events say of their settings.
import { outboxEvents } from "../sql.ts";
import { millis, type Table } from "./table.ts";

const outbox: Table = {
  name: "outbox",
  query: `
    SELECT (SELECT head FROM event_feed) + row_number() OVER (ORDER BY id, ordinality) AS seq,
           type, "couponId" COLLATE "C", "claimId" COLLATE "C", actor, "occurredAt", data
    FROM pending_events, ${outboxEvents("jsonb")}`,
};

/**
 * Every event that is kept, pending ones last. Those of one coupon's row, or one claim's, are in order.
 * OFFSET stops the planner from parsing `data` again for each use of it.
 */
export const eventsWhere = (condition: string): string => `(
  SELECT position AS seq, type, coupon_id, claim_id, actor, ${millis("occurred_at")} AS at, data::jsonb
  FROM events WHERE ${condition}
  UNION ALL
  SELECT * FROM outbox pending (seq, type, coupon_id, claim_id) WHERE ${condition} OFFSET 0) event`;

/** Pruning keeps the gist of a coupon's own events, so only claims lose the start of their history. */
const edits: Table = {
  name: "edits",
  query: `
    SELECT seq, type, coupon_id, at, data FROM ${eventsWhere("claim_id IS NULL")}
    UNION ALL
    SELECT position, type, coupon_id, ${millis("occurred_at")}, data FROM pruned_edits`,
};

/** What a coupon has if it is older than the setting. */
const DEFAULTS = `'{"periodLimits": [], "timeZone": "UTC", "budgets": [], "handsOutCodes": false}'::jsonb`;

/** Each value that a setting has had, and the coupon's versions and the times between which it held. */
const settings: Table = {
  name: "settings",
  query: `
    SELECT coupon_id, key, since, lead(since, 1, 2147483647) OVER later AS until,
           at AS since_at, lead(at) OVER later AS until_at,
           CASE WHEN value ? 'percentOff'
             THEN value - 'percentOff'
               || jsonb_build_object('basisPoints', round((value->>'percentOff')::numeric * 100))
             ELSE nullif(value, 'null') END AS value
    FROM edits, CAST(data->>'version' AS int) since,
         jsonb_each(CASE type WHEN 'coupon.created' THEN ${DEFAULTS} ELSE '{}' END || (data->'to'))
    WHERE key IN ('quantity', 'perUserLimit', 'discount', 'redeemBy', 'claimLifetimeSeconds')
       OR ${DEFAULTS} ? key
    WINDOW later AS (PARTITION BY coupon_id, key ORDER BY since)`,
};

export const inForce = (alias: string, key: string, coupon: string, version: string): string => `
  LEFT JOIN settings ${alias} ON ${alias}.coupon_id = ${coupon} AND ${alias}.key = '${key}'
    AND ${version} >= ${alias}.since AND ${version} < ${alias}.until`;

/** Each event that pauses or resumes a coupon's redemptions. */
const pauses: Table = {
  name: "pauses",
  query: `
    SELECT * FROM (
      SELECT coupon_id, seq, CASE type
        WHEN 'coupon.paused' THEN nullif((data->'redemptions')::boolean, false)
        WHEN 'coupon.resumed' THEN false
        ELSE (data->'to'->'redemptionsPaused')::boolean END AS pauses
      FROM edits
    ) edit WHERE pauses IS NOT NULL`,
};

export const TRAIL = [outbox, edits, settings, pauses];
