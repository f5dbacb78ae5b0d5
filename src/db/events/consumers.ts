import type { FeedEvent } from "../../domain/event.ts";
import type { Database, Session } from "../database.ts";
import { Prisma } from "../generated/client.ts";
import { OLDEST_IN_OUTBOX } from "./feed.ts";
import { eventAt } from "./find.ts";

// Every write is guarded on the version, so an instance that outlived its lease changes nothing.
// The lease is a time rather than a lock, so no connection is held while a batch is handled.

const { sql } = Prisma;

/** Each has a row in `event_consumers`, which a migration inserts. */
type ConsumerName = "webhook";

/** `EventConsumer` in events.prisma says what each part means. */
export interface Consumer {
  name: ConsumerName;
  version: number;
  position: number;
  batchSize: number | null;
  failures: number;
  isLeased: boolean;
}

const COLUMNS = sql`name, version, position, batch_size AS "batchSize", failures,
  (leased_until > now()) IS TRUE AS "isLeased"`;

const fromNow = (ms: number): Prisma.Sql => sql`now() + ${ms}::float8 * interval '1 millisecond'`;

export async function readConsumer(db: Session, name: ConsumerName): Promise<Consumer> {
  const { rows } = await db.query<Consumer>(
    sql`SELECT ${COLUMNS} FROM event_consumers WHERE name = ${name}`,
  );
  return rows[0] as Consumer;
}

/** Takes the next `batchSize` events. Undefined if another instance got there first. */
export function leaseBatch(
  db: Database,
  consumer: Consumer,
  batchSize: number,
  leaseMs: number,
): Promise<Consumer | undefined> {
  return update(db, consumer, sql`batch_size = ${batchSize}, leased_until = ${fromNow(leaseMs)}`);
}

/**
 * Moves the consumer to the batch's last event. If a failover has lost that event since it was
 * read, nothing changes: its position may now be that of one the consumer has not seen.
 */
export async function acknowledgeBatch(
  db: Database,
  leased: Consumer,
  { position, type, couponId, claimId, occurredAt }: FeedEvent,
): Promise<void> {
  const changes = sql`position = ${position}::bigint, batch_size = NULL, failures = 0,
    leased_until = NULL`;
  const stillThere = sql`EXISTS (
    SELECT FROM (${eventAt(position)}) event
    WHERE (type, "couponId", "claimId", "occurredAt")
      IS NOT DISTINCT FROM (${type}::text, ${couponId}::text, ${claimId}::text, ${occurredAt}::float8))`;
  await update(db, leased, changes, stillThere);
}

export async function postponeBatch(db: Database, leased: Consumer, ms: number): Promise<void> {
  await update(db, leased, sql`failures = failures + 1, leased_until = ${fromNow(ms)}`);
}

async function update(
  db: Database,
  { name, version }: Consumer,
  changes: Prisma.Sql,
  condition = sql`true`,
): Promise<Consumer | undefined> {
  const { rows } = await db.write<Consumer>(sql`
    UPDATE event_consumers SET version = version + 1, ${changes}
    WHERE name = ${name} AND version = ${version}::bigint AND ${condition} RETURNING ${COLUMNS}`);
  return rows[0];
}

/**
 * The events that the consumer has yet to acknowledge, the outbox included. To stay cheap it
 * subtracts positions, so a gap counts until the consumer has reached it.
 */
export async function readConsumerLag(
  db: Session,
  name: ConsumerName,
): Promise<{ events: number; seconds: number }> {
  const { rows, now } = await db.query<{ events: number; oldest: number | null }>(sql`
    SELECT coalesce((SELECT head FROM event_feed WHERE id = 1) - next.position + 1, 0)
             + (SELECT coalesce(sum(count), 0) FROM pending_events WHERE id > 0) AS events,
           coalesce(date_part('epoch', next.occurred_at) * 1000, (${OLDEST_IN_OUTBOX})) AS oldest
    FROM event_consumers consumer LEFT JOIN LATERAL (
      SELECT position, occurred_at FROM events
      WHERE position > consumer.position ORDER BY position LIMIT 1
    ) next ON true
    WHERE name = ${name}`);
  const { events = 0, oldest } = rows[0] ?? {};
  return { events, seconds: (now - (oldest ?? now)) / 1000 };
}
