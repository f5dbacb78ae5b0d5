export interface Rule {
  check: string;
  /** An SQL condition. */
  brokenWhen: string;
  /** A template for SQL's `format`, and then its arguments. Users' text goes in as JSON. */
  says: [template: string, ...values: string[]];
}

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
      check: "coupon-missing",
      brokenWhen: "version IS NULL",
      says: ["it has claims or events, but no row"],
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
      brokenWhen: `state = 'REDEEMED'
        AND (currency <> discount->>'currency' OR subtotal < (discount->>'minSubtotal')::numeric)`,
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
      brokenWhen: "trail_state IS NULL",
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
      brokenWhen: `state_before IN ('RETURNED', 'VOIDED')
        OR (state_before = 'REDEEMED') <> (type = 'claim.reversed')`,
      says: ["%s happened while it was %s", "type", "state_before"],
    },
  ],
};
