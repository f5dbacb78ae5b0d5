// The migration files, and the table that records which were applied. The table is the Prisma
// CLI's, so either tool can carry on from the other. The CLI itself cannot run offline.
import { createHash, randomUUID } from "node:crypto";
import { readdir, readFile } from "node:fs/promises";
import type pg from "pg";
import { OperatorError } from "../domain/fault.ts";

export type Migration = { name: string; sql: string; checksum: string };
type HistoryEntry = { name: string; checksum: string; finished: boolean };

const FOLDER = new URL("../../prisma/migrations/", import.meta.url);

export const CREATE_HISTORY = `
  CREATE TABLE IF NOT EXISTS _prisma_migrations (
    id                  varchar(36) PRIMARY KEY,
    checksum            varchar(64) NOT NULL,
    finished_at         timestamptz,
    migration_name      varchar(255) NOT NULL,
    logs                text,
    rolled_back_at      timestamptz,
    started_at          timestamptz NOT NULL DEFAULT now(),
    applied_steps_count integer NOT NULL DEFAULT 0
  )`;

export async function readMigrations(folder: URL = FOLDER): Promise<Migration[]> {
  const entries = await readdir(folder, { withFileTypes: true });
  const names = entries.filter((entry) => entry.isDirectory()).map(({ name }) => name);
  return Promise.all(
    names.sort().map(async (name) => {
      const sql = await readFile(new URL(`${name}/migration.sql`, folder), "utf8");
      return { name, sql, checksum: createHash("sha256").update(sql).digest("hex") };
    }),
  );
}

/** The migrations still to apply, in order. Throws if the history does not fit the files. */
export async function findPending(
  client: pg.Client,
  migrations: Migration[],
): Promise<Migration[]> {
  const history = await readHistory(client);
  for (const { name, checksum, finished } of history) {
    const known = migrations.find((migration) => migration.name === name);
    if (!known) {
      throw new OperatorError(
        `The database has the migration ${name}, which this build does not know: it belongs to a newer coupond, or to another application. Upgrade coupond, or give it a database of its own.`,
      );
    }
    if (!finished) {
      throw new OperatorError(
        `The Prisma CLI left the migration ${name} unfinished. Settle it with \`prisma migrate resolve\`.`,
      );
    }
    if (known.checksum !== checksum) {
      throw new OperatorError(
        `The migration ${name} has changed since it was applied to this database. Restore the file, and put the change in a new migration.`,
      );
    }
  }
  return migrations.filter(({ name }) => !history.some((entry) => entry.name === name));
}

/** The migrations that the database has, in order. Throws if the history does not fit the files. */
export async function findApplied(
  client: pg.Client,
  migrations: Migration[],
): Promise<Migration[]> {
  const pending = await findPending(client, migrations);
  return migrations.filter((migration) => !pending.includes(migration));
}

/** For commands that only read, and so must not migrate. */
export async function requireCurrentTables(client: pg.Client): Promise<void> {
  const migrations = await readMigrations();
  const pending = await findPending(client, migrations);
  if (pending.length === 0) return;
  throw new OperatorError(
    pending.length === migrations.length
      ? "The database has none of coupond's tables. Check DATABASE_URL, or run `coupond migrate`."
      : "The database's tables are older than this coupond. Run `coupond migrate` first.",
  );
}

export async function recordApplied(client: pg.Client, migration: Migration): Promise<void> {
  await client.query(
    `INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count)
     VALUES ($1, $2, $3, clock_timestamp(), 1)`,
    [randomUUID(), migration.checksum, migration.name],
  );
}

async function readHistory(client: pg.Client): Promise<HistoryEntry[]> {
  const table = await client.query("SELECT WHERE to_regclass('_prisma_migrations') IS NOT NULL");
  if (table.rowCount === 0) return [];
  const { rows } = await client.query<HistoryEntry>(`
    SELECT migration_name AS name, checksum, finished_at IS NOT NULL AS finished
    FROM _prisma_migrations WHERE rolled_back_at IS NULL`);
  return rows;
}
