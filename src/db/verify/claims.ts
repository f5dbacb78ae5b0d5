// Each claim's row against its events, and against its coupon's terms.
import { MONEY_RULES } from "./money.ts";
import { instant, millis, type Table } from "./table.ts";
import { inForce } from "./trail.ts";

/** Each claim beside its latest event. Either may be missing, and the event may have been pruned. */
const claimFacts: Table = {
  name: "claim_facts",
  query: `
    SELECT coalesce(c.coupon_id, e.coupon_id) AS coupon_id, coalesce(c.id, e.claim_id) AS claim_id,
           c.user_id, c.version, c.state, c.allowance, c.discount, c.subtotal, c.amount_off,
           c.currency, c.order_id, c.belongs_to_order, ${millis("c.expires_at")} AS expiry,
           c.shipping, c.eligible, c.hold_terms, c.claimed_at, e.claimed_at_version, e.uses,
           coalesce(e.is_cut, c.id <= last_claim_id, false) AS is_cut,
           coalesce(e.type = 'claim.adjusted', first_subtotal IS NOT NULL) AS is_adjusted,
           coalesce(e.new_expiry, e.expiry_before) AS trail_expiry,
           CASE WHEN e.new_state IS NULL THEN e.order_before ELSE e.order_id END AS trail_order_id,
           e.coupon_id AS trail_coupon_id, e.user_id AS trail_user_id, e.version AS trail_version,
           e.state AS trail_state, e.sale AS trail_sale, e.first_seq, e.seq AS last_seq,
           limits.value::int AS limit_in_force, offers.value AS discount_in_force
    FROM claims c FULL JOIN (SELECT * FROM steps WHERE is_last) e ON e.claim_id = c.id
    LEFT JOIN pruned_totals pruned ON pruned.coupon_id = c.coupon_id
    ${inForce("limits", "perUserLimit", "e.coupon_id", "e.claimed_at_version")}
    ${inForce("offers", "discount", "e.coupon_id", "e.claimed_at_version")}`,
  rules: [
    ...MONEY_RULES,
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
};

/** The terms of the claims whose creation was pruned, and whether their coupon ever offered each. */
const cutTerms: Table = {
  name: "cut_terms",
  query: `
    SELECT c.coupon_id, claim_id, allowance, discount,
           limits @> jsonb_build_array(allowance) AS limit_was_offered,
           discount = ANY(discounts) AS discount_was_offered
    FROM claim_facts c JOIN (
      SELECT coupon_id, jsonb_agg(DISTINCT value) FILTER (WHERE key = 'perUserLimit') AS limits,
             array_agg(DISTINCT value) FILTER (WHERE key = 'discount') AS discounts
      FROM settings JOIN pruned_totals USING (coupon_id) GROUP BY coupon_id
    ) offered USING (coupon_id)
    WHERE is_cut AND state IS NOT NULL`,
  rules: [
    {
      check: "claim-terms",
      brokenWhen: "NOT (limit_was_offered AND discount_was_offered)",
      says: [
        "its limit and discount are %s, which its coupon never offered",
        "json_build_array(allowance, discount)",
      ],
    },
  ],
};

export const CLAIMS = [claimFacts, cutTerms];
