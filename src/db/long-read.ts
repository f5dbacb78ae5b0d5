// Long reads. The database sets their results aside in held cursors and the transaction ends, so a
// slow reader holds back neither vacuum nor the embedded database's one session.
import type pg from "pg";
import { OperatorError } from "../domain/operator-error.ts";
import { connectChecked } from "./connect-checked.ts";
import { requireCurrentTables } from "./migration-history.ts";

interface Statement {
  text: string;
  values?: unknown[];
}

/** A result of any size, to be read once. */
export interface Rows<Row> {
  count: number;
  pages: AsyncIterable<Row[]>;
}

type Results<Shape> = { [Name in keyof Shape]: Rows<Shape[Name]> };

const PAGE_SIZE = 1_000;

// LOCAL, because on the embedded database this session is the server's too.
const BEGIN = `
  BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;
  SET LOCAL statement_timeout = 0;
  SET LOCAL lock_timeout = 0;
  SET LOCAL idle_in_transaction_session_timeout = 0;
  SET LOCAL TIME ZONE 'UTC';
  SET LOCAL cursor_tuple_fraction = 1;
  -- With no statistics on what is inside JSON, the planner may take thousands of rows for one.
  SET LOCAL enable_nestloop = off;
  SET LOCAL work_mem = '32MB';
  SET LOCAL jit = off`;

/** Runs the statements on one snapshot, and lends their results to `work`. */
export async function withSnapshot<Shape, Value>(
  url: string,
  statements: Record<keyof Shape, Statement>,
  work: (results: Results<Shape>) => Promise<Value>,
): Promise<Value> {
  const client = await connectChecked(url, "read");
  try {
    await requireCurrentTables(client).catch(cannotRead);
    await closeCursors(client, (pid) => !isRunning(pid));
    return await work((await hold(client, statements).catch(cannotRead)) as Results<Shape>);
  } finally {
    // If this fails, the connection is gone, and a later command closes what is left.
    await closeCursors(client, (pid) => pid === process.pid).catch(() => {});
    await client.end();
  }
}

/** The row of a statement that gives at most one. */
export async function onlyRow<Row>({ pages }: Rows<Row>): Promise<Row | undefined> {
  for await (const [row] of pages) return row;
}

async function hold(client: pg.Client, statements: Record<string, Statement>): Promise<object> {
  const cursorOf = (name: string): string => `coupond_${process.pid}_${name}`;
  await client.query(BEGIN);
  for (const [name, { text, values }] of Object.entries(statements)) {
    await client.query(
      `DECLARE ${cursorOf(name)} SCROLL CURSOR WITH HOLD FOR
       SELECT to_json(found) AS row FROM (${text}) found`,
      values,
    );
  }
  // The statements run here.
  await client.query("COMMIT");

  const results: Record<string, Rows<unknown>> = {};
  for (const name of Object.keys(statements)) {
    const { rowCount } = await client.query(`MOVE ALL IN ${cursorOf(name)}`);
    await client.query(`MOVE ABSOLUTE 0 IN ${cursorOf(name)}`);
    results[name] = { count: rowCount ?? 0, pages: pagesOf(client, cursorOf(name)) };
  }
  return results;
}

async function* pagesOf(client: pg.Client, cursor: string): AsyncGenerator<unknown[]> {
  for (;;) {
    const { rows } = await client
      .query<{ row: unknown }>(`FETCH ${PAGE_SIZE} FROM ${cursor}`)
      .catch(cannotRead);
    if (rows.length === 0) return;
    yield rows.map(({ row }) => row);
  }
}

/** The embedded session outlives its clients, and with it the cursors of one that was killed. */
async function closeCursors(client: pg.Client, isDone: (pid: number) => boolean): Promise<void> {
  const { rows } = await client.query<{ name: string; pid: number }>(`
    SELECT name, split_part(name, '_', 2)::int AS pid
    FROM pg_cursors WHERE name ~ '^coupond_[0-9]+_[a-z]+$'`);
  for (const { name, pid } of rows) if (isDone(pid)) await client.query(`CLOSE ${name}`);
}

function isRunning(pid: number): boolean {
  try {
    return pid !== process.pid && process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

function cannotRead(error: Error): never {
  if (error instanceof OperatorError) throw error;
  throw new OperatorError(`Cannot read the database: ${error.message}`);
}
