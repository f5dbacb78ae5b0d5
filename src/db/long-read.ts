// Long reads. The database sets their results aside in held cursors and the snapshot ends, so a
// slow reader holds back neither vacuum nor migrations, nor the embedded database's one session.
import { randomBytes } from "node:crypto";
import type pg from "pg";
import { OperatorError } from "../domain/fault.ts";
import { connectChecked, isEmbedded, NO_TIME_LIMIT } from "./connect-checked.ts";
import { requireCurrentTables } from "./migration-history.ts";

export interface Statement {
  text: string;
  values?: unknown[];
  /** How many rows to fetch at once, if they are too wide for the usual page. */
  pageSize?: number;
  /** It gives one text column, named `row`, and each row is that text. Otherwise a row is an object. */
  isText?: boolean;
}

/** A result of any size, to be read once. */
export interface Rows<Row> {
  count: number;
  pages: AsyncIterable<Row[]>;
}

type Results<Shape> = { [Name in keyof Shape]: Rows<Shape[Name]> };

export const PAGE_SIZE = 1_000;

const NO_TIMEOUTS = `SET LOCAL lock_timeout = 0; ${NO_TIME_LIMIT}`;

const BEGIN = `
  BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;
  ${NO_TIMEOUTS};
  SET LOCAL TIME ZONE 'UTC';
  SET LOCAL cursor_tuple_fraction = 1;
  -- With no statistics on what is inside JSON, the planner may take thousands of rows for one.
  SET LOCAL enable_nestloop = off;
  SET LOCAL work_mem = '32MB';
  SET LOCAL jit = off`;

/**
 * Cursors belong to a session, and a pooler lends the session to another client as soon as it sees
 * no transaction open. So the same message opens another, which holds no snapshot and no lock.
 */
const COMMIT_AND_KEEP_SESSION = `
  COMMIT;
  BEGIN ISOLATION LEVEL READ COMMITTED READ ONLY;
  ${NO_TIMEOUTS}`;

/** Runs the statements on one snapshot, and lends their results to `work`. */
export function withSnapshot<Shape, Value>(
  url: string,
  statements: Record<keyof Shape, Statement>,
  work: (results: Results<Shape>) => Promise<Value>,
): Promise<Value> {
  const plan = (client: pg.Client) => requireCurrentTables(client).then(() => statements);
  return withPlannedSnapshot(url, plan, work);
}

/** The same on tables of any age, for statements that depend on what `plan` finds in the snapshot. */
export async function withPlannedSnapshot<Shape, Value>(
  url: string,
  plan: (client: pg.Client) => Promise<Record<keyof Shape, Statement>>,
  work: (results: Results<Shape>) => Promise<Value>,
): Promise<Value> {
  const client = await connectChecked(url, "read");
  let embedded = true;
  try {
    embedded = await isEmbedded(client).catch(cannotRead);
    const commit = embedded ? "COMMIT" : COMMIT_AND_KEEP_SESSION;
    const results = await hold(client, plan, commit).catch(cannotRead);
    return await work(results as Results<Shape>);
  } finally {
    // A pooled session outlives this connection. The embedded database clears up by itself.
    if (!embedded) await client.query("ROLLBACK; CLOSE ALL").catch(() => {});
    await client.end();
  }
}

/** The row of a statement that gives at most one. */
export async function onlyRow<Row>({ pages }: Rows<Row>): Promise<Row | undefined> {
  for await (const [row] of pages) return row;
}

async function hold(
  client: pg.Client,
  plan: (client: pg.Client) => Promise<Record<string, Statement>>,
  commit: string,
): Promise<object> {
  // On the embedded database, all clients' cursors share one set of names.
  const suffix = randomBytes(6).toString("hex");
  const cursorOf = (name: string): string => `${name}_${suffix}`;
  await client.query(BEGIN);
  const statements = Object.entries(await plan(client));
  for (const [name, { text, values, isText }] of statements) {
    const rows = isText ? text : `SELECT to_json(found) AS row FROM (${text}) found`;
    await client.query(`DECLARE ${cursorOf(name)} SCROLL CURSOR WITH HOLD FOR ${rows}`, values);
  }
  // The statements run here.
  await client.query(commit);

  const results: Record<string, Rows<unknown>> = {};
  for (const [name, { pageSize = PAGE_SIZE }] of statements) {
    const { rowCount } = await client.query(`MOVE ALL IN ${cursorOf(name)}`);
    await client.query(`MOVE ABSOLUTE 0 IN ${cursorOf(name)}`);
    results[name] = { count: rowCount ?? 0, pages: pagesOf(client, cursorOf(name), pageSize) };
  }
  return results;
}

async function* pagesOf(
  client: pg.Client,
  cursor: string,
  size: number,
): AsyncGenerator<unknown[]> {
  for (;;) {
    const { rows } = await client
      .query<{ row: unknown }>(`FETCH ${size} FROM ${cursor}`)
      .catch(cannotRead);
    if (rows.length === 0) return;
    yield rows.map(({ row }) => row);
  }
}

function cannotRead(error: Error): never {
  if (error instanceof OperatorError) throw error;
  throw new OperatorError(`Cannot read the database: ${error.message}`);
}
