import { eventChecksum } from "../domain/event-cursor.ts";
import type { FeedEvent } from "../domain/event.ts";
import type { Database, Session } from "./database.ts";
import { eventAt } from "./events/find.ts";
import { Prisma } from "./generated/client.ts";
import { addTotals, totals } from "./verify/totals.ts";

const { sql, raw } = Prisma;

interface PruneRange {
  /** The position to start after. */
  after: number;
  /** An instant. The range ends at the first event that is not older. */
  before: number;
  /** The most events to look at. */
  limit: number;
}

/** The old events at the start of a range. */
interface Stretch {
  /** How many of them every consumer has consumed, and the position of the last of those. */
  count: number;
  through: number;
  /** How many more there are, and the position of the last of all. */
  unconsumed: number;
  end: number;
}

interface ConsumerPosition {
  name: string;
  position: number;
}

/**
 * The webhook has a row even where there is none. A server that has one raises the row's version as
 * soon as it has an event to send, so the database tells of a webhook that this process does not know.
 */
const consumersInUse = (hasWebhook: boolean): Prisma.Sql => sql`
  SELECT name, position FROM event_consumers
  WHERE name <> 'webhook' OR version > 1 OR ${hasWebhook}::boolean ORDER BY name`;

export async function readConsumers(db: Session, hasWebhook: boolean): Promise<ConsumerPosition[]> {
  return (await db.query<ConsumerPosition>(consumersInUse(hasWebhook))).rows;
}

/** Times can step back along the feed, and only a prefix can be pruned, so this goes by position. */
export async function readStretch(
  db: Session,
  { after, before, limit }: PruneRange,
  consumers: ConsumerPosition[],
): Promise<Stretch> {
  const consumed = Math.min(...consumers.map(({ position }) => position), Number.MAX_SAFE_INTEGER);
  const { rows } = await db.query<Stretch>(sql`
    SELECT count(*) FILTER (WHERE is_consumed) AS count,
           coalesce(max(position) FILTER (WHERE is_consumed), 0) AS through,
           count(*) FILTER (WHERE NOT is_consumed) AS unconsumed, coalesce(max(position), 0) AS "end"
    FROM (
      SELECT position, position <= ${consumed}::bigint AS is_consumed,
             bool_and(occurred_at < to_timestamp(${before}::float8 / 1000)::timestamptz(3))
               OVER (ORDER BY position ROWS UNBOUNDED PRECEDING) AS is_old
      FROM events WHERE position > ${after}::bigint ORDER BY position LIMIT ${limit}
    ) event WHERE is_old`);
  return rows[0] as Stretch;
}

/** Deletes a stretch, keeps what `verify` needs of it and moves the feed's edge, all or nothing. */
export function pruneStretch(
  db: Database,
  range: PruneRange,
  hasWebhook: boolean,
): Promise<{ deleted: number; through: number } | undefined> {
  return db.transaction(async (tx) => {
    // The lock keeps the webhook from being moved back, or taken into use, before the commit. The
    // statistics only move on, and a lock on their row could deadlock with the numbering of events.
    await tx.execute(sql`SELECT FROM event_consumers WHERE name = 'webhook' FOR SHARE`);
    const { count, through } = await readStretch(tx, range, await readConsumers(tx, hasWebhook));
    if (count === 0) return undefined;
    const [last] = (await tx.query<FeedEvent>(eventAt(through))).rows;
    // Another prune may have got there first. Each counts only the rows that it deletes itself.
    if (!last) return { deleted: 0, through };

    const checksum = eventChecksum(last);
    const ctes = sql`
      deleted AS (
        DELETE FROM events WHERE position > ${range.after}::bigint AND position <= ${through}::bigint
        RETURNING position, type, coupon_id, claim_id, occurred_at, data
      ), edits AS (
        INSERT INTO pruned_edits (position, type, coupon_id, occurred_at, data)
        SELECT position, type, coupon_id, occurred_at,
               (data::jsonb - 'from') #- '{to,name}' #- '{to,description}' #- '{to,code}' #- '{to,metadata}'
        FROM deleted WHERE claim_id IS NULL
      ), sums AS (
        INSERT INTO pruned_totals AS stored (coupon_id, last_claim_id, totals)
        SELECT coupon_id, max(claim_id), ${raw(totals("ofEvents"))}
        FROM deleted WHERE claim_id IS NOT NULL GROUP BY coupon_id
        ON CONFLICT (coupon_id) DO UPDATE
        SET last_claim_id = greatest(stored.last_claim_id, excluded.last_claim_id),
            totals = ${raw(addTotals("excluded.totals", "stored.totals"))}
      )`;
    // Numbering new events needs this row too, so it is locked last.
    const after = sql`
      UPDATE event_feed SET pruned_through = ${through}::bigint, pruned_checksum = ${checksum}
      WHERE id = 1 AND pruned_through < ${through}::bigint`;
    const { rows } = await tx.commitWith<{ deleted: number }>(
      sql`SELECT count(*) AS deleted FROM deleted`,
      { ctes, after },
    );
    return { deleted: rows[0]!.deleted, through };
  });
}
