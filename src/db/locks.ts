// Locks are taken in one order, so that no two transactions wait for each other:
// the lock on redemptions, the lock on codes, a batch of codes, coupons by id, and then claims by id and pool codes.
// The lock on codes comes before coupons so that an import can insert its codes while claims on the coupon go on.
// There are two exceptions. A batch that is set aside for a row locks that row first, so that it holds
// no other during its long wait. An archived coupon that yields its code is locked after the other
// coupons. Either can meet a batch that waits the other way round: a brief wait runs out, or
// PostgreSQL reports the deadlock, and that batch tries again.
import { isId } from "../domain/id.ts";
import type { Database } from "./database.ts";
import { Prisma } from "./generated/client.ts";
import { textArray } from "./sql.ts";
import type { Transaction } from "./transaction.ts";

const { sql, raw } = Prisma;

/** One statement for each table that the ids belong to. */
function lockStatements(ids: string[], lock: string): Prisma.Sql[] {
  const distinct = [...new Set(ids)];
  const coupons = distinct.filter((id) => isId("cpn", id));
  const claims = distinct.filter((id) => isId("clm", id));
  return Object.entries({ coupons, claims })
    .filter(([, ids]) => ids.length > 0)
    .map(
      ([table, ids]) =>
        sql`SELECT id FROM ${raw(table)} WHERE id = ANY(${textArray(ids)}) ORDER BY id ${raw(lock)}`,
    );
}

/** Locks coupons and claims. Read them in a later statement: this one's snapshot predates its wait. */
export async function lockRows(tx: Transaction, ids: string[]): Promise<void> {
  for (const statement of lockStatements(ids, "FOR NO KEY UPDATE")) await tx.execute(statement);
}

/** Sets how long each later statement of the transaction may wait for a lock. */
export async function setLockTimeout(tx: Transaction, ms: number): Promise<void> {
  await tx.execute(sql`SELECT set_config('lock_timeout', ${Math.ceil(ms)}, true)`);
}

/** Those of the rows that another transaction holds at this moment. */
export function findLockedRows(db: Database, ids: string[]): Promise<Set<string>> {
  return db.transaction(async (tx) => {
    const locked = new Set<string>();
    for (const statement of lockStatements(ids, "")) {
      const { rows } = await tx.query<{ id: string }>(
        sql`WITH free AS (${statement} FOR NO KEY UPDATE SKIP LOCKED)
            (${statement}) EXCEPT SELECT id FROM free`,
      );
      for (const { id } of rows) locked.add(id);
    }
    return locked;
  });
}

const ADVISORY_SPACE = 0x636f7570; // "coup"
const ADVISORY_LOCKS = {
  /** Held while a promo code, pool codes, or the idempotency key that makes them, is checked and taken. */
  codes: 1,
  /** Held while events are given their positions. */
  feed: 2,
  /** Held to pause redemptions or set a budget. Unlike a shared row lock, it cannot be starved by its sharers. */
  redemptions: 3,
};

/** For a writer that must not commit after a pause of redemptions, or a budget, that it has not seen. */
export const SHARE_REDEMPTIONS_LOCK = sql`
  SELECT pg_advisory_xact_lock_shared(${ADVISORY_SPACE}::int, ${ADVISORY_LOCKS.redemptions}::int)`;

/** Held until the transaction ends. */
export async function lockAdvisory(
  tx: Transaction,
  name: keyof typeof ADVISORY_LOCKS,
): Promise<void> {
  await tx.execute(
    sql`SELECT pg_advisory_xact_lock(${ADVISORY_SPACE}::int, ${ADVISORY_LOCKS[name]}::int)`,
  );
}
