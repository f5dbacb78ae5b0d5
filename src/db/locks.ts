import type { Coupon } from "../domain/coupon.ts";
import { textArray, type Session } from "./database.ts";
import { Prisma } from "./generated/client.ts";
import { toCouponMap, type CouponRow } from "./rows.ts";

// Locks are taken in one order, so that no two transactions wait for each other:
// coupons by id, then the lock on names, then claims.

/** What to do about a row that another transaction holds. */
export type WhenLocked = "wait" | "skip";

/** `FOR UPDATE` would deadlock with the foreign key check of a claim's insert. */
export function lockClause(whenLocked: WhenLocked): Prisma.Sql {
  return Prisma.raw(`ORDER BY id FOR NO KEY UPDATE ${whenLocked === "skip" ? "SKIP LOCKED" : ""}`);
}

/** Other tables must be read in a later statement: this one sees them as before it waited. */
export async function lockCoupons(
  tx: Session,
  ids: Iterable<string>,
  whenLocked: WhenLocked,
): Promise<Map<string, Coupon>> {
  const { rows, now } = await tx.query<CouponRow>(
    Prisma.sql`SELECT * FROM coupons WHERE id = ANY(${textArray(ids)}) ${lockClause(whenLocked)}`,
  );
  return toCouponMap(rows, now);
}

const ADVISORY_SPACE = 0x636f7570; // "coup"
const ADVISORY_LOCKS = {
  /** Held while a coupon code or a creation's idempotency key is checked and taken. */
  names: 1,
  /** Held while events are given their positions. */
  feed: 2,
};

/** Held until the transaction ends. */
export async function lockAdvisory(tx: Session, name: keyof typeof ADVISORY_LOCKS): Promise<void> {
  await tx.prisma
    .$executeRaw`SELECT pg_advisory_xact_lock(${ADVISORY_SPACE}::int, ${ADVISORY_LOCKS[name]}::int)`;
}
