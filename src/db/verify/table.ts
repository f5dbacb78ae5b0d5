// The checks are one SQL statement. Each subject's file adds tables of facts to it, which set what the
// rows say beside what the audit trail says. None shares logic with the code that wrote them.

export interface Rule {
  check: string;
  /** An SQL condition. */
  brokenWhen: string;
  /** A template for SQL's `format`, and then its arguments. Users' text goes in as JSON, and codes never. */
  says: [template: string, ...values: string[]];
}

/** A WITH query, which later ones may read. With rules, it needs `coupon_id` and `claim_id`. */
export interface Table {
  name: string;
  query: string;
  rules?: Rule[];
}

/** Instants are in milliseconds since 1970. */
export const millis = (instant: string): string =>
  `(extract(epoch FROM (${instant})::timestamptz) * 1000)::bigint`;

export const instant = (millis: string): string =>
  `coalesce('at ' || (to_json(to_timestamp(${millis} / 1000.0)) #>> '{}'), 'never')`;
