// A read adds the events that are not yet rolled up to the stored totals, on one snapshot. So it is
// current, and yet takes no lock, writes nothing and never waits for events to be numbered.
import { Fault } from "../../domain/fault.ts";
import type { Tally } from "../../domain/stats.ts";
import type { Session } from "../database.ts";
import { Prisma } from "../generated/client.ts";
import { json, outboxEvents, textArray } from "../sql.ts";
import {
  currenciesOf,
  eachTotal,
  ROLLED_UP_THROUGH,
  tally,
  TALLY_COLUMNS,
  totalsBefore,
} from "./tally.ts";

const { sql, raw } = Prisma;

export interface StatsQuery {
  couponId: string;
  /** Where its periods start and end, in order. */
  edges: readonly number[];
}

/**
 * The tallies of the outbox by coupon, for each block of its rows. A block's fingerprint changes
 * with its rows, so a reader that keeps these parses each event about once, however often it polls.
 */
export type OutboxTallies = Map<string, Record<string, Tally[]>>;

const ROWS_PER_BLOCK = raw("16");

const EVENTS_IN_FEED = sql`(
  SELECT type, coupon_id, claim_id, occurred_at, data FROM events
  WHERE position > ${ROLLED_UP_THROUGH} ORDER BY position)`;

function eventsInOutbox(rows: Prisma.Sql): Prisma.Sql {
  return sql`(
    SELECT type, "couponId" COLLATE "C" AS coupon_id, "claimId" COLLATE "C" AS claim_id,
           to_timestamp("occurredAt"::float8 / 1000) AS occurred_at, data
    FROM pending_events, ${raw(outboxEvents())}
    WHERE ${rows})`;
}

const NOT_ROLLED_UP = sql`(${EVENTS_IN_FEED} UNION ALL ${eventsInOutbox(sql`id > 0`)})`;

/** As JSON: for each coupon, the tallies of its events. */
function talliesByCoupon(events: Prisma.Sql): Prisma.Sql {
  return sql`(
    SELECT coalesce(json_object_agg(coupon_id, tallies), '{}') FROM (
      SELECT coupon_id, json_agg(shown) AS tallies
      FROM (${tally(events, NOT_ROLLED_UP)}) tally, LATERAL (SELECT ${TALLY_COLUMNS}) shown
      GROUP BY coupon_id
    ) by_coupon)`;
}

/**
 * A coupon's tally for each period and currency in which something happened. It walks back from the
 * last edge with one look-up for each, so neither empty periods nor busy ones cost anything more.
 */
const STORED = sql`(
  WITH RECURSIVE period_ends AS (
    SELECT totals.* FROM ${currenciesOf(sql`coupon`)} series,
      LATERAL ${totalsBefore(sql`coupon`, sql`series.currency`, sql`to_timestamp(edges[cardinality(edges)] / 1000)`)} totals
    UNION ALL
    SELECT totals.* FROM period_ends later,
      LATERAL ${totalsBefore(sql`coupon`, sql`later.currency`, sql`to_timestamp(edges[width_bucket(date_part('epoch', later.minute) * 1000, edges)] / 1000)`)} totals
  )
  SELECT coalesce(json_agg(shown), '[]') FROM (
    SELECT ${TALLY_COLUMNS} FROM (
      SELECT currency, minute, ${eachTotal((total) => `${total} - coalesce(lag(${total}) OVER by_time, 0)`)}
      FROM period_ends WINDOW by_time AS (PARTITION BY currency ORDER BY minute)
    ) rises
  ) shown)`;

/** Further behind than this, as just after an upgrade, a read would take seconds and is refused. */
const IS_FILLING_IN = sql`(SELECT head FROM event_feed WHERE id = 1) - ${ROLLED_UP_THROUGH} > 1000000`;

interface Row {
  /** By the place of the query. */
  stored: Record<number, Tally[]>;
  inFeed: Record<string, Tally[]> | null;
  /** Null for a block that the reader already has. */
  inOutbox: Record<string, Record<string, Tally[]> | null> | null;
}

/** Gives each query's tallies, some of which may lie outside its edges, and the outbox as it now is. */
export async function readTallies(
  db: Session,
  queries: readonly StatsQuery[],
  known: OutboxTallies,
): Promise<{ tallies: Tally[][]; outbox: OutboxTallies }> {
  // Queries that share their edges send them once.
  const groups = new Map<readonly number[], Record<number, string>>();
  queries.forEach(({ couponId, edges }, place) => {
    groups.set(edges, Object.assign(groups.get(edges) ?? {}, { [place]: couponId }));
  });
  const wanted = [...groups].map(([edges, coupons]) => ({ edges, coupons }));

  // After a failover or a restore, other rows can have the same ids. The start time tells them apart.
  const { rows } = await db.query<Row>(sql`
    SELECT
      (SELECT json_object_agg(place, ${STORED})
       FROM json_to_recordset(${json(wanted)}) AS wanted (edges float8[], coupons json),
         json_each_text(coupons) AS query (place, coupon)) AS stored,
      CASE WHEN NOT ${IS_FILLING_IN} THEN ${talliesByCoupon(EVENTS_IN_FEED)} END AS "inFeed",
      (SELECT json_object_agg(fingerprint, CASE WHEN fingerprint <> ALL(${textArray(known.keys())})
         THEN ${talliesByCoupon(eventsInOutbox(sql`id BETWEEN block.first AND block.last`))} END)
       FROM (
         SELECT min(id) AS first, max(id) AS last, concat_ws(' ', min(id), count(*), sum(id),
           sum(xmin::text::bigint), date_part('epoch', pg_postmaster_start_time())) AS fingerprint
         FROM pending_events WHERE id > 0 GROUP BY id / ${ROWS_PER_BLOCK}
       ) block) AS "inOutbox"`);
  const { stored, inFeed, inOutbox } = rows[0] as Row;
  if (!inFeed) {
    const message =
      "The statistics are still being filled in from earlier events. Try again shortly.";
    throw new Fault("UNAVAILABLE", message, { retryAfterSeconds: 1 });
  }

  const outbox: OutboxTallies = new Map();
  for (const [fingerprint, tallies] of Object.entries(inOutbox ?? {})) {
    outbox.set(fingerprint, tallies ?? (known.get(fingerprint) as Record<string, Tally[]>));
  }
  const waiting = [inFeed, ...outbox.values()];
  const tallies = queries.map(({ couponId }, n) =>
    (stored[n] as Tally[]).concat(waiting.flatMap((byCoupon) => byCoupon[couponId] ?? [])),
  );
  return { tallies, outbox };
}
