import { createHash, randomUUID } from "node:crypto";
import { readdir, readFile } from "node:fs/promises";
import pg from "pg";
import { OperatorError } from "../domain/operator-error.ts";
import { connectChecked } from "./connect-checked.ts";

// The Prisma CLI cannot run offline and is not installed with the package. This runner takes the
// same lock and keeps the same books, so either can carry on from the other.
const PRISMA_LOCK = 72707369;
const CREATE_BOOKS = `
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

const FOLDER = new URL("../../prisma/migrations/", import.meta.url);

type Migration = { name: string; sql: string; checksum: string };
type BookEntry = { name: string; checksum: string; finished: boolean };

/** Applies the pending migrations and returns their names. Any number may call it at once. */
export async function migrate(url: string): Promise<string[]> {
  const migrations = await readMigrations();
  const client = await connectChecked(url);
  try {
    const applied: string[] = [];
    for (;;) {
      const name = await applyNext(client, migrations);
      if (!name) return applied;
      applied.push(name);
    }
  } catch (error) {
    if (!(error instanceof pg.DatabaseError)) throw error;
    throw new OperatorError(`Cannot migrate the database: ${error.message}`);
  } finally {
    // This also rolls back a migration that failed.
    await client.end();
  }
}

/** For commands that only read, and so must not migrate. */
export async function requireCurrentTables(client: pg.Client): Promise<void> {
  const books = await readBooks(client);
  if (!firstPending(await readMigrations(), books)) return;
  throw new OperatorError(
    books.length === 0
      ? "The database has none of coupond's tables. Check DATABASE_URL, or run `coupond migrate`."
      : "The database's tables are older than this coupond. Run `coupond migrate` first.",
  );
}

async function readMigrations(): Promise<Migration[]> {
  const entries = await readdir(FOLDER, { withFileTypes: true });
  const names = entries.filter((entry) => entry.isDirectory()).map(({ name }) => name);
  return Promise.all(
    names.sort().map(async (name) => {
      const sql = await readFile(new URL(`${name}/migration.sql`, FOLDER), "utf8");
      return { name, sql, checksum: createHash("sha256").update(sql).digest("hex") };
    }),
  );
}

async function applyNext(client: pg.Client, migrations: Migration[]): Promise<string | undefined> {
  // Whatever the role's defaults: waiting for another instance must not time out, and the books
  // must be read as they are after the wait.
  await client.query(`
    BEGIN ISOLATION LEVEL READ COMMITTED;
    SET LOCAL statement_timeout = 0;
    SET LOCAL lock_timeout = 0;
    SELECT pg_advisory_xact_lock(${PRISMA_LOCK})`);
  const next = firstPending(migrations, await readBooks(client));
  if (next) {
    await client.query(CREATE_BOOKS);
    await client.query(next.sql);
    await client.query(
      `INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count)
       VALUES ($1, $2, $3, clock_timestamp(), 1)`,
      [randomUUID(), next.checksum, next.name],
    );
  }
  await client.query("COMMIT");
  return next?.name;
}

async function readBooks(client: pg.Client): Promise<BookEntry[]> {
  const books = await client.query("SELECT WHERE to_regclass('_prisma_migrations') IS NOT NULL");
  if (books.rowCount === 0) return [];
  const { rows } = await client.query<BookEntry>(`
    SELECT migration_name AS name, checksum, finished_at IS NOT NULL AS finished
    FROM _prisma_migrations WHERE rolled_back_at IS NULL`);
  return rows;
}

function firstPending(migrations: Migration[], books: BookEntry[]): Migration | undefined {
  for (const { name, checksum, finished } of books) {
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
  return migrations.find(({ name }) => !books.some((entry) => entry.name === name));
}
