// Applies migrations while other instances serve. Every lock and setting here ends with its
// transaction, so this also works through a pooler in transaction mode.
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { OperatorError } from "../domain/fault.ts";
import { changeIndex, parseIndexChange } from "./concurrent-index.ts";
import { connectChecked, isEmbedded, NO_TIME_LIMIT } from "./connect-checked.ts";
import { LOCK_TIMEOUTS } from "./errors.ts";
import { CREATE_HISTORY, findPending, readMigrations, recordApplied } from "./migration-history.ts";
import type { Migration } from "./migration-history.ts";

/** The advisory lock that the Prisma CLI takes. */
const PRISMA_LOCK = 72707369;
/**
 * Held alone during a concurrent index build. The build waits for every older snapshot, and other
 * programs keep one while they queue for `PRISMA_LOCK`, so holding that one would deadlock.
 */
const RUNNER_LOCK = PRISMA_LOCK + 1;

/** Claims queue behind a migration that waits for a table, so this is how long they can be held. */
const LOCK_TIMEOUT_MS = 200;
const FIRST_PAUSE_MS = 50;
const LONGEST_PAUSE_MS = 3_000;
const REPEAT_NOTICE_MS = 30_000;

/** What to add to an error, by its SQLSTATE. */
const ADVICE: Record<string, string> = {
  "3F000": ". Create the schema that the search path names, and let this role use it",
  "42501": ". Run `coupond migrate` as the role that owns the tables",
  "57014": ". If DATABASE_URL leads to a pooler, run `coupond migrate` on a direct connection",
};

// Whatever the role's defaults. The history has to be read as it is once the locks are taken.
const BEGIN = `
  BEGIN ISOLATION LEVEL READ COMMITTED;
  SET LOCAL lock_timeout = ${LOCK_TIMEOUT_MS};
  ${NO_TIME_LIMIT}`;

type MigrateOptions = {
  /** Told, in a sentence, why the run is taking time. */
  notify?: (message: string) => void;
  /** Where the migration files are, if not in the package. */
  folder?: URL;
};

type Run = { url: string; client: pg.Client; migrations: Migration[]; notify(text: string): void };
type Step = { applied: Migration[] } | { waitingFor: string };

/** Applies the pending migrations and returns their names. Any number may call it at once. */
export async function migrate(url: string, options: MigrateOptions = {}): Promise<string[]> {
  const migrations = await readMigrations(options.folder);
  const client = await connectChecked(url, "write");
  const run = { url, client, migrations, notify: withoutRepeats(options.notify) };
  try {
    const names: string[] = [];
    for (let applied; (applied = await applyWithRetries(run)).length > 0;) {
      names.push(...applied.map(({ name }) => name));
    }
    return names;
  } catch (error) {
    if (error instanceof OperatorError) throw error;
    throw new OperatorError(`Cannot migrate the database: ${(error as Error).message}`);
  } finally {
    // This also rolls back a migration that failed.
    await client.end();
  }
}

/** Waits between transactions, never in one, so that it holds no snapshot and no pooled session. */
async function applyWithRetries(run: Run): Promise<Migration[]> {
  for (let pause = FIRST_PAUSE_MS; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
    await run.client.query(BEGIN);
    const step = await applyNext(run);
    await run.client.query("applied" in step ? "COMMIT" : "ROLLBACK");
    if ("applied" in step) return step.applied;
    run.notify(`Waiting for ${step.waitingFor}`);
    await sleep(pause * (0.5 + Math.random() / 2));
  }
}

async function applyNext(run: Run): Promise<Step> {
  const { client, migrations } = run;
  const lockHeld = { waitingFor: "the migration lock, which another session holds" };
  if (!(await tryLock(client, RUNNER_LOCK))) return lockHeld;
  await client.query("SAVEPOINT before_prisma_lock");
  if (!(await tryLock(client, PRISMA_LOCK))) return lockHeld;

  let subject = "the migration history";
  try {
    const pending = await findPending(client, migrations);
    // Nobody serves from an empty database, so it is made in one transaction, indexes included.
    const isEmpty = pending.length === migrations.length;
    if (isEmpty) await client.query(CREATE_HISTORY);
    const applied = isEmpty ? pending : pending.slice(0, 1);
    for (const migration of applied) {
      subject = `the migration ${migration.name}`;
      await apply(run, migration, isEmpty);
      await recordApplied(client, migration);
    }
    return { applied };
  } catch (error) {
    if (!(error instanceof pg.DatabaseError)) throw error;
    if (LOCK_TIMEOUTS.has(error.code ?? "")) {
      return { waitingFor: `a table that ${subject} needs, which another transaction is using` };
    }
    const advice = ADVICE[error.code ?? ""] ?? "";
    throw new OperatorError(
      `Cannot migrate the database, at ${subject}: ${error.message}${advice}`,
    );
  }
}

async function apply(run: Run, { name, sql }: Migration, isEmpty: boolean): Promise<void> {
  const change = parseIndexChange(sql);
  if (!change || isEmpty || (await isEmbedded(run.client))) {
    await run.client.query(change?.blocking ?? sql);
    return;
  }
  await run.client.query("ROLLBACK TO before_prisma_lock");
  run.notify(`Changing an index for ${name}. This waits for older transactions to end`);
  await changeIndex(run.url, change);
}

/**
 * Begins a transaction in which no other session migrates, for `applyBlocking`. False if one is
 * migrating now.
 */
export async function beginAsMigrator(client: pg.Client): Promise<boolean> {
  await client.query(BEGIN);
  return (await tryLock(client, RUNNER_LOCK)) && tryLock(client, PRISMA_LOCK);
}

/** Applies migrations inside the caller's transaction, which suits only tables that nobody serves from. */
export async function applyBlocking(client: pg.Client, migrations: Migration[]): Promise<void> {
  await client.query(CREATE_HISTORY);
  for (const migration of migrations) {
    await client.query(parseIndexChange(migration.sql)?.blocking ?? migration.sql);
    await recordApplied(client, migration);
  }
}

async function tryLock(client: pg.Client, key: number): Promise<boolean> {
  const { rowCount } = await client.query(`SELECT WHERE pg_try_advisory_xact_lock(${key})`);
  return rowCount === 1;
}

function withoutRepeats(notify: MigrateOptions["notify"]): Run["notify"] {
  const saidAt = new Map<string, number>();
  return (message) => {
    if (Date.now() - (saidAt.get(message) ?? 0) < REPEAT_NOTICE_MS) return;
    saidAt.set(message, Date.now());
    notify?.(message);
  };
}
