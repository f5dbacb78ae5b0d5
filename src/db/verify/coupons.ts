// Each coupon's row against its claims and events.
import type { Table } from "./table.ts";
import { addTotals, totals } from "./totals.ts";
import { eventsWhere } from "./trail.ts";

/** Each coupon beside the sums of its claims and events. The coupon itself may be missing. */
const couponFacts: Table = {
  name: "coupon_facts",
  query: `
    SELECT coupon_id, NULL AS claim_id, version, quantity, stock, coalesce(issued, 0) AS issued,
           coalesce(edited, 0) + coalesce(stock_moves, 0) + coalesce(budget_moves, 0)
             + coalesce((totals->'budgetMoves')::bigint, 0) AS changes,
           redemptions_paused, coalesce(pauses, false) AS trail_paused
    FROM (SELECT id AS coupon_id, version, quantity, stock, redemptions_paused FROM coupons) coupon
    FULL JOIN (
      SELECT coupon_id, count(*) FILTER (WHERE state <> 'RETURNED') AS issued,
             count(*) + count(*) FILTER (WHERE state = 'RETURNED') AS stock_moves
      FROM claims GROUP BY coupon_id
    ) claimed USING (coupon_id)
    FULL JOIN (SELECT coupon_id, count(*) AS edited FROM edits GROUP BY coupon_id) own USING (coupon_id)
    LEFT JOIN (
      SELECT coupon_id, count(coupon_version) AS budget_moves FROM budget_steps GROUP BY coupon_id
    ) spending USING (coupon_id)
    LEFT JOIN pruned_totals USING (coupon_id)
    LEFT JOIN (
      SELECT DISTINCT ON (coupon_id) coupon_id, pauses FROM pauses ORDER BY coupon_id, seq DESC
    ) paused USING (coupon_id)`,
  rules: [
    {
      check: "oversold",
      brokenWhen: "issued > quantity",
      says: ["%s claims are out, and the quantity is %s", "issued", "quantity"],
    },
    {
      check: "stock",
      brokenWhen: "stock <> quantity - issued",
      says: [
        "the stock is %s, but %s less %s issued is %s",
        "stock",
        "quantity",
        "issued",
        "quantity - issued",
      ],
    },
    {
      check: "coupon-version",
      brokenWhen: "version <> changes",
      says: [
        "the version is %s, but its edits, claims, cancellations and changes to its pool and budgets make %s",
        "version",
        "changes",
      ],
    },
    {
      check: "coupon-settings",
      brokenWhen: "redemptions_paused <> trail_paused",
      says: ["redemptionsPaused is %s, but not in the audit trail", "to_json(redemptions_paused)"],
    },
    {
      check: "coupon-missing",
      brokenWhen: "version IS NULL",
      says: ["it has claims or events, but no row"],
    },
  ],
};

/** Each setting that a promise rests on, beside the value that the coupon's events last gave it. */
const storedSettings: Table = {
  name: "stored_settings",
  query: `
    SELECT id AS coupon_id, NULL AS claim_id, stored.key, stored.value AS in_row,
           coalesce(latest.value, 'null') AS in_trail
    FROM coupons CROSS JOIN jsonb_each(jsonb_build_object(
      'quantity', quantity, 'perUserLimit', per_user_limit, 'discount', discount, 'budgets', budgets,
      'periodLimits', period_limits, 'timeZone', time_zone, 'handsOutCodes', hands_out_codes)) stored
    LEFT JOIN settings latest ON coupon_id = id AND latest.key = stored.key AND until_at IS NULL`,
  rules: [
    {
      check: "coupon-settings",
      brokenWhen: "in_row <> in_trail",
      says: ["%s is %s, but the audit trail says %s", "key", "in_row", "in_trail"],
    },
  ],
};

/** For each coupon that has lost events of its claims: the totals of its rows, and of all its events. */
const prunedTotals: Table = {
  name: "totals",
  query: `
    SELECT coupon_id, NULL AS claim_id, key AS total, value::numeric AS in_trail,
           coalesce((of_rows->key)::numeric, 0) AS in_rows
    FROM pruned_totals pruned
    LEFT JOIN (
      SELECT coupon_id, ${totals("ofRows")} AS of_rows
      FROM claims JOIN pruned_totals USING (coupon_id) GROUP BY coupon_id
    ) stored USING (coupon_id)
    LEFT JOIN (
      SELECT coupon_id, ${totals("ofEvents")} AS of_events
      FROM ${eventsWhere("claim_id IS NOT NULL")} JOIN pruned_totals USING (coupon_id)
      GROUP BY coupon_id
    ) kept USING (coupon_id),
    jsonb_each(${addTotals("pruned.totals", "of_events")})
    WHERE key <> 'budgetMoves'`,
  rules: [
    {
      check: "pruned-totals",
      brokenWhen: "in_rows <> in_trail",
      says: [
        "the total of %s is %s in its claims, but %s in their pruned and kept events",
        "total",
        "in_rows",
        "in_trail",
      ],
    },
  ],
};

export const COUPONS = [couponFacts, storedSettings, prunedTotals];
