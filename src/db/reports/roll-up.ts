// Events are rolled up by the transaction that numbers them, under the feed's lock. The totals and
// the consumer's position move in one statement, so each event counts exactly once. Going by that
// position also takes in what 0.1.0 stored, or numbers while it runs beside this release.
import type { Session } from "../database.ts";
import { Prisma } from "../generated/client.ts";
import type { Transaction } from "../transaction.ts";
import {
  eachTotal,
  ROLLED_UP_THROUGH,
  tally,
  TOTAL_COLUMNS,
  totalsBefore,
  zeroRedemptionsIn,
} from "./tally.ts";

const { sql } = Prisma;

/** How many older events one transaction takes on, besides those that it has numbered. */
const CATCH_UP_STEP = 10_000;

export const IS_ROLL_UP_BEHIND = sql`${ROLLED_UP_THROUGH} <
  (SELECT position FROM events ORDER BY position DESC LIMIT 1)`;

export async function isRollUpBehind(db: Session): Promise<boolean> {
  return (await db.query(sql`SELECT WHERE ${IS_ROLL_UP_BEHIND}`)).rows.length > 0;
}

/** Commits the transaction, which must hold the feed's lock. True if more events may be waiting. */
export async function rollUp(tx: Transaction, justNumbered: number): Promise<boolean> {
  const limit = justNumbered + CATCH_UP_STEP;
  const step = sql`step`;
  const ctes = sql`
    step AS (
      SELECT position, type, coupon_id, claim_id, occurred_at, data FROM events
      WHERE position > ${ROLLED_UP_THROUGH} ORDER BY position LIMIT ${limit}
    ), tallies AS (${tally(step, step)}
    ), minutes AS (
      TABLE tallies
      UNION ALL
      -- An event can commit after those of a later minute, whose running totals then rise too.
      SELECT coupon_id, currency, later, ${eachTotal(() => "0")}
      FROM (SELECT coupon_id, currency, min(minute) AS minute FROM tallies GROUP BY 1, 2) earliest,
        unnest(ARRAY(
          SELECT minute FROM coupon_stats WHERE coupon_id = earliest.coupon_id
            AND currency = earliest.currency AND minute > earliest.minute)) later
    ), added AS (
      SELECT coupon_id, currency, minute, ${eachTotal((total) => `sum(sum(${total})) OVER so_far`)}
      FROM minutes GROUP BY 1, 2, 3 WINDOW so_far AS (PARTITION BY coupon_id, currency ORDER BY minute)
    ), totals AS (
      INSERT INTO coupon_stats (coupon_id, currency, minute, ${TOTAL_COLUMNS})
      SELECT added.coupon_id, added.currency, added.minute,
             ${eachTotal((total) => `added.${total} + coalesce(stored.${total}, 0)`)}
      FROM added LEFT JOIN LATERAL
        ${totalsBefore(sql`added.coupon_id`, sql`added.currency`, sql`added.minute + '1 minute'`)} stored ON true
      ON CONFLICT (coupon_id, currency, minute) DO UPDATE
      SET (${TOTAL_COLUMNS}) = (SELECT ${eachTotal((total) => `excluded.${total}`)})
    ), zeros AS (
      INSERT INTO zero_redemptions ${zeroRedemptionsIn(step)} ON CONFLICT DO NOTHING
    ), taken AS (
      SELECT count(*), max(position) AS last FROM step
    ), consumer AS (
      UPDATE event_consumers SET version = version + 1, position = last
      FROM taken WHERE name = 'stats' AND count > 0
    )`;
  const { rows } = await tx.commitWith<{ count: number }>(sql`SELECT count FROM taken`, { ctes });
  return rows[0]?.count === limit;
}
