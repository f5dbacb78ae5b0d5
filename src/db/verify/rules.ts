export interface Rule {
  check: string;
  /** An SQL condition. */
  brokenWhen: string;
  /** A template for SQL's `format`, and then its arguments. Users' text goes in as JSON. */
  says: [template: string, ...values: string[]];
}

const instant = (millis: string): string =>
  `coalesce('at ' || (to_json(to_timestamp(${millis} / 1000.0)) #>> '{}'), 'never')`;

/** The rules that each table of `FACTS` must keep. */
export const RULES: Record<string, Rule[]> = {
  coupon_facts: [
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
        "the version is %s, but its edits, claims and cancellations make %s",
        "version",
        "changes",
      ],
    },
    {
      check: "coupon-settings",
      brokenWhen: `version IS NOT NULL AND (quantity, per_user_limit, discount)
        IS DISTINCT FROM (trail_quantity, trail_limit, trail_discount)`,
      says: [
        "its quantity, limit and discount are %s, but the audit trail says %s",
        "json_build_array(quantity, per_user_limit, discount)",
        "json_build_array(trail_quantity, trail_limit, trail_discount)",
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
  totals: [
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
  cut_terms: [
    {
      check: "claim-terms",
      brokenWhen: "NOT (limit_was_offered AND discount_was_offered)",
      says: [
        "its limit and discount are %s, which its coupon never offered",
        "json_build_array(allowance, discount)",
      ],
    },
  ],
  holdings: [
    {
      check: "user-limit",
      brokenWhen: "held > allowance",
      says: [
        "it gave user %s %s claims when the limit was %s",
        "to_json(user_id)",
        "held",
        "allowance",
      ],
    },
  ],
  retries: [
    {
      check: "idempotency",
      brokenWhen: "made > 1",
      says: [
        "key %s of user %s made %s claims",
        "to_json(idempotency_key)",
        "to_json(user_id)",
        "made",
      ],
    },
  ],
  shared_orders: [
    {
      check: "order-shared",
      brokenWhen: "NOT predates_rule",
      says: ["order %s has %s claims", "to_json(order_id)", "taken"],
    },
  ],
  refunds: [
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
  uses: [
    {
      check: "redemptions-paused",
      brokenWhen: "claim_id IS NOT NULL AND paused_seq > resumed_seq",
      says: ["order %s took it while redemptions were paused", "to_json(order_id)"],
    },
  ],
  claim_facts: [
    {
      check: "redemption-amount",
      brokenWhen: "state = 'REDEEMED' AND amount_off IS DISTINCT FROM amount_due",
      says: [
        "%s was taken off %s, but its discount gives %s",
        "amount_off",
        "subtotal",
        "amount_due",
      ],
    },
    {
      check: "redemption-terms",
      brokenWhen: `state = 'REDEEMED' AND (currency <> discount->>'currency'
        OR (subtotal < (discount->>'minSubtotal')::numeric AND NOT is_adjusted))`,
      says: ["an order of %s %s does not qualify for %s", "subtotal", "currency", "discount"],
    },
    {
      check: "redemption-record",
      brokenWhen: `state = 'REDEEMED' AND trail_sale <> jsonb_build_object(
        'orderId', order_id, 'subtotal', subtotal, 'currency', currency, 'amountOff', amount_off)`,
      says: [
        "order %s took %s off %s %s, but the audit trail says %s",
        "to_json(order_id)",
        "amount_off",
        "subtotal",
        "currency",
        "trail_sale",
      ],
    },
    {
      check: "claim-terms",
      brokenWhen: `state IS NOT NULL AND discount_in_force IS NOT NULL
        AND (allowance, discount) IS DISTINCT FROM (limit_in_force, discount_in_force)`,
      says: [
        "its limit and discount are %s, but those in force were %s",
        "json_build_array(allowance, discount)",
        "json_build_array(limit_in_force, discount_in_force)",
      ],
    },
    {
      check: "claim-expiry",
      brokenWhen: `state IS NOT NULL AND (discount_in_force IS NOT NULL OR trail_expiry IS NOT NULL)
        AND expiry IS DISTINCT FROM trail_expiry`,
      says: [
        "it expires %s, but its terms and extensions say %s",
        instant("expiry"),
        instant("trail_expiry"),
      ],
    },
    {
      check: "order-claim",
      brokenWhen:
        "belongs_to_order AND (state = 'AVAILABLE' OR uses > 1 OR (uses = 0 AND NOT is_cut))",
      says: ["it was issued for one order, but is %s and was taken %s times", "state", "uses"],
    },
    {
      check: "hold-record",
      brokenWhen: "state = 'RESERVED' AND order_id <> trail_order_id",
      says: [
        "order %s holds it, but the audit trail says %s",
        "to_json(order_id)",
        "to_json(trail_order_id)",
      ],
    },
    {
      check: "claim-state",
      brokenWhen: "state <> trail_state OR version <> trail_version",
      says: [
        "it is %s at version %s, but the audit trail leaves it %s at version %s",
        "state",
        "version",
        "trail_state",
        "trail_version",
      ],
    },
    {
      check: "claim-holder",
      brokenWhen: "user_id <> trail_user_id OR coupon_id <> trail_coupon_id",
      says: [
        "user %s holds it, but the audit trail gave it to %s, from %s",
        "to_json(user_id)",
        "to_json(trail_user_id)",
        "trail_coupon_id",
      ],
    },
    {
      check: "claim-missing",
      brokenWhen: "state IS NULL",
      says: ["it is in the audit trail, but has no row"],
    },
    {
      check: "claim-unrecorded",
      brokenWhen: "last_seq IS NULL AND NOT is_cut",
      says: ["it has a row, but is not in the audit trail"],
    },
  ],
  steps: [
    {
      check: "claim-history",
      brokenWhen: "version IS DISTINCT FROM step OR (type = 'claim.created') <> (step = 1)",
      says: ["its event number %s is %s at version %s", "step", "type", "version"],
    },
    {
      check: "claim-transition",
      brokenWhen: `state_before IN ('RETURNED', 'VOIDED') OR CASE type
        WHEN 'claim.adjusted' THEN state_before <> 'REDEEMED'
        WHEN 'claim.reversed' THEN state_before <> 'REDEEMED' AND NOT was_held
        WHEN 'claim.released' THEN state_before <> 'RESERVED'
        ELSE state_before = 'REDEEMED' END`,
      says: ["%s happened while it was %s", "type", "state_before"],
    },
    {
      check: "claim-transition",
      brokenWhen: `type IN ('claim.released', 'claim.adjusted', 'claim.reversed')
        AND order_id <> order_before`,
      says: [
        "%s names order %s, but the claim was with %s",
        "type",
        "to_json(order_id)",
        "to_json(order_before)",
      ],
    },
    {
      check: "hold-broken",
      brokenWhen: "was_held AND (is_new_use OR says_lapsed OR type = 'claim.cancelled')",
      says: ["%s ended the live hold of order %s", "type", "to_json(order_before)"],
    },
    {
      check: "claim-expiry",
      brokenWhen: `(is_new_use AND at >= expiry_before)
        OR (type = 'claim.extended' AND NOT coalesce(new_expiry > expiry_before, is_cut))
        OR (type = 'claim.cancelled' AND actor = 'system' AND order_before IS NULL
          AND NOT follows_cut AND NOT coalesce(at >= expiry_before, is_cut))`,
      says: [
        "%s happened %s, when it was to expire %s",
        "type",
        instant("at"),
        instant("expiry_before"),
      ],
    },
    {
      check: "refund-amount",
      brokenWhen: `(type = 'claim.adjusted' AND refunded <> amount_before - amount_off)
        OR (type = 'claim.reversed' AND amount_off <> coalesce(amount_before, 0) AND NOT follows_cut)`,
      says: [
        "%s gave back %s, which does not follow from the %s that was taken off",
        "type",
        "coalesce(refunded, amount_off)",
        "coalesce(amount_before, 0)",
      ],
    },
  ],
};
