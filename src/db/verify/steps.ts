// Each claim's life, as its events tell it.
import { instant, millis, type Table } from "./table.ts";
import { eventsWhere, inForce } from "./trail.ts";

const CLAIMED_AT_VERSION = "CASE type WHEN 'claim.created' THEN (data->>'couponVersion')::int END";

/** What each event of a claim sets. An extension sets the expiry, and leaves the state alone. */
const CLAIM_EVENTS = `
  SELECT seq, type, event.coupon_id, claim_id, actor, at, (data->>'version')::int AS version,
         (data->>'couponVersion')::int AS coupon_version, data->>'userId' AS user_id,
         data->>'orderId' AS order_id, data->>'currency' AS currency,
         (data->>'amountOff')::bigint AS amount_off, (data->>'refunded')::bigint AS refunded,
         data ? 'lapsed' AS says_lapsed, (claim_id <= last_claim_id) IS TRUE AS may_be_cut,
         CASE WHEN type IN ('claim.redeemed', 'claim.adjusted')
           THEN data - 'version' - 'userId' - 'refunded' - 'couponVersion' END AS sale,
         CASE WHEN type = 'claim.reserved' THEN ${millis("data->>'expiresAt'")} END AS held_until,
         CASE WHEN type = 'claim.extended' THEN ${millis("data->>'expiresAt'")}
              ELSE least(${millis("deadlines.value #>> '{}'")}, at + lifetimes.value::bigint * 1000)
         END AS new_expiry,
         CASE WHEN type = 'claim.extended' THEN NULL
              WHEN type = 'claim.reserved' THEN 'RESERVED'
              WHEN type IN ('claim.redeemed', 'claim.adjusted') THEN 'REDEEMED'
              WHEN type = 'claim.cancelled' THEN 'RETURNED'
              WHEN type = 'claim.revoked' OR data->>'restored' = 'false' THEN 'VOIDED'
              ELSE 'AVAILABLE' END AS new_state
  FROM ${eventsWhere("claim_id IS NOT NULL")} LEFT JOIN pruned_totals USING (coupon_id)
  ${inForce("deadlines", "redeemBy", "event.coupon_id", CLAIMED_AT_VERSION)}
  ${inForce("lifetimes", "claimLifetimeSeconds", "event.coupon_id", CLAIMED_AT_VERSION)}`;

/** The latest earlier event that set a state. `lag` cannot skip rows, but arrays compare by `seq` first. */
const BEFORE = `
  max(ARRAY[lpad(seq::text, 19, '0') COLLATE "C", new_state, order_id, held_until::text, amount_off::text])
    FILTER (WHERE new_state IS NOT NULL) OVER earlier`;

/**
 * Each event of a claim, with its place in that claim's life, and the claim as the event found it.
 * If the claim's creation was pruned it `is_cut`, and what came before is null until an event sets it.
 */
const steps: Table = {
  name: "steps",
  query: `
    SELECT *, count(*) FILTER (WHERE is_new_use) OVER (PARTITION BY claim_id ORDER BY seq) AS uses
    FROM (
      SELECT *, row_number() OVER life AS place, lead(seq) OVER life IS NULL AS is_last,
             may_be_cut AND first_value(version) OVER life > 1 AS is_cut,
             first_value(version) OVER life AS first_version,
             first_value(seq) OVER life AS first_seq,
             first_value(CASE type WHEN 'claim.created' THEN coupon_version END) OVER life
               AS claimed_at_version,
             max(new_expiry) OVER earlier AS expiry_before, ${BEFORE} AS before
      FROM (${CLAIM_EVENTS}) event
      WINDOW life AS (PARTITION BY claim_id ORDER BY seq),
             earlier AS (life ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)
    ) placed, LATERAL (
      SELECT before[2] AS state_before, before[3] AS order_before, before[5]::bigint AS amount_before,
             coalesce(at < before[4]::bigint, false) AS was_held,
             is_cut AND before IS NULL AS follows_cut,
             place + CASE WHEN is_cut THEN first_version - 1 ELSE 0 END AS step
    ) found, LATERAL (
      SELECT coalesce(new_state, state_before) AS state,
             type IN ('claim.reserved', 'claim.redeemed') AND NOT follows_cut
               AND NOT (was_held AND order_id = order_before) AS is_new_use
    ) made`,
  rules: [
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

export const STEPS = [steps];
