import type { Session } from "../database.ts";
import { Prisma } from "../generated/client.ts";

// Every write is guarded on the version, so a sender that outlived its lease changes nothing.
// The lease is a time rather than a lock, so no connection is held while the receiver thinks.

const { sql } = Prisma;

/** The model in schema.prisma says what each part means. */
interface WebhookCursor {
  version: number;
  delivered: number;
  batchSize: number | null;
  failures: number;
  isFree: boolean;
}

const COLUMNS = sql`version, delivered, batch_size AS "batchSize", failures,
  (leased_until > now()) IS NOT TRUE AS "isFree"`;

const after = (ms: number): Prisma.Sql => sql`now() + ${ms}::float8 * interval '1 millisecond'`;

export async function readCursor(db: Session): Promise<WebhookCursor> {
  const { rows } = await db.query<WebhookCursor>(sql`SELECT ${COLUMNS} FROM webhook_cursor`);
  return rows[0] as WebhookCursor;
}

/** Undefined if another instance got there first. */
export function leaseCursor(
  db: Session,
  cursor: WebhookCursor,
  batchSize: number,
  leaseMs: number,
): Promise<WebhookCursor | undefined> {
  return update(db, cursor, sql`batch_size = ${batchSize}, leased_until = ${after(leaseMs)}`);
}

export async function advanceCursor(db: Session, leased: WebhookCursor): Promise<void> {
  const changes = sql`delivered = delivered + batch_size, batch_size = NULL, failures = 0,
    leased_until = NULL`;
  await update(db, leased, changes);
}

export async function postponeCursor(
  db: Session,
  leased: WebhookCursor,
  ms: number,
): Promise<void> {
  await update(db, leased, sql`failures = failures + 1, leased_until = ${after(ms)}`);
}

async function update(
  db: Session,
  { version }: WebhookCursor,
  changes: Prisma.Sql,
): Promise<WebhookCursor | undefined> {
  const { rows } = await db.query<WebhookCursor>(sql`
    UPDATE webhook_cursor SET version = version + 1, ${changes}
    WHERE version = ${version}::bigint RETURNING ${COLUMNS}`);
  return rows[0];
}

/** The events that the receiver has yet to accept, with those that have no position yet. */
export async function readWebhookLag(db: Session): Promise<{ events: number; seconds: number }> {
  const { rows, now } = await db.query<{ events: number; oldest: number | null }>(sql`
    SELECT (SELECT coalesce(max(position), 0) FROM events) - delivered
             + (SELECT coalesce(sum(count), 0) FROM pending_events) AS events,
           coalesce(
             (SELECT date_part('epoch', occurred_at) * 1000 FROM events WHERE position = delivered + 1),
             (SELECT (events->0->>'occurredAt')::float8 FROM pending_events ORDER BY id LIMIT 1)
           ) AS oldest
    FROM webhook_cursor`);
  const { events = 0, oldest } = rows[0] ?? {};
  return { events, seconds: (now - (oldest ?? now)) / 1000 };
}
