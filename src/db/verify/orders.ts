// Which orders took claims, and when they might.
import type { Table } from "./table.ts";

/** The orders with several claims on one target. A lapsed hold counts: it is ended before another is taken. */
const sharedOrders: Table = {
  name: "shared_orders",
  query: `
    SELECT (max(ARRAY[id, coupon_id]))[2] AS coupon_id, max(id) AS claim_id, order_id, count(*) AS taken,
           bool_and(may_share_order AND NOT belongs_to_order) AS predates_rule, target
    FROM (SELECT *, coalesce(discount->>'appliesTo', 'GOODS') AS target FROM claims) claim
    WHERE order_id IS NOT NULL GROUP BY order_id, target HAVING count(*) > 1`,
  rules: [
    {
      check: "order-shared",
      brokenWhen: "NOT predates_rule",
      says: ["order %s has %s claims on its %s", "to_json(order_id)", "taken", "lower(target)"],
    },
  ],
};

/** For each claim and order, what the claim's row, the index of reversals and the trail say of a refund. */
const refunds: Table = {
  name: "refunds",
  query: `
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
    ) mention LEFT JOIN pruned_totals USING (coupon_id) GROUP BY claim_id, order_id`,
  rules: [
    {
      check: "reversal-record",
      brokenWhen: `in_row <> in_index
        OR (in_row <> (reversed_seq IS NOT NULL) AND NOT (in_row AND may_be_cut))`,
      says: [
        "its row, the table of reversals and the audit trail differ on whether order %s was reversed: %s",
        "to_json(order_id)",
        "json_build_array(in_row, in_index, reversed_seq IS NOT NULL)",
      ],
    },
    {
      check: "reversal-ignored",
      brokenWhen: "last_seq > coalesce(reversed_seq, CASE WHEN in_row AND may_be_cut THEN 0 END)",
      says: ["order %s used it again after a refund", "to_json(order_id)"],
    },
  ],
};

/**
 * Each time a claim went to a new order, beside the latest pause and resume of redemptions. A pause
 * waits for the writers that have not seen it, so the trail has them in their true order.
 */
const uses: Table = {
  name: "uses",
  query: `
    SELECT *, max(seq) FILTER (WHERE pauses) OVER so_far AS paused_seq,
           coalesce(max(seq) FILTER (WHERE NOT pauses) OVER so_far, 0) AS resumed_seq
    FROM (
      SELECT coupon_id, seq, pauses, NULL AS claim_id, NULL AS order_id FROM pauses
      UNION ALL
      SELECT coupon_id, seq, NULL, claim_id, order_id FROM steps
      WHERE is_new_use AND coupon_id IN (SELECT coupon_id FROM pauses WHERE pauses)
    ) event WINDOW so_far AS (PARTITION BY coupon_id ORDER BY seq)`,
  rules: [
    {
      check: "redemptions-paused",
      brokenWhen: "claim_id IS NOT NULL AND paused_seq > resumed_seq",
      says: ["order %s took it while redemptions were paused", "to_json(order_id)"],
    },
  ],
};

export const ORDERS = [sharedOrders, refunds, uses];
