// A restore is one transaction, tables and all, so one that fails leaves the database as it was. It
// makes the tables as they were when the backup was taken, loads them, and then migrates on.
import pg from "pg";
import { OperatorError } from "../../domain/fault.ts";
import { connectChecked } from "../connect-checked.ts";
import { lacksPrivilege } from "../errors.ts";
import { applyBlocking, beginAsMigrator } from "../migrate.ts";
import { findApplied, readMigrations, type Migration } from "../migration-history.ts";
import { findTables, type Manifest, type Page, type Table } from "./catalog.ts";
import { loadTables, type LoadObserver } from "./load.ts";

/** The tables that have rows before anything has been stored. A row in any other is data. */
const BOOKKEEPING = new Set(["storage_format", "event_feed", "event_consumers", "webhook_cursor"]);

const SETTINGS = `
  SET LOCAL lock_timeout = '10s';
  SET LOCAL synchronous_commit = on;
  SET LOCAL jit = off`;

interface MigrationPlan {
  /** Those that made the backup's tables. */
  before: Migration[];
  /** Those of later releases. */
  after: Migration[];
}

/** Throws unless this build knows the tables that the backup was taken from. */
export async function planMigrations(manifest: Manifest): Promise<MigrationPlan> {
  const migrations = await readMigrations();
  for (const { name, checksum } of manifest.migrations) {
    if (migrations.some((known) => known.name === name && known.checksum === checksum)) continue;
    throw new OperatorError(
      `The backup needs the migration ${JSON.stringify(name)}, which this build lacks or has in another form. Restore it with the coupond that took it, or a later one.`,
    );
  }
  const before = migrations.filter(({ name }) =>
    manifest.migrations.some((it) => it.name === name),
  );
  return { before, after: migrations.filter((migration) => !before.includes(migration)) };
}

export async function restoreRows(
  url: string,
  { before, after }: MigrationPlan,
  backup: { manifest: Manifest; pages: AsyncIterator<Page> },
  observer: LoadObserver,
): Promise<void> {
  const client = await connectChecked(url, "write");
  let outcome = "Nothing was changed";
  try {
    if (!(await beginAsMigrator(client))) {
      throw new OperatorError("Another session is migrating or restoring this database.");
    }
    await client.query(SETTINGS);
    const applied = await findApplied(client, [...before, ...after]);
    await lockEmptyTables(client, await findTables(client, applied));
    if (applied.some((migration) => after.includes(migration))) {
      throw new OperatorError(
        "The database already has tables that are newer than the backup's. Restore into a new database or COUPOND_DATA_DIR, before `coupond serve` or `coupond migrate` has run on it.",
      );
    }

    const missing = before.filter((migration) => !applied.includes(migration));
    await applyBlocking(client, missing);
    await loadTables(client, await findTables(client, before), backup, observer);
    await applyBlocking(client, after);
    outcome = "It may or may not have been committed: run it again, and it is refused if it was";
    await client.query("COMMIT");
  } catch (error) {
    if (error instanceof OperatorError) throw error;
    const { message } = error as Error;
    const advice = lacksPrivilege(error) ? ". Run it as the role that owns the database" : "";
    throw new OperatorError(`The restore failed: ${message}. ${outcome}${advice}.`);
  } finally {
    // This also rolls back a restore that failed.
    await client.end();
  }
}

/** Looks before it locks, so that a restore aimed at a live database by mistake holds up no claim. */
async function lockEmptyTables(client: pg.Client, tables: Table[]): Promise<void> {
  if (tables.length === 0) return;
  const names = tables.map(({ name }) => name);
  await requireEmpty(client, names);
  // A server's transactions all begin at this table, so taking it first cannot deadlock with them.
  if (names.includes("storage_format")) await client.query("LOCK storage_format");
  await client.query(`LOCK ${names.map(pg.escapeIdentifier).join()}`);
  await requireEmpty(client, names);
}

async function requireEmpty(client: pg.Client, tables: string[]): Promise<void> {
  for (const name of tables.filter((table) => !BOOKKEEPING.has(table))) {
    const { rowCount } = await client.query(`SELECT FROM ${pg.escapeIdentifier(name)} LIMIT 1`);
    if (rowCount === 0) continue;
    throw new OperatorError(
      `The database already holds data, in the table ${name}. Nothing was changed. Set DATABASE_URL or COUPOND_DATA_DIR to an empty one.`,
    );
  }
}
