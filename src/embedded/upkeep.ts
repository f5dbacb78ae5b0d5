// Embedded PostgreSQL has no background processes. Without their work, dead rows would pile up, the
// planner would know nothing of the tables, and the log and the time to recover would only grow.
import type { PGlite } from "@electric-sql/pglite";
import type { TakeTurn } from "./session.ts";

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

/** Returns a function that stops it. */
export function startUpkeep(database: PGlite, takeTurn: TakeTurn): () => void {
  const timer = setInterval(async () => {
    const turn = await takeTurn();
    const { rows } = await database.query<{ statement: string }>(DUE);
    for (const { statement } of rows) await database.exec(statement);
    await turn.end();
  }, INTERVAL_MS);
  return () => clearInterval(timer);
}
