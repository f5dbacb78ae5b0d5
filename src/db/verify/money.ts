// The money rule, as rules on `claim_facts`.
import type { Rule } from "./table.ts";

const HAS_TAGS = "discount ?| '{itemTags,excludedTags}'";
const IS_ON_SHIPPING = "discount->>'appliesTo' = 'SHIPPING'";

/** SQL for the parts of an order that the rule reads. */
type Order = Record<"subtotal" | "shipping" | "currency", string>;

const SPENT: Order = { subtotal: "subtotal", shipping: "shipping", currency: "currency" };
const HELD: Order = {
  subtotal: "(hold_terms->>'subtotal')::bigint",
  shipping: "(hold_terms->>'shipping')::bigint",
  currency: "(hold_terms->>'currency')",
};

/** The discount's amounts in the order's currency, or null if it has none. */
const termsFor = ({ currency }: Order): string => `
  CASE WHEN discount->>'currency' <> ${currency} THEN jsonb_path_query_first(discount,
    '$.otherCurrencies[*] ? (@.currency == $wanted)', jsonb_build_object('wanted', ${currency}))
  ELSE discount END`;

const term = (order: Order, name: string): string => `(${termsFor(order)}->>'${name}')::numeric`;

/** Take the fixed amount or the percentage, rounded half up. Apply the cap, and clamp to the base. */
function amountDue(order: Order): string {
  const base = `CASE WHEN ${HAS_TAGS} THEN eligible
    WHEN ${IS_ON_SHIPPING} THEN coalesce(${order.shipping}, 0) ELSE ${order.subtotal} END`;
  const share = `round(${base} * (discount->>'basisPoints')::numeric * 0.0001)`;
  return `CASE WHEN is_adjusted AND ${order.subtotal} < ${term(order, "minSubtotal")} THEN 0
    ELSE least(coalesce(${term(order, "amountOff")}, ${share}), ${term(order, "maxAmountOff")}, ${base}) END`;
}

export const MONEY_RULES: Rule[] = [
  {
    check: "redemption-amount",
    brokenWhen: `state = 'REDEEMED' AND amount_off IS DISTINCT FROM ${amountDue(SPENT)}`,
    says: [
      "%s was taken off %s, but its discount gives %s",
      "amount_off",
      "subtotal",
      amountDue(SPENT),
    ],
  },
  {
    // The order's lines are not stored, so only the bounds of their sum can be checked.
    check: "redemption-amount",
    brokenWhen: `state = 'REDEEMED' AND ${HAS_TAGS} AND (CASE WHEN ${IS_ON_SHIPPING}
      THEN eligible = coalesce(shipping, 0) OR (eligible = 0 AND is_adjusted)
      ELSE eligible BETWEEN 0 AND subtotal END) IS NOT TRUE`,
    says: [
      "its discount was taken from %s, which does not fit a subtotal of %s and shipping of %s",
      "coalesce(eligible::text, 'no stored sum')",
      "subtotal",
      "coalesce(shipping, 0)",
    ],
  },
  {
    check: "redemption-terms",
    brokenWhen: `state = 'REDEEMED' AND (${termsFor(SPENT)} IS NULL
      OR (subtotal < ${term(SPENT, "minSubtotal")} AND NOT is_adjusted))`,
    says: ["an order of %s %s does not qualify for %s", "subtotal", "currency", "discount"],
  },
  {
    check: "redemption-record",
    brokenWhen: `state = 'REDEEMED' AND NOT '{"shipping": 0}' || trail_sale @> jsonb_build_object(
      'orderId', order_id, 'subtotal', subtotal, 'currency', currency, 'amountOff', amount_off,
      'shipping', coalesce(shipping, 0), 'total', subtotal + coalesce(shipping, 0) - amount_off)`,
    says: [
      "order %s took %s off %s %s with shipping of %s, but the audit trail says %s",
      "to_json(order_id)",
      "amount_off",
      "subtotal",
      "currency",
      "coalesce(shipping, 0)",
      "trail_sale",
    ],
  },
  {
    check: "hold-amount",
    brokenWhen: `state = 'RESERVED' AND NOT ${HAS_TAGS}
      AND (hold_terms->>'amountOff')::bigint <> ${amountDue(HELD)}`,
    says: ["it holds %s, but its discount gives %s", "hold_terms->'amountOff'", amountDue(HELD)],
  },
];
