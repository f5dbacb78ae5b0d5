import type { AuditEvent } from "../../domain/event.ts";
import type { Database, Session } from "../database.ts";
import { Prisma } from "../generated/client.ts";
import { lockAdvisory } from "../locks.ts";
import { IS_ROLL_UP_BEHIND, rollUp } from "../reports/roll-up.ts";
import { json, outboxEvents } from "../sql.ts";
import type { Transaction } from "../transaction.ts";

// `pending_events` is a transactional outbox. A writer stores all of its events there as one row,
// which is cheap and takes no shared lock. Serial ids commit out of order, so a cursor on them would
// skip rows. Positions are therefore given later, by one transaction at a time, to whatever has been
// committed.

const { sql, raw } = Prisma;

/** When the oldest event in the outbox occurred, in epoch milliseconds. No row if it is empty. */
export const OLDEST_IN_OUTBOX = sql`
  SELECT (events->0->>'occurredAt')::float8 AS oldest FROM pending_events ORDER BY id LIMIT 1`;

/** Must run after the changed rows are locked: the events of one row then keep their order. */
export async function appendEvents(tx: Transaction, events: AuditEvent[]): Promise<void> {
  if (events.length === 0) return;
  await tx.execute(sql`
    INSERT INTO pending_events (count, events) VALUES (${events.length}, ${json(events)})`);
}

/** How many milliseconds the oldest event in the outbox has waited, or 0 if there is none. */
export async function readOutboxAge(db: Session): Promise<number> {
  const { rows, now } = await db.query<{ oldest: number }>(OLDEST_IN_OUTBOX);
  return now - (rows[0]?.oldest ?? now);
}

/** What a run of `numberEvents` has left undone. */
export interface Backlog {
  inOutbox: boolean;
  toRollUp: boolean;
}

/**
 * Moves about `limit` of the oldest events from the outbox to the feed, and rolls them up into the
 * statistics. If those are behind, as after an upgrade, they catch up by one step.
 */
export async function numberEvents(db: Database, limit: number): Promise<Backlog> {
  const work = await db.query(sql`
    SELECT WHERE (SELECT id FROM pending_events ORDER BY id LIMIT 1) IS NOT NULL
      OR ${IS_ROLL_UP_BEHIND}`);
  if (work.rows.length === 0) return { inOutbox: false, toRollUp: false };

  return db.transaction(async (tx) => {
    await lockAdvisory(tx, "feed");
    // A trigger on `events` moves the head.
    const moved = await tx.execute(sql`
      WITH oldest AS (
        SELECT id, sum(count) OVER (ORDER BY id) - count AS ahead
        FROM pending_events ORDER BY id LIMIT ${limit}
      ), taken AS (
        DELETE FROM pending_events
        WHERE id = ANY(ARRAY(SELECT id FROM oldest WHERE ahead < ${limit}))
        RETURNING id, events
      )
      INSERT INTO events (position, type, coupon_id, claim_id, actor, occurred_at, data)
      SELECT (SELECT head FROM event_feed WHERE id = 1)
               + row_number() OVER (ORDER BY taken.id, ordinality),
             type, "couponId", "claimId", actor, to_timestamp("occurredAt"::float8 / 1000), data
      FROM taken, ${raw(outboxEvents())}`);
    return { inOutbox: moved >= limit, toRollUp: await rollUp(tx, moved) };
  });
}
