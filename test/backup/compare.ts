import { attachEmbedded } from "../support/embedded.ts";
import { sql } from "../support/postgres.js";
import { runCli } from "../support/server.js";

/** Runs a command that has to succeed, and resolves with what it printed. */
export async function succeed(args, env) {
  const { code, stdout, stderr } = await runCli(args, env);
  if (code !== 0) throw new Error(`coupond ${args[0]} ended with ${code}: ${stdout}${stderr}`);
  return stdout + stderr;
}

const OURS = "relnamespace = current_schema()::regnamespace";

/** Every row of every table, as the database spells it. `env` names either kind of database. */
export async function rowsIn({ DATABASE_URL, COUPOND_DATA_DIR }) {
  const embedded = DATABASE_URL ? undefined : await attachEmbedded(COUPOND_DATA_DIR);
  const url = DATABASE_URL ?? embedded.url;
  try {
    const tables = await sql(
      url,
      `SELECT relname FROM pg_class WHERE ${OURS} AND relkind = 'r' AND relname !~ '^_prisma'`,
    );
    const selects = tables.map(
      ({ relname }) => `SELECT '${relname}' || t::text AS line FROM ${relname} t`,
    );
    const [{ lines }] = await sql(
      url,
      `SELECT (SELECT json_agg(line) FROM (${selects.join(" UNION ALL ")}) rows WHERE zone = 'UTC') AS lines
       FROM set_config('timezone', 'UTC', true) zone, set_config('datestyle', 'ISO', true)`,
    );
    return (lines ?? []).sort();
  } finally {
    await embedded?.close();
  }
}

/** The indexes, constraints, triggers and migrations of a database on PostgreSQL. */
export async function structureOf(url) {
  const rows = await sql(
    url,
    `WITH ours AS (SELECT oid FROM pg_class WHERE ${OURS})
     SELECT pg_get_indexdef(indexrelid) AS line FROM pg_index WHERE indrelid IN (TABLE ours)
     UNION ALL SELECT conname || pg_get_constraintdef(oid) FROM pg_constraint WHERE conrelid IN (TABLE ours)
     UNION ALL SELECT tgenabled::text || pg_get_triggerdef(oid) FROM pg_trigger
       WHERE tgrelid IN (TABLE ours) AND NOT tgisinternal
     UNION ALL SELECT migration_name || checksum FROM _prisma_migrations`,
  );
  return rows.map(({ line }) => line).sort();
}

export const relationsIn = (url) => sql(url, `SELECT relname FROM pg_class WHERE ${OURS}`);
