// What the rows and the audit trail each say, side by side. Nothing here shares logic with the code
// that wrote them.
import { addTotals, totals } from "./totals.ts";
import { inForce, millis, PAUSES, SETTINGS, STEPS, TRAIL } from "./trail.ts";

/** The money rule: take the percentage, round half up, apply the cap, clamp to the subtotal. */
const AMOUNT_DUE = `least(
  coalesce((discount->>'amountOff')::numeric,
           round(subtotal * (discount->>'basisPoints')::numeric * 0.0001)),
  (discount->>'maxAmountOff')::numeric, subtotal)`;

/** Each claim beside its latest event. Either may be missing, and the event may have been pruned. */
const CLAIM_FACTS = `
  SELECT coalesce(c.coupon_id, e.coupon_id) AS coupon_id, coalesce(c.id, e.claim_id) AS claim_id,
         c.user_id, c.version, c.state, c.allowance, c.discount, c.subtotal, c.amount_off,
         c.currency, c.order_id, c.belongs_to_order, ${millis("c.expires_at")} AS expiry,
         is_adjusted, e.uses, cut.is_cut,
         CASE WHEN is_adjusted AND subtotal < (discount->>'minSubtotal')::numeric THEN 0
              WHEN c.state = 'REDEEMED' THEN ${AMOUNT_DUE} END AS amount_due,
         coalesce(e.new_expiry, e.expiry_before) AS trail_expiry,
         CASE WHEN e.new_state IS NULL THEN e.order_before ELSE e.order_id END AS trail_order_id,
         e.coupon_id AS trail_coupon_id, e.user_id AS trail_user_id, e.version AS trail_version,
         e.state AS trail_state, e.sale AS trail_sale, e.first_seq, e.seq AS last_seq,
         limits.value::int AS limit_in_force, offers.value AS discount_in_force
  FROM claims c FULL JOIN (SELECT * FROM steps WHERE is_last) e ON e.claim_id = c.id
  LEFT JOIN pruned_totals pruned ON pruned.coupon_id = c.coupon_id
  CROSS JOIN LATERAL (
    SELECT coalesce(e.is_cut, c.id <= last_claim_id, false) AS is_cut,
           coalesce(e.type = 'claim.adjusted', first_subtotal IS NOT NULL) AS is_adjusted
  ) cut
  ${inForce("limits", "perUserLimit", "e.coupon_id", "e.claimed_at_version")}
  ${inForce("offers", "discount", "e.coupon_id", "e.claimed_at_version")}`;

/** The terms of the claims whose creation was pruned, and whether their coupon ever offered each. */
const CUT_TERMS = `
  SELECT c.coupon_id, claim_id, allowance, discount,
         limits @> jsonb_build_array(allowance) AS limit_was_offered,
         discount = ANY(discounts) AS discount_was_offered
  FROM claim_facts c JOIN (
    SELECT coupon_id, jsonb_agg(DISTINCT value) FILTER (WHERE key = 'perUserLimit') AS limits,
           array_agg(DISTINCT value) FILTER (WHERE key = 'discount') AS discounts
    FROM settings JOIN pruned_totals USING (coupon_id) GROUP BY coupon_id
  ) offered USING (coupon_id)
  WHERE is_cut AND state IS NOT NULL`;

const RETURN_WAS_PRUNED = "(is_cut AND last_seq IS NULL)";

/**
 * How many claims the user held just after each claim. One with no event counts as the latest. Those
 * whose creation was pruned come first, lowest limit first: if that order breaks a limit, any does.
 */
const HOLDINGS = `
  SELECT coupon_id, claim_id, user_id, allowance,
         sum(change) OVER (PARTITION BY coupon_id, user_id 
           ORDER BY seq, allowance, claim_id, change DESC) AS held
  FROM (
    SELECT coupon_id, claim_id, user_id, allowance, CASE WHEN is_cut THEN 0 ELSE first_seq END AS seq,
           1 AS change
    FROM claim_facts WHERE state <> 'RETURNED' OR (state = 'RETURNED' AND NOT ${RETURN_WAS_PRUNED})
    UNION ALL
    SELECT coupon_id, claim_id, user_id, NULL, last_seq, -1
    FROM claim_facts WHERE state = 'RETURNED' AND NOT ${RETURN_WAS_PRUNED}
  ) moves`;

const RETRIES = `
  SELECT coupon_id, max(id) AS claim_id, user_id, idempotency_key, count(*) AS made
  FROM claims WHERE idempotency_key IS NOT NULL GROUP BY coupon_id, user_id, idempotency_key`;

/** The orders that have several claims. A lapsed hold counts: it is ended before another is taken. */
const SHARED_ORDERS = `
  SELECT (max(ARRAY[id, coupon_id]))[2] AS coupon_id, max(id) AS claim_id, order_id, count(*) AS taken,
         bool_and(may_share_order AND NOT belongs_to_order) AS predates_rule
  FROM claims WHERE order_id IS NOT NULL GROUP BY order_id HAVING count(*) > 1`;

