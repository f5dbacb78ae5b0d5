import { json, textArray, type Session } from "../database.ts";
import { Prisma } from "../generated/client.ts";
import { lockClause } from "../locks.ts";

export interface Take {
  id: string;
  /** The version at which the claims were decided. */
  version: number;
  n: number;
}

/** The guarded write. False means that the coupon moved since it was read. */
export async function takeStock(tx: Session, { id, version, n }: Take, at: Date): Promise<boolean> {
  const { count } = await tx.prisma.coupon.updateMany({
    where: { id, version, stock: { gte: n } },
    data: { stock: { decrement: n }, version: { increment: n }, updatedAt: at },
  });
  return count === 1;
}

/**
 * The same three conditions for many coupons in one statement; gives the ids that passed.
 * It passes over a locked row, so that one busy coupon cannot hold up the others.
 */
export async function takeStockOfMany(tx: Session, takes: Take[], at: Date): Promise<string[]> {
  const ids = textArray(takes.map((take) => take.id));
  const { rows } = await tx.query<{ id: string }>(Prisma.sql`
    UPDATE coupons SET stock = stock - n, version = coupons.version + n, updated_at = ${at}
    FROM json_to_recordset(${json(takes)}) AS take(id text, version int, n int)
    WHERE coupons.id = take.id AND coupons.version = take.version AND stock >= n
      AND coupons.id = ANY(ARRAY(SELECT id FROM coupons WHERE id = ANY(${ids}) ${lockClause("skip")}))
    RETURNING coupons.id`);
  return rows.map((row) => row.id);
}
