// Embedded PostgreSQL has no background processes. Without their work, dead rows would pile up, the
// planner would know nothing of the tables, and the log and the time to recover would only grow.
import type { PGlite } from "@electric-sql/pglite";
import { setTimeout as sleep } from "node:timers/promises";
import type { SessionClient } from "./session.ts";

const INTERVAL_MS = 5000;
const CHECKPOINT_AFTER_BYTES = 64 * 2 ** 20;

/** The statements that are due. The thresholds are those of autovacuum. */
const DUE = `
  WITH tables AS (
    SELECT stats.*, greatest(reltuples, 0) AS size
    FROM pg_stat_all_tables stats JOIN pg_class ON oid = relid
    WHERE schemaname IN ('public', 'pg_toast')
  )
  SELECT 'VACUUM ' || relid::regclass AS statement FROM tables
  WHERE n_dead_tup > 50 + 0.2 * size
  UNION ALL
  SELECT 'ANALYZE ' || relid::regclass FROM tables
  WHERE schemaname = 'public' AND n_mod_since_analyze > 50 + 0.1 * size
  UNION ALL
  SELECT 'CHECKPOINT' FROM pg_control_checkpoint()
  WHERE pg_current_wal_lsn() - redo_lsn > ${CHECKPOINT_AFTER_BYTES}`;

/** Returns a function that stops it. What fails, as on a full disk, is still due the next time. */
export function startUpkeep(
  database: PGlite,
  client: SessionClient,
  warn: (message: string) => void,
): () => Promise<void> {
  const stop = new AbortController();
  const report = (error: Error): void =>
    warn(`The embedded database's upkeep failed: ${error.message}`);

  async function runDue(): Promise<void> {
    const turn = await client.takeTurn();
    try {
      const { rows } = await database.query<{ statement: string }>(DUE);
      for (const { statement } of rows) await database.exec(statement).catch(report);
    } finally {
      await turn.end();
    }
  }

  async function repeat(): Promise<void> {
    while (await sleep(INTERVAL_MS, true, { signal: stop.signal }).catch(() => false)) {
      await runDue().catch(report);
    }
  }

  const stopped = repeat();
  return () => {
    stop.abort();
    return stopped;
  };
}
