// What the audit trail alone says. Instants are in milliseconds since 1970.

export const millis = (instant: string): string =>
  `(extract(epoch FROM (${instant})::timestamptz) * 1000)::bigint`;

/**
 * Every event, pending ones last. The events of one coupon's row, or one claim's, are in order.
 * Pruning keeps the gist of a coupon's own events, so only claims lose the start of their history.
 */
export const TRAIL = `
  SELECT position AS seq, type, coupon_id, claim_id, actor, ${millis("occurred_at")} AS at, data::jsonb
  FROM events
  UNION ALL
  SELECT position, type, coupon_id, NULL, NULL, ${millis("occurred_at")}, data FROM pruned_edits
  UNION ALL
  SELECT (SELECT head FROM event_feed) + row_number() OVER (ORDER BY id, ordinality),
         type, "couponId" COLLATE "C", "claimId" COLLATE "C", actor, "occurredAt", data
  FROM pending_events, ROWS FROM (json_to_recordset(events) AS (
    type text, "couponId" text, "claimId" text, actor text, "occurredAt" bigint, data jsonb
  )) WITH ORDINALITY`;

/** Each value that a setting has had, and the coupon's versions between which it was in force. */
export const SETTINGS = `
  SELECT coupon_id, key, since,
         lead(since, 1, 2147483647) OVER (PARTITION BY coupon_id, key ORDER BY since) AS until,
         CASE WHEN value ? 'percentOff'
           THEN value - 'percentOff'
             || jsonb_build_object('basisPoints', round((value->>'percentOff')::numeric * 100))
           ELSE nullif(value, 'null') END AS value
  FROM trail, jsonb_each(data->'to'), CAST(data->>'version' AS int) since
  WHERE claim_id IS NULL
    AND key IN ('quantity', 'perUserLimit', 'discount', 'redeemBy', 'claimLifetimeSeconds')`;

export const inForce = (alias: string, key: string, coupon: string, version: string): string => `
  LEFT JOIN settings ${alias} ON ${alias}.coupon_id = ${coupon} AND ${alias}.key = '${key}'
    AND ${version} >= ${alias}.since AND ${version} < ${alias}.until`;

/** Each event that pauses or resumes a coupon's redemptions. */
export const PAUSES = `
  SELECT * FROM (
    SELECT coupon_id, seq, CASE type
      WHEN 'coupon.paused' THEN nullif((data->'redemptions')::boolean, false)
      WHEN 'coupon.resumed' THEN false
      ELSE (data->'to'->'redemptionsPaused')::boolean END AS pauses
    FROM trail WHERE claim_id IS NULL
  ) edit WHERE pauses IS NOT NULL`;

/** What each event of a claim sets. An extension sets the expiry, and leaves the state alone. */
const CLAIM_EVENTS = `
  SELECT seq, type, trail.coupon_id, claim_id, actor, at, (data->>'version')::int AS version,
         coupon_version, data->>'userId' AS user_id, data->>'orderId' AS order_id,
         (data->>'amountOff')::bigint AS amount_off, (data->>'refunded')::bigint AS refunded,
         data ? 'lapsed' AS says_lapsed, (claim_id <= last_claim_id) IS TRUE AS may_be_cut,
         CASE WHEN type IN ('claim.redeemed', 'claim.adjusted')
           THEN data - 'version' - 'userId' - 'total' - 'refunded' END AS sale,
         CASE WHEN type = 'claim.reserved' THEN ${millis("data->>'expiresAt'")} END AS held_until,
         CASE WHEN type = 'claim.extended' THEN ${millis("data->>'expiresAt'")}
              ELSE least(${millis("deadlines.value #>> '{}'")}, at + lifetimes.value::bigint * 1000)
         END AS new_expiry,
         CASE WHEN type = 'claim.extended' THEN NULL
              WHEN type = 'claim.reserved' THEN 'RESERVED'
              WHEN type IN ('claim.redeemed', 'claim.adjusted') THEN 'REDEEMED'
              WHEN type = 'claim.cancelled' THEN 'RETURNED'
              WHEN type = 'claim.revoked' OR data->>'restored' = 'false' THEN 'VOIDED'
              ELSE 'AVAILABLE' END AS new_state
  FROM trail LEFT JOIN pruned_totals USING (coupon_id)
  CROSS JOIN CAST(CASE type WHEN 'claim.created' THEN data->>'couponVersion' END AS int) coupon_version
  ${inForce("deadlines", "redeemBy", "trail.coupon_id", "coupon_version")}
  ${inForce("lifetimes", "claimLifetimeSeconds", "trail.coupon_id", "coupon_version")}
  WHERE claim_id IS NOT NULL`;

/** The latest earlier event that set a state. `lag` cannot skip rows, but arrays compare by `seq` first. */
const BEFORE = `
  max(ARRAY[lpad(seq::text, 19, '0') COLLATE "C", new_state, order_id, held_until::text, amount_off::text])
    FILTER (WHERE new_state IS NOT NULL) OVER earlier`;

/**
 * Each event of a claim, with its place in that claim's life, and the claim as the event found it.
 * If the claim's creation was pruned it `is_cut`, and what came before is null until an event sets it.
 */
export const STEPS = `
  SELECT *, count(*) FILTER (WHERE is_new_use) OVER (PARTITION BY claim_id ORDER BY seq) AS uses
  FROM (
    SELECT *, row_number() OVER life AS place, lead(seq) OVER life IS NULL AS is_last,
           may_be_cut AND first_value(version) OVER life > 1 AS is_cut,
           first_value(version) OVER life AS first_version,
           first_value(seq) OVER life AS first_seq,
           first_value(coupon_version) OVER life AS claimed_at_version,
           max(new_expiry) OVER earlier AS expiry_before, ${BEFORE} AS before
    FROM (${CLAIM_EVENTS}) event
    WINDOW life AS (PARTITION BY claim_id ORDER BY seq),
           earlier AS (life ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)
  ) placed, LATERAL (
    SELECT before[2] AS state_before, before[3] AS order_before, before[5]::bigint AS amount_before,
           coalesce(at < before[4]::bigint, false) AS was_held,
           is_cut AND before IS NULL AS follows_cut,
           place + CASE WHEN is_cut THEN first_version - 1 ELSE 0 END AS step
  ) found, LATERAL (
    SELECT coalesce(new_state, state_before) AS state,
           type IN ('claim.reserved', 'claim.redeemed') AND NOT follows_cut
             AND NOT (was_held AND order_id = order_before) AS is_new_use
  ) made`;
