// What each user may have of a coupon.
import type { Table } from "./table.ts";

const RETURN_WAS_PRUNED = "(is_cut AND last_seq IS NULL)";

/**
 * Each claim's issue and return, for a running count in the order of `seq`. A claim with no event
 * counts as the latest. Those whose creation was pruned come first, unless their return was pruned too.
 */
export const ISSUES_AND_RETURNS = `(
  SELECT coupon_id, claim_id, user_id, allowance, claimed_at, claimed_at_version,
         CASE WHEN is_cut THEN 0 ELSE first_seq END AS seq, 1 AS change
  FROM claim_facts WHERE state <> 'RETURNED' OR (state = 'RETURNED' AND NOT ${RETURN_WAS_PRUNED})
  UNION ALL
  SELECT coupon_id, claim_id, user_id, NULL, claimed_at, NULL, last_seq, -1
  FROM claim_facts WHERE state = 'RETURNED' AND NOT ${RETURN_WAS_PRUNED}) move`;

/**
 * How many claims the user held just after each claim. The order of pruned ones is not known, so the
 * lowest limit goes first: if that order breaks a limit, any does.
 */
const holdings: Table = {
  name: "holdings",
  query: `
    SELECT coupon_id, claim_id, user_id, allowance, sum(change) OVER (
      PARTITION BY user_id, coupon_id ORDER BY seq, allowance, claim_id, change DESC) AS held
    FROM ${ISSUES_AND_RETURNS}`,
  rules: [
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
};

const retries: Table = {
  name: "retries",
  query: `
    SELECT coupon_id, max(id) AS claim_id, user_id, idempotency_key, count(*) AS made
    FROM claims WHERE idempotency_key IS NOT NULL GROUP BY coupon_id, user_id, idempotency_key`,
  rules: [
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
};

export const USERS = [holdings, retries];
