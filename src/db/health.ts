// Whether the database would take a write: for /readyz, and before writing after a failure.
import { unavailable } from "../domain/fault.ts";
import type { Database, Session } from "./database.ts";
import { isUnavailable } from "./errors.ts";
import { Prisma } from "./generated/client.ts";

/** Each check that finds a stall has the pool reconnect, so its verdict stands for this long. */
const STALL_CHECK_INTERVAL_MS = 500;

/**
 * A backend that waits for a synchronous standby ignores its timeouts and its closed socket, so each
 * commit that is given up on leaves one behind. After a failure, no write starts while any still waits.
 * A primary whose standby has been promoted looks the same, and still answers reads: `onStall` has to
 * drop the connections to it.
 */
export function createStallGuard(
  db: Session,
  stalledAfterMs: number,
  onStall: () => void,
): <Value>(write: () => Promise<Value>) => Promise<Value> {
  let suspect = true;
  let nextCheckAt = 0;

  async function isStalled(): Promise<boolean> {
    if (performance.now() < nextCheckAt) return true;
    const { rows } = await db.query(Prisma.sql`
      SELECT FROM pg_stat_activity WHERE wait_event = 'SyncRep'
        AND query_start < now() - ${stalledAfterMs}::float8 * interval '1 millisecond' LIMIT 1`);
    if (rows.length === 0) return (suspect = false);
    nextCheckAt = performance.now() + STALL_CHECK_INTERVAL_MS;
    onStall();
    return true;
  }

  return async (write) => {
    if (suspect && (await isStalled())) {
      throw unavailable("The database's standby", new Error("Earlier commits still wait for it."));
    }
    return write().catch((error: unknown) => {
      if (isUnavailable(error)) suspect = true;
      throw error;
    });
  };
}

/** Rejects unless a write would work now. It changes nothing. */
export function probeWrite(db: Database): Promise<void> {
  return db.transaction(async (tx) => {
    // With this little memory the series goes to a temporary file, which a full disk refuses.
    await tx.execute(Prisma.sql`SET LOCAL work_mem = '64kB'`);
    // A row lock is logged, so this commit waits for the disk and the standby as a claim's does.
    await tx.commitWith(Prisma.sql`
      SELECT (SELECT count(*) FROM generate_series(1, 10000)) FROM storage_format FOR KEY SHARE`);
  });
}
