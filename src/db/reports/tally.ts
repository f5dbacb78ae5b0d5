// What each event adds to the statistics, and the other SQL that their writer and readers share.
import { COUNTS } from "../../domain/stats.ts";
import { Prisma } from "../generated/client.ts";

const { sql, raw } = Prisma;

const TOTALS = [...COUNTS, "subtotal", "amount_off", "refunded"];

/** A select list with one expression for each of the totals in `coupon_stats`. */
export function eachTotal(expression: (column: string) => string): Prisma.Sql {
  return raw(TOTALS.map((column) => `${expression(column)} AS ${column}`).join(", "));
}

export const TOTAL_COLUMNS = raw(TOTALS.join(", "));

/** A select list on rows of totals, whose rows are `Tally`s. */
export const TALLY_COLUMNS = raw(`currency, date_part('epoch', minute) * 1000 AS minute,
  ${COUNTS.join(", ")}, subtotal::text, amount_off::text AS "amountOff", refunded::text`);

/** The position of the last event that has been rolled up. */
export const ROLLED_UP_THROUGH = sql`(SELECT position FROM event_consumers WHERE name = 'stats')`;

/** The claim and the order of those of the events that leave a redemption with nothing off. */
export function zeroRedemptionsIn(events: Prisma.Sql): Prisma.Sql {
  return sql`SELECT claim_id, data ->> 'orderId' AS order_id FROM ${events} event
    WHERE CASE WHEN type IN ('claim.redeemed', 'claim.adjusted') THEN data ->> 'amountOff' = '0' END`;
}

/**
 * The totals of `events` for each coupon, currency and minute. `notRolledUp` has at least the
 * earlier events that are not yet rolled up, and is read only for a reversal of nothing.
 */
export function tally(events: Prisma.Sql, notRolledUp: Prisma.Sql): Prisma.Sql {
  // Only events with money have their data parsed, so a claim costs a few comparisons.
  return sql`
    SELECT coupon_id,
      CASE WHEN type IN ('claim.created', 'claim.cancelled') THEN ''
        ELSE coalesce(data ->> 'currency', '') END COLLATE "C" AS currency,
      date_bin('1 minute', occurred_at, 'epoch') AS minute,
      count(*) FILTER (WHERE type = 'claim.created') AS claims,
      count(*) FILTER (WHERE type = 'claim.cancelled') AS cancellations,
      count(*) FILTER (WHERE type = 'claim.redeemed') AS redemptions,
      count(*) FILTER (WHERE type = 'claim.reversed') AS reversals,
      coalesce(sum(CASE type WHEN 'claim.redeemed' THEN (data ->> 'subtotal')::bigint END), 0) AS subtotal,
      coalesce(sum(CASE type
        WHEN 'claim.redeemed' THEN (data ->> 'amountOff')::bigint
        WHEN 'claim.adjusted' THEN greatest(-(data ->> 'refunded')::bigint, 0) END), 0) AS amount_off,
      coalesce(sum(CASE type
        WHEN 'claim.reversed' THEN (data ->> 'amountOff')::bigint
        WHEN 'claim.adjusted' THEN greatest((data ->> 'refunded')::bigint, 0) END), 0) AS refunded
    FROM ${events} event
    WHERE CASE
      WHEN type IN ('claim.created', 'claim.cancelled', 'claim.redeemed') THEN true
      WHEN type = 'claim.adjusted' THEN data ->> 'refunded' <> '0'
      -- The reversal of a hold takes back nothing, and does not count.
      WHEN type = 'claim.reversed' THEN data ->> 'amountOff' <> '0'
        OR (SELECT true FROM zero_redemptions
            WHERE claim_id = event.claim_id AND order_id = event.data ->> 'orderId')
        OR ARRAY[claim_id || ' ' || (data ->> 'orderId')] <@ ARRAY(
          SELECT claim_id || ' ' || order_id FROM (${zeroRedemptionsIn(notRolledUp)}) zero)
      END
    GROUP BY 1, 2, 3`;
}

/** The currencies in which a coupon has totals, the empty one included, by one index look-up each. */
export function currenciesOf(couponId: Prisma.Sql): Prisma.Sql {
  const first = (condition: Prisma.Sql): Prisma.Sql => sql`(
    SELECT currency FROM coupon_stats WHERE coupon_id = ${couponId} AND ${condition}
    ORDER BY currency LIMIT 1)`;
  return sql`(
    WITH RECURSIVE seen (currency) AS (
      SELECT ${first(sql`true`)}
      UNION ALL
      SELECT ${first(sql`currency > seen.currency`)} FROM seen WHERE currency IS NOT NULL
    ) SELECT currency FROM seen WHERE currency IS NOT NULL)`;
}

/** The running totals as they stood just before a time. No row if nothing had happened by then. */
export function totalsBefore(
  couponId: Prisma.Sql,
  currency: Prisma.Sql,
  time: Prisma.Sql,
): Prisma.Sql {
  return sql`(
    SELECT currency, minute, ${TOTAL_COLUMNS} FROM coupon_stats
    WHERE coupon_id = ${couponId} AND currency = ${currency} AND minute < ${time}
    ORDER BY minute DESC LIMIT 1)`;
}
