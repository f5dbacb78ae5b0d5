import type { Session } from "../database.ts";
import { Prisma } from "../generated/client.ts";
import { textArray } from "../sql.ts";
import type { Transaction } from "../transaction.ts";

const { sql } = Prisma;

/** Those of the keys that are in the coupon's pool. */
export async function findKeysInPool(
  db: Session,
  couponId: string,
  keys: (string | null)[],
): Promise<Set<string | null>> {
  // The coupon is compared afterwards, or the plan could walk its whole pool.
  const { rows } = await db.query<{ key: string; couponId: string }>(sql`
    SELECT key, coupon_id AS "couponId" FROM pool_codes WHERE key = ANY(${textArray(keys)})`);
  return new Set(rows.filter((row) => row.couponId === couponId).map(({ key }) => key));
}

/** Their coupon must be locked first. Counts those that it changed, unused and used apart. */
export async function revokeKeys(
  tx: Transaction,
  keys: string[],
): Promise<{ revoked: number; revokedUsed: number }> {
  const { rows } = await tx.query<{ used: boolean }>(sql`
    UPDATE pool_codes SET revoked = true WHERE key = ANY(${textArray(keys)}) AND NOT revoked
    RETURNING claim_id IS NOT NULL AS used`);
  const revokedUsed = rows.filter(({ used }) => used).length;
  return { revoked: rows.length - revokedUsed, revokedUsed };
}
