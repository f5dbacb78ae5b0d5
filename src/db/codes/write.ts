import { claimCodeKey } from "../../domain/code.ts";
import type { Session } from "../database.ts";
import { Prisma } from "../generated/client.ts";
import { textArray } from "../sql.ts";
import type { Transaction } from "../transaction.ts";

const { sql } = Prisma;

/** Where a call's codes go: into this batch, at the positions that follow `after`. */
export interface Destination {
  couponId: string;
  batchId: string;
  after: number;
}

/**
 * Those of the pool keys that are in use: by a coupon's pool, or (null) as a promo or claim code.
 * Under the lock on codes, the others stay free until the commit.
 */
export async function findCodesInUse(
  db: Session,
  keys: string[],
): Promise<Map<string, string | null>> {
  const { rows } = await db.query<{ key: string; pool: string | null }>(sql`
    SELECT key, pool FROM unnest(${textArray(keys)}, ${textArray(keys.map(claimCodeKey))})
      AS asked(key, as_claim_code), LATERAL (
      SELECT coupon_id AS pool FROM pool_codes WHERE pool_codes.key = asked.key
      UNION ALL
      SELECT NULL FROM coupons WHERE replace(code_key, '-', '') = asked.key
      UNION ALL
      SELECT NULL FROM claims WHERE code = as_claim_code LIMIT 1
    ) owner`);
  return new Map(rows.map(({ key, pool }) => [key, pool]));
}

/** `codes` maps each key to its code, in the order in which they are to be handed out. */
export async function insertCodes(
  tx: Transaction,
  { couponId, batchId, after }: Destination,
  codes: Map<string, string>,
): Promise<void> {
  await tx.execute(sql`
    INSERT INTO pool_codes (key, code, coupon_id, batch_id, position)
    SELECT key, code, ${couponId}, ${batchId}, ${after}::int + ordinality
    FROM unnest(${textArray(codes.keys())}, ${textArray(codes.values())})
      WITH ORDINALITY AS given(key, code)`);
}

/** Their coupon must be locked first. Counts those that it changed, unused and used apart. */
export async function revokePoolCodes(
  tx: Transaction,
  keys: string[],
): Promise<{ revoked: number; revokedUsed: number }> {
  const { rows } = await tx.query<{ used: boolean }>(sql`
    UPDATE pool_codes SET revoked = true WHERE key = ANY(${textArray(keys)}) AND NOT revoked
    RETURNING claim_id IS NOT NULL AS used`);
  const revokedUsed = rows.filter(({ used }) => used).length;
  return { revoked: rows.length - revokedUsed, revokedUsed };
}
