// Reads of the feed. Each is worded so that one index fits it, and reads no event that its filters
// leave out, apart from the other events of the claim or the user that it names.
import { EVENT_ID_PREFIX, type FeedBounds } from "../../domain/event-cursor.ts";
import type { FeedEvent } from "../../domain/event.ts";
import type { Session } from "../database.ts";
import { Prisma } from "../generated/client.ts";
import { json } from "../sql.ts";

const { sql, raw, empty } = Prisma;

const EVENT_COLUMNS = sql`${EVENT_ID_PREFIX}::text || position AS id, position, type,
  coupon_id AS "couponId", claim_id AS "claimId", actor,
  round(date_part('epoch', occurred_at) * 1000) AS "occurredAt", data`;

/** With an equality, a plan made on an empty table can walk the whole of another index. */
export function eventAt(position: number | Prisma.Sql): Prisma.Sql {
  return sql`SELECT ${EVENT_COLUMNS} FROM events
    WHERE position BETWEEN ${position}::bigint AND ${position}::bigint ORDER BY position LIMIT 1`;
}

export interface EventFilter {
  couponId?: string | null;
  claimId?: string | null;
  userId?: string | null;
  types?: readonly string[] | null;
  newestFirst?: boolean | null;
}

export interface EventRange extends EventFilter {
  /** The position to read on from, in either order. It need not hold an event. */
  after: number;
  limit: number;
}

export interface FeedSlice extends FeedBounds {
  /** The event at `after`, whether or not it passes the filter. */
  previous: FeedEvent | null;
  events: FeedEvent[];
}

/**
 * Reads the feed as it stands, without the outbox. It is one statement, so that no failover or
 * deletion can come between the events and what their cursor is checked against.
 */
export async function readEvents(db: Session, range: EventRange): Promise<FeedSlice> {
  const { rows } = await db.query<FeedSlice>(sql`
    SELECT head, pruned_through AS "prunedThrough", pruned_checksum AS "prunedChecksum",
           (SELECT to_json(event) FROM (${eventAt(range.after)}) event) AS previous,
           (SELECT coalesce(json_agg(event), '[]') FROM (${eventsIn(range)}) event) AS events
    FROM event_feed WHERE id = 1`);
  return rows[0] as FeedSlice;
}

const FORWARDS = { order: raw("ASC"), past: raw(">"), upTo: raw("<=") };
const BACKWARDS = { order: raw("DESC"), past: raw("<"), upTo: raw(">=") };

const directionOf = ({ newestFirst }: EventFilter): typeof FORWARDS =>
  newestFirst ? BACKWARDS : FORWARDS;

function eventsIn(range: EventRange): Prisma.Sql {
  const { after, limit, couponId, claimId, userId, types } = range;
  const { order, past } = directionOf(range);
  if (!(couponId || claimId || userId || types)) {
    return sql`SELECT ${EVENT_COLUMNS} FROM events
      WHERE position ${past} ${after}::bigint ORDER BY position ${order} LIMIT ${limit}`;
  }
  const positions = claimId || userId ? positionsByClaim(range) : positionsByType(range);
  return sql`
    SELECT event.* FROM (${positions} ORDER BY position ${order} LIMIT ${limit}) page,
      LATERAL (${eventAt(sql`page.position`)}) event
    ORDER BY page.position ${order}`;
}

/** `OFFSET 0` keeps the other conditions out of the look-ups, where they would let other indexes in. */
function positionsByClaim(range: EventRange): Prisma.Sql {
  const { after, couponId, claimId, userId, types } = range;
  const claims = claimId ? sql`id = ${claimId}` : sql`user_id = ${userId}`;
  return sql`
    SELECT position
    FROM (SELECT id, user_id, coupon_id FROM claims WHERE ${claims} OFFSET 0) claim,
      LATERAL (SELECT position, type FROM events WHERE claim_id = claim.id OFFSET 0) event
    WHERE position ${directionOf(range).past} ${after}::bigint
      ${userId ? sql`AND user_id = ${userId}` : empty}
      ${couponId ? sql`AND coupon_id = ${couponId}` : empty}
      ${types ? sql`AND type = ANY(ARRAY(${listed(types)}))` : empty}`;
}

/** Up to a page of each type. With an equality on the type, a walk of the whole feed would fit too. */
function positionsByType(range: EventRange): Prisma.Sql {
  const { after, limit, couponId, types } = range;
  const { order, past, upTo } = directionOf(range);
  const type = raw(couponId ? `type COLLATE "C"` : `type COLLATE "POSIX"`);
  const name = raw(couponId ? `name COLLATE "C"` : `name COLLATE "POSIX"`);
  return sql`
    SELECT position FROM (${types ? listed(types) : typesOf(couponId as string)}) wanted (name), LATERAL (
      SELECT position FROM events
      WHERE ${couponId ? sql`coupon_id = ${couponId} AND` : empty}
        (${type}, position) ${past} (${name}, ${after}::bigint) AND ${type} ${upTo} ${name}
      ORDER BY ${type} ${order}, position ${order} LIMIT ${limit}
    ) of_type`;
}

function listed(types: readonly string[]): Prisma.Sql {
  return sql`SELECT DISTINCT json_array_elements_text(${json(types)})`;
}

/** The types of a coupon's events, by one index look-up each. */
function typesOf(couponId: string): Prisma.Sql {
  const next = (previous: Prisma.Sql): Prisma.Sql => sql`(
    SELECT type FROM events WHERE coupon_id = ${couponId} AND type COLLATE "C" > ${previous}
    ORDER BY type COLLATE "C" LIMIT 1)`;
  return sql`
    WITH RECURSIVE seen (name) AS (
      SELECT ${next(sql`''`)} UNION ALL SELECT ${next(sql`name`)} FROM seen WHERE name IS NOT NULL
    ) SELECT name FROM seen WHERE name IS NOT NULL`;
}
