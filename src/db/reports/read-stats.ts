// A read adds the events that are not yet rolled up to the stored totals, on one snapshot. So it is
// current, and yet takes no lock, writes nothing and never waits for events to be numbered.
import type { Tally } from "../../domain/stats.ts";
import type { Session } from "../database.ts";
import { Prisma } from "../generated/client.ts";
import { json, textArray } from "../sql.ts";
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
           to_timestamp("occurredAt" / 1000) AS occurred_at, data
    FROM pending_events, json_to_recordset(events)
      AS event (type text, "couponId" text, "claimId" text, "occurredAt" float8, data json)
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

/** The rise of the running totals from each edge to the next, where there is one. */
const STORED = sql`(
  SELECT coalesce(json_agg(shown), '[]') FROM (
    SELECT ${TALLY_COLUMNS} FROM (
      SELECT currency, minute, ${eachTotal((total) => `${total} - coalesce(lag(${total}) OVER by_time, 0)`)}
      FROM (
        SELECT DISTINCT ON (stored.currency, stored.minute) stored.*
        FROM ${currenciesOf(sql`query."couponId"`)} series, unnest(query.edges) edge,
          LATERAL ${totalsBefore(sql`query."couponId"`, sql`series.currency`, sql`to_timestamp(edge / 1000)`)} stored
      ) at_edges WINDOW by_time AS (PARTITION BY currency ORDER BY minute)
    ) rises
  ) shown)`;

interface Row {
  stored: Tally[][];
  inFeed: Record<string, Tally[]>;
  /** Null for a block that the reader already has. */
  inOutbox: Record<string, Record<string, Tally[]> | null> | null;
}

/** Gives each query's tallies, some of which may lie outside its edges, and the outbox as it now is. */
export async function readTallies(
  db: Session,
  queries: readonly StatsQuery[],
  known: OutboxTallies,
): Promise<{ tallies: Tally[][]; outbox: OutboxTallies }> {
  // After a failover or a restore, other rows can have the same ids. The start time tells them apart.
  const { rows } = await db.query<Row>(sql`
    SELECT
      (SELECT json_agg(${STORED} ORDER BY ordinality)
       FROM ROWS FROM (json_to_recordset(${json(queries)}) AS ("couponId" text, edges float8[]))
         WITH ORDINALITY query) AS stored,
      ${talliesByCoupon(EVENTS_IN_FEED)} AS "inFeed",
      (SELECT json_object_agg(fingerprint, CASE WHEN fingerprint <> ALL(${textArray(known.keys())})
         THEN ${talliesByCoupon(eventsInOutbox(sql`id BETWEEN block.first AND block.last`))} END)
       FROM (
         SELECT min(id) AS first, max(id) AS last, concat_ws(' ', min(id), count(*), sum(id),
           sum(xmin::text::bigint), date_part('epoch', pg_postmaster_start_time())) AS fingerprint
         FROM pending_events WHERE id > 0 GROUP BY id / ${ROWS_PER_BLOCK}
       ) block) AS "inOutbox"`);
  const { stored, inFeed, inOutbox } = rows[0] as Row;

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