/** For each claim and order, what the claim's row, the index of reversals and the trail say of a refund. */
const REFUNDS = `
  SELECT coalesce(max(coupon_id), '') AS coupon_id, claim_id, order_id,
         bool_or(source = 'row') AS in_row, bool_or(source = 'index') AS in_index,
         min(seq) FILTER (WHERE source = 'claim.reversed') AS reversed_seq, max(seq) AS last_seq,
         (claim_id <= max(last_claim_id)) IS TRUE AS may_be_cut
  FROM (
    SELECT coupon_id, id AS claim_id, unnest(reversed_orders) AS order_id, 'row' AS source,
           NULL::bigint AS seq
    FROM claims WHERE reversed_orders <> '{}'
    UNION ALL
    SELECT coupon_id, claim_id, reversals.order_id, 'index', NULL
    FROM reversals LEFT JOIN claims ON id = claim_id
    UNION ALL
    SELECT coupon_id, claim_id, order_id, type, seq FROM steps
    WHERE is_new_use OR type = 'claim.reversed'
      OR (follows_cut AND type IN ('claim.reserved', 'claim.redeemed'))
  ) mention LEFT JOIN pruned_totals USING (coupon_id) GROUP BY claim_id, order_id`;

/**
 * Each time a claim went to a new order, beside the latest pause and resume of redemptions. A pause
 * waits for the writers that have not seen it, so the trail has them in their true order.
 */
const USES = `
  SELECT *, max(seq) FILTER (WHERE pauses) OVER so_far AS paused_seq,
         coalesce(max(seq) FILTER (WHERE NOT pauses) OVER so_far, 0) AS resumed_seq
  FROM (
    SELECT coupon_id, seq, pauses, NULL AS claim_id, NULL AS order_id FROM pauses
    UNION ALL
    SELECT coupon_id, seq, NULL, claim_id, order_id FROM steps
    WHERE is_new_use AND coupon_id IN (SELECT coupon_id FROM pauses WHERE pauses)
  ) event WINDOW so_far AS (PARTITION BY coupon_id ORDER BY seq)`;

/** Each coupon beside the sums of its claims and events. The coupon itself may be missing. */
const COUPON_FACTS = `
  SELECT id AS coupon_id, NULL AS claim_id, version, quantity, stock, per_user_limit, discount,
         coalesce(issued, 0) AS issued, coalesce(edits, 0) + coalesce(moves, 0) AS changes,
         quantities.value::int AS trail_quantity, limits.value::int AS trail_limit,
         offers.value AS trail_discount, redemptions_paused, coalesce(pauses, false) AS trail_paused
  FROM (
    SELECT *, coupon_id AS id FROM (
      SELECT id AS coupon_id, version, quantity, stock, per_user_limit, discount, redemptions_paused
      FROM coupons
    ) coupon
    FULL JOIN (
      SELECT coupon_id, count(*) FILTER (WHERE state <> 'RETURNED') AS issued,
             count(*) + count(*) FILTER (WHERE state = 'RETURNED') AS moves
      FROM claims GROUP BY coupon_id
    ) claimed USING (coupon_id)
    FULL JOIN (
      SELECT coupon_id, count(*) AS edits FROM trail WHERE claim_id IS NULL GROUP BY coupon_id
    ) edited USING (coupon_id)
    LEFT JOIN (
      SELECT DISTINCT ON (coupon_id) coupon_id, pauses FROM pauses ORDER BY coupon_id, seq DESC
    ) paused USING (coupon_id)
  ) c
  ${inForce("quantities", "quantity", "c.id", "c.version")}
  ${inForce("limits", "perUserLimit", "c.id", "c.version")}
  ${inForce("offers", "discount", "c.id", "c.version")}`;

/** For each coupon that has lost events of its claims: the totals of its rows, and of all its events. */
const PRUNED_TOTALS = `
  SELECT coupon_id, NULL AS claim_id, key AS total, value::numeric AS in_trail,
         coalesce((of_rows->key)::numeric, 0) AS in_rows
  FROM pruned_totals pruned
  LEFT JOIN (
    SELECT coupon_id, ${totals("ofRows")} AS of_rows
    FROM claims JOIN pruned_totals USING (coupon_id) GROUP BY coupon_id
  ) stored USING (coupon_id)
  LEFT JOIN (
    SELECT coupon_id, ${totals("ofEvents")} AS of_events
    FROM trail JOIN pruned_totals USING (coupon_id) WHERE claim_id IS NOT NULL GROUP BY coupon_id
  ) kept USING (coupon_id),
  jsonb_each(${addTotals("pruned.totals", "of_events")})
  WHERE key <> 'budgetMoves'`;

export const FACTS = `
  WITH trail AS (${TRAIL}), settings AS (${SETTINGS}), pauses AS (${PAUSES}), steps AS (${STEPS}),
       claim_facts AS (${CLAIM_FACTS}), holdings AS (${HOLDINGS}), retries AS (${RETRIES}),
       shared_orders AS (${SHARED_ORDERS}), refunds AS (${REFUNDS}), uses AS (${USES}),
       coupon_facts AS (${COUPON_FACTS}), cut_terms AS (${CUT_TERMS}), totals AS (${PRUNED_TOTALS})`;
