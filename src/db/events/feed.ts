import type { AuditEvent, FeedEvent } from "../../domain/event.ts";
import { toPage, type Page, type PageRequest } from "../../domain/page.ts";
import { json, type Database, type Session } from "../database.ts";
import { Prisma } from "../generated/client.ts";
import { lockAdvisory } from "../locks.ts";

// A writer stores all of its events as one pending row, which is cheap and takes no shared lock.
// Serial ids commit out of order, so a cursor on them would skip rows. Positions are therefore
// given later, by one transaction at a time, to whatever has been committed.

const { sql } = Prisma;
const ID_PREFIX = "evt_";
const EVENTS_PER_MOVE = 2_000;

export function eventId(position: number): string {
  return ID_PREFIX + position;
}

/** Must run after the changed rows are locked: the events of one row then keep their order. */
export async function appendEvents(tx: Session, events: AuditEvent[]): Promise<void> {
  if (events.length === 0) return;
  await tx.prisma.$executeRaw`
    INSERT INTO pending_events (count, events) VALUES (${events.length}, ${json(events)})`;
}

/** Moves the oldest pending events into the feed. True if it left none behind. */
export async function sequenceEvents(db: Database): Promise<boolean> {
  const pending = await db.query(sql`SELECT id FROM pending_events ORDER BY id LIMIT 1`);
  if (pending.rows.length === 0) return true;

  return db.transaction(async (tx) => {
    await lockAdvisory(tx, "feed");
    const moved = await tx.prisma.$executeRaw`
      WITH oldest AS (
        SELECT id, sum(count) OVER (ORDER BY id) - count AS ahead
        FROM pending_events ORDER BY id LIMIT ${EVENTS_PER_MOVE}
      ), taken AS (
        DELETE FROM pending_events
        WHERE id = ANY(ARRAY(SELECT id FROM oldest WHERE ahead < ${EVENTS_PER_MOVE}))
        RETURNING id, events
      )
      INSERT INTO events (position, type, coupon_id, claim_id, actor, occurred_at, data)
      SELECT (SELECT coalesce(max(position), 0) FROM events)
               + row_number() OVER (ORDER BY taken.id, ordinality),
             type, "couponId", "claimId", actor, to_timestamp("occurredAt" / 1000), data
      FROM taken, ROWS FROM (json_to_recordset(taken.events) AS (
        type text, "couponId" text, "claimId" text, actor text, "occurredAt" float8, data json
      )) WITH ORDINALITY`;
    return moved < EVENTS_PER_MOVE;
  });
}

export interface EventFilter extends PageRequest {
  couponId?: string | null;
}

/** Reads the feed as it stands, without the pending events. */
export async function listEvents(db: Session, filter: EventFilter): Promise<Page<FeedEvent>> {
  const { first, couponId } = filter;
  const after = Number(filter.after?.slice(ID_PREFIX.length) ?? 0);
  // The range and order admit only the coupon's index; an equality would let in a walk of the feed.
  const oldest = couponId
    ? sql`(coupon_id, position) > (${couponId}, ${after}::bigint) AND coupon_id <= ${couponId}
          ORDER BY coupon_id, position`
    : sql`position > ${after}::bigint ORDER BY position`;
  const { rows } = await db.query<FeedEvent>(sql`
    SELECT ${ID_PREFIX}::text || position AS id, position, type, coupon_id AS "couponId",
           claim_id AS "claimId", actor, round(date_part('epoch', occurred_at) * 1000) AS "occurredAt",
           data
    FROM events WHERE ${oldest} LIMIT ${first + 1}`);
  return toPage(rows, filter);
}
