// What the rows and the audit trail each say, side by side. Nothing here shares logic with the code
// that wrote them.

/** Every event, pending ones last. The events of one coupon's row, or one claim's, are in order. */
const TRAIL = `
  SELECT position AS seq, type, coupon_id, claim_id, data::jsonb FROM events
  UNION ALL
  SELECT (SELECT coalesce(max(position), 0) FROM events)
           + row_number() OVER (ORDER BY id, ordinality),
         type, "couponId" COLLATE "C", "claimId" COLLATE "C", data
  FROM pending_events, ROWS FROM (json_to_recordset(events) AS (
    type text, "couponId" text, "claimId" text, data jsonb
  )) WITH ORDINALITY`;

/** Each value that a setting has had, and the coupon's versions between which it was in force. */
const SETTINGS = `
  SELECT coupon_id, key, since,
         lead(since, 1, 2147483647) OVER (PARTITION BY coupon_id, key ORDER BY since) AS until,
         CASE WHEN value ? 'percentOff'
           THEN value - 'percentOff'
             || jsonb_build_object('basisPoints', round((value->>'percentOff')::numeric * 100))
           ELSE nullif(value, 'null') END AS value
  FROM trail, jsonb_each(data->'to'), CAST(data->>'version' AS int) since
  WHERE claim_id IS NULL AND key IN ('quantity', 'perUserLimit', 'discount')`;

/** Each event of a claim, with its place in that claim's life. */
const STEPS = `
  SELECT *, row_number() OVER life AS step, lag(state) OVER life AS state_before,
         lead(seq) OVER life IS NULL AS is_last, first_value(seq) OVER life AS first_seq,
         first_value(coupon_version) OVER life AS claimed_at_version
  FROM (
    SELECT seq, type, coupon_id, claim_id, (data->>'version')::int AS version,
           (data->>'couponVersion')::int AS coupon_version, data->>'userId' AS user_id,
           CASE WHEN type = 'claim.redeemed' THEN data - 'version' - 'userId' - 'total' END AS sale,
           CASE WHEN type = 'claim.reserved' THEN 'RESERVED'
                WHEN type = 'claim.redeemed' THEN 'REDEEMED'
                WHEN type = 'claim.cancelled' THEN 'RETURNED'
                WHEN data->>'restored' = 'false' THEN 'VOIDED'
                ELSE 'AVAILABLE' END AS state
    FROM trail WHERE claim_id IS NOT NULL
  ) event
  WINDOW life AS (PARTITION BY claim_id ORDER BY seq)`;

/** The money rule: take the percentage, round half up, apply the cap, clamp to the subtotal. */
const AMOUNT_DUE = `least(
  coalesce((discount->>'amountOff')::numeric,
           round(subtotal * (discount->>'basisPoints')::numeric * 0.0001)),
  (discount->>'maxAmountOff')::numeric, subtotal)`;

const inForce = (alias: string, key: string, coupon: string, version: string): string => `
  LEFT JOIN settings ${alias} ON ${alias}.coupon_id = ${coupon} AND ${alias}.key = '${key}'
    AND ${version} >= ${alias}.since AND ${version} < ${alias}.until`;

/** Each claim beside its latest event. Either may be missing. */
const CLAIM_FACTS = `
  SELECT coalesce(c.coupon_id, e.coupon_id) AS coupon_id, coalesce(c.id, e.claim_id) AS claim_id,
         c.user_id, c.version, c.state, c.allowance, c.discount, c.subtotal, c.amount_off,
         c.currency, c.order_id, CASE WHEN c.state = 'REDEEMED' THEN ${AMOUNT_DUE} END AS amount_due,
         e.coupon_id AS trail_coupon_id, e.user_id AS trail_user_id, e.version AS trail_version,
         e.state AS trail_state, e.sale AS trail_sale, e.first_seq, e.seq AS last_seq,
         limits.value::int AS limit_in_force, offers.value AS discount_in_force
  FROM claims c FULL JOIN (SELECT * FROM steps WHERE is_last) e ON e.claim_id = c.id
  ${inForce("limits", "perUserLimit", "e.coupon_id", "e.claimed_at_version")}
  ${inForce("offers", "discount", "e.coupon_id", "e.claimed_at_version")}`;

/** How many claims the user held just after each claim. One with no event counts as the latest. */
const HOLDINGS = `
  SELECT coupon_id, claim_id, user_id, allowance,
         sum(change) OVER (PARTITION BY coupon_id, user_id ORDER BY seq, claim_id, change DESC) AS held
  FROM (
    SELECT coupon_id, claim_id, user_id, allowance, first_seq AS seq, 1 AS change
    FROM claim_facts WHERE state IS NOT NULL
    UNION ALL
    SELECT coupon_id, claim_id, user_id, NULL, last_seq, -1
    FROM claim_facts WHERE state = 'RETURNED'
  ) moves`;

const RETRIES = `
  SELECT coupon_id, max(id) AS claim_id, user_id, idempotency_key, count(*) AS made
  FROM claims WHERE idempotency_key IS NOT NULL GROUP BY coupon_id, user_id, idempotency_key`;

/** Each coupon beside the sums of its claims and events. The coupon itself may be missing. */
const COUPON_FACTS = `
  SELECT id AS coupon_id, NULL AS claim_id, version, quantity, stock, per_user_limit, discount,
         coalesce(issued, 0) AS issued, coalesce(edits, 0) + coalesce(moves, 0) AS changes,
         quantities.value::int AS trail_quantity, limits.value::int AS trail_limit,
         offers.value AS trail_discount
  FROM (
    SELECT *, coupon_id AS id FROM (
      SELECT id AS coupon_id, version, quantity, stock, per_user_limit, discount FROM coupons
    ) coupon
    FULL JOIN (
      SELECT coupon_id, count(*) FILTER (WHERE state <> 'RETURNED') AS issued,
             count(*) + count(*) FILTER (WHERE state = 'RETURNED') AS moves
      FROM claims GROUP BY coupon_id
    ) claimed USING (coupon_id)
    FULL JOIN (
      SELECT coupon_id, count(*) AS edits FROM trail WHERE claim_id IS NULL GROUP BY coupon_id
    ) edited USING (coupon_id)
  ) c
  ${inForce("quantities", "quantity", "c.id", "c.version")}
  ${inForce("limits", "perUserLimit", "c.id", "c.version")}
  ${inForce("offers", "discount", "c.id", "c.version")}`;

export const FACTS = `
  WITH trail AS (${TRAIL}), settings AS (${SETTINGS}), steps AS (${STEPS}),
       claim_facts AS (${CLAIM_FACTS}), holdings AS (${HOLDINGS}), retries AS (${RETRIES}),
       coupon_facts AS (${COUPON_FACTS})`;
