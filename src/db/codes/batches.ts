// The records that are kept beside a pool's codes: batches, idempotency keys, and counts by pattern.
import type { Database, Session } from "../database.ts";
import { Prisma } from "../generated/client.ts";
import type { Transaction } from "../transaction.ts";

const { sql } = Prisma;

/** See `PoolBatch` in pools.prisma. */
export interface Batch {
  id: string;
  couponId: string;
  size: number;
  firstPosition: number;
  lastPosition: number;
  revokedThrough: number;
}

interface Generation {
  inputDigest: string;
  batchId: string;
}

const BATCH_COLUMNS = sql`id, coupon_id AS "couponId", size, first_position AS "firstPosition",
  last_position AS "lastPosition", revoked_through AS "revokedThrough"`;

export async function readBatch(db: Session, id: string): Promise<Batch | undefined> {
  const { rows } = await db.query<Batch>(sql`
    SELECT ${BATCH_COLUMNS} FROM pool_batches WHERE id = ${id}`);
  return rows[0];
}

/** The batch that has the resume key, made now if there is none. It always writes, so the answer is durable. */
export async function upsertBatch(
  db: Database,
  { id, couponId, resumeKey }: { id: string; couponId: string; resumeKey: string },
): Promise<Batch> {
  const { rows } = await db.write<Batch>(sql`
    INSERT INTO pool_batches (id, coupon_id, resume_key) VALUES (${id}, ${couponId}, ${resumeKey})
    ON CONFLICT (resume_key) DO UPDATE SET size = pool_batches.size RETURNING ${BATCH_COLUMNS}`);
  return rows[0] as Batch;
}

/**
 * Notes that the `count` codes after a position are the batch's. It writes even if there are none, so
 * the answer to a repeated call is as durable as the first one.
 */
export async function growBatch(
  tx: Transaction,
  { couponId, batchId, after }: { couponId: string; batchId: string; after: number },
  count: number,
): Promise<void> {
  const [first, last] = count > 0 ? [after + 1, after + count] : [0, 0];
  await tx.execute(sql`
    INSERT INTO pool_batches AS old (id, coupon_id, size, first_position, last_position)
    VALUES (${batchId}, ${couponId}, ${count}, ${first}, ${last})
    ON CONFLICT (id) DO UPDATE SET size = old.size + excluded.size,
      first_position = CASE old.size WHEN 0 THEN excluded.first_position ELSE old.first_position END,
      last_position = greatest(old.last_position, excluded.last_position)`);
}

export async function lockBatch(tx: Transaction, id: string): Promise<void> {
  await tx.execute(sql`SELECT FROM pool_batches WHERE id = ${id} FOR NO KEY UPDATE`);
}

export async function advanceRevokedThrough(
  tx: Transaction,
  id: string,
  through: number,
): Promise<void> {
  await tx.execute(sql`
    UPDATE pool_batches SET revoked_through = greatest(revoked_through, ${through}) WHERE id = ${id}`);
}

/** The row lock is logged, so the commit of a replay waits until the first call is durable too. */
export async function readGeneration(
  tx: Transaction,
  couponId: string,
  idempotencyKey: string,
): Promise<Generation | undefined> {
  const { rows } = await tx.query<Generation>(sql`
    SELECT input_digest AS "inputDigest", batch_id AS "batchId" FROM pool_generations
    WHERE coupon_id = ${couponId} AND idempotency_key = ${idempotencyKey} FOR KEY SHARE`);
  return rows[0];
}

export async function insertGeneration(
  tx: Transaction,
  couponId: string,
  idempotencyKey: string,
  { inputDigest, batchId }: Generation,
): Promise<void> {
  await tx.execute(sql`
    INSERT INTO pool_generations (coupon_id, idempotency_key, input_digest, batch_id)
    VALUES (${couponId}, ${idempotencyKey}, ${inputDigest}, ${batchId})`);
}

/** How many codes the pattern has made, in all pools. */
export async function readGenerated(db: Session, patternKey: string): Promise<number> {
  const { rows } = await db.query<{ generated: number }>(sql`
    SELECT generated FROM pool_patterns WHERE key = ${patternKey}`);
  return rows[0]?.generated ?? 0;
}

export async function addGenerated(
  tx: Transaction,
  patternKey: string,
  count: number,
): Promise<void> {
  await tx.execute(sql`
    INSERT INTO pool_patterns AS old (key, generated) VALUES (${patternKey}, ${count})
    ON CONFLICT (key) DO UPDATE SET generated = old.generated + excluded.generated`);
}
