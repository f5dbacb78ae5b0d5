// Sums over a coupon's claims that can be taken from their rows and from their events alike. Pruning
// stores the sums of the events that it deletes, so the two must still agree afterwards.

const amount = (field: string): string => `(data->>'${field}')::numeric`;

const TOTALS = {
  versions: { ofRows: "sum(version)", ofEvents: "count(*)" },
  claims: { ofRows: "count(*)", ofEvents: "count(*) FILTER (WHERE type = 'claim.created')" },
  cancelled: {
    ofRows: "count(*) FILTER (WHERE state = 'RETURNED')",
    ofEvents: "count(*) FILTER (WHERE type = 'claim.cancelled')",
  },
  voided: {
    ofRows: "count(*) FILTER (WHERE state = 'VOIDED')",
    ofEvents: `count(*) FILTER (WHERE type = 'claim.revoked'
      OR (type = 'claim.reversed' AND data->>'restored' = 'false'))`,
  },
  reversals: {
    ofRows: "sum(cardinality(reversed_orders))",
    ofEvents: "count(*) FILTER (WHERE type = 'claim.reversed')",
  },
  /** A checksum: it adds up all currencies. */
  amountOff: {
    ofRows: "sum(amount_off)",
    ofEvents: `sum(CASE type WHEN 'claim.redeemed' THEN ${amount("amountOff")}
      WHEN 'claim.adjusted' THEN -${amount("refunded")}
      WHEN 'claim.reversed' THEN -${amount("amountOff")} END)`,
  },
  /** The rows have no such sum. It is part of the coupon's version. */
  budgetMoves: {
    ofRows: null,
    ofEvents:
      "count(*) FILTER (WHERE type <> 'claim.created' AND data->'couponVersion' IS NOT NULL)",
  },
};

/** An aggregate over claims, or over their events, that gives the totals as one jsonb object. */
export function totals(source: "ofRows" | "ofEvents"): string {
  const fields = Object.entries(TOTALS)
    .filter(([, total]) => total[source] !== null)
    .map(([name, total]) => `'${name}', coalesce(${total[source]}, 0)`);
  return `jsonb_build_object(${fields.join(", ")})`;
}

export const addTotals = (one: string, other: string): string => `(
  SELECT jsonb_object_agg(key, value::numeric + coalesce((${other}->key)::numeric, 0))
  FROM jsonb_each(${one}))`;
