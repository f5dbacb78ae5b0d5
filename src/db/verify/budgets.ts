// Each budget's stored sums against the claims, and against its amount: now, and after each step.
import { millis, type Table } from "./table.ts";
import { inForce } from "./trail.ts";

/** Reads no row if no coupon has ever had a budget. */
const OF_BUDGETED = `EXISTS (SELECT FROM budgeted) AND coupon_id IN (TABLE budgeted)`;

const budgeted: Table = {
  name: "budgeted",
  query: `
    SELECT coupon_id FROM settings WHERE key = 'budgets' AND value <> '[]'
    UNION SELECT id FROM coupons WHERE budgets <> '[]' OR usage->'budgets' <> '[]'`,
};

/** `held` is what the stored sum should be. `promised` also has the live holds that it leaves out. */
const spending: Table = {
  name: "spending",
  query: `
    SELECT coupon_id, coalesce(currency, hold_terms->>'currency') AS currency,
           coalesce(sum(amount_off), 0) AS spent,
           sum(hold) FILTER (WHERE held_until > held_after) AS held,
           sum(hold) FILTER (WHERE held_until > least(held_after, ${millis("clock_timestamp()")})) AS promised
    FROM (
      SELECT coupon_id, currency, amount_off, hold_terms, (hold_terms->>'amountOff')::bigint AS hold,
             ${millis("reserved_until")} AS held_until, (usage->>'heldAfter')::bigint AS held_after
      FROM claims JOIN coupons ON coupons.id = coupon_id WHERE order_id IS NOT NULL AND ${OF_BUDGETED}
    ) claim GROUP BY 1, 2`,
};

const budgetFacts: Table = {
  name: "budget_facts",
  query: `
    SELECT coupon_id, NULL AS claim_id, currency, budget.amount, stored.amount AS stored_amount,
           stored.spent AS stored_spent, stored.held AS stored_held, coalesce(spending.spent, 0) AS spent,
           coalesce(spending.held, 0) AS held, coalesce(promised, 0) AS promised
    FROM (
      SELECT id AS coupon_id, it.*
      FROM coupons, jsonb_to_recordset(budgets) it (currency text, amount bigint)
    ) budget
    FULL JOIN (
      SELECT id AS coupon_id, it.* FROM coupons,
        jsonb_to_recordset(usage->'budgets') it (currency text, amount bigint, spent bigint, held bigint)
    ) stored USING (coupon_id, currency)
    LEFT JOIN spending USING (coupon_id, currency)`,
  rules: [
    {
      check: "budget-overspent",
      brokenWhen: "spent + promised > amount",
      says: [
        "%s %s is spent and %s held, of a budget of %s",
        "spent",
        "currency",
        "promised",
        "amount",
      ],
    },
    {
      check: "budget-count",
      brokenWhen:
        "(stored_amount, stored_spent, stored_held) IS DISTINCT FROM (amount, spent, held)",
      says: [
        "the amount, spent and held of its %s budget are stored as %s, but its settings and claims make %s",
        "currency",
        "json_build_array(stored_amount, stored_spent, stored_held)",
        "json_build_array(amount, spent, held)",
      ],
    },
    {
      check: "budget-count",
      brokenWhen: "promised > held",
      says: ["its %s budget leaves out %s of live holds", "currency", "promised - held"],
    },
  ],
};

/** The steps of those coupons' claims. Each that moved a budget has a `coupon_version`. */
const budgetSteps: Table = {
  name: "budget_steps",
  query: `
    SELECT coupon_id, claim_id, seq, currency, coupon_version,
           CASE type WHEN 'claim.redeemed' THEN amount_off WHEN 'claim.adjusted' THEN -refunded
                     WHEN 'claim.reversed' THEN -amount_off ELSE 0 END AS change
    FROM steps WHERE type <> 'claim.created' AND ${OF_BUDGETED}`,
};

/** What had been spent just after each step. It counts back from the rows, so it needs no pruned event. */
const budgetHistory: Table = {
  name: "budget_history",
  query: `
    SELECT step.*, coalesce(spending.spent, 0) - later_changes AS spent,
           jsonb_path_query_first(budgets.value, '$[*] ? (@.currency == $wanted).amount',
             jsonb_build_object('wanted', step.currency))::bigint AS amount
    FROM (
      SELECT *, sum(change) OVER (PARTITION BY coupon_id, currency ORDER BY seq DESC) - change AS later_changes
      FROM budget_steps WHERE change <> 0
    ) step
    LEFT JOIN spending USING (coupon_id, currency)
    ${inForce("budgets", "budgets", "step.coupon_id", "coupon_version")}`,
  rules: [
    {
      check: "budget-overspent",
      brokenWhen: "change > 0 AND spent > amount",
      says: ["it took the %s spent to %s, when the budget was %s", "currency", "spent", "amount"],
    },
  ],
};

/** The coupon's versions as its budget's steps and its edits name them. */
const budgetVersions: Table = {
  name: "budget_versions",
  query: `
    SELECT *, lag(version) OVER (PARTITION BY coupon_id ORDER BY seq) AS version_before
    FROM (
      SELECT coupon_id, claim_id, seq, coupon_version AS version FROM budget_steps
      WHERE coupon_version IS NOT NULL
      UNION ALL
      SELECT coupon_id, NULL, seq, (data->>'version')::int FROM edits WHERE ${OF_BUDGETED}
    ) event`,
  rules: [
    {
      check: "coupon-version",
      brokenWhen: "version <= version_before",
      says: [
        "an event takes the coupon to version %s, after version %s",
        "version",
        "version_before",
      ],
    },
  ],
};

export const BUDGETS = [
  budgeted,
  spending,
  budgetFacts,
  budgetSteps,
  budgetHistory,
  budgetVersions,
];
