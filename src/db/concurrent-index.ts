// Migrations that build or drop an index while claims go on. PostgreSQL does that only outside a
// transaction, so a run can be cut short at any point, and each step here is safe to repeat.
import type pg from "pg";
import { connectChecked } from "./connect-checked.ts";

type IndexChange = {
  index: string;
  /** The statement that builds the index, or undefined if the change is to drop it. */
  create: string | undefined;
  /** The same change, for use inside a transaction. It blocks writes to the table. */
  blocking: string;
};

const COMMENTS = /^(?:\s|--.*\n|\/\*[^]*?\*\/)*/;
const STATEMENT =
  /^(CREATE\s+(?:UNIQUE\s+)?|DROP\s+)INDEX\s+CONCURRENTLY\s+(?:IF\s+(?:NOT\s+)?EXISTS\s+)?(\w+|"[^"]+")/i;

/** Undefined unless the migration is `CREATE [UNIQUE] INDEX CONCURRENTLY name` or its `DROP`. */
export function parseIndexChange(sql: string): IndexChange | undefined {
  const statement = sql.replace(COMMENTS, "");
  const [, verb, index] = STATEMENT.exec(statement) ?? [];
  if (!verb || !index) return undefined;
  return {
    index,
    create: /^CREATE/i.test(verb) ? statement : undefined,
    blocking: statement.replace(/CONCURRENTLY/i, ""),
  };
}

/** Makes the change on a connection of its own. */
export async function changeIndex(url: string, { index, create }: IndexChange): Promise<void> {
  const client = await connectChecked(url, "write");
  const drop = (): Promise<unknown> => client.query(`DROP INDEX CONCURRENTLY IF EXISTS ${index}`);
  try {
    await liftTimeouts(client);
    if (create && (await isValid(client, index))) return;
    await drop();
    if (!create) return;
    await client.query(create).catch(async (error: unknown) => {
      // A failed build leaves an invalid index, which slows writes and, if unique, can refuse them.
      await drop().catch(() => {});
      throw error;
    });
  } finally {
    await client.end();
  }
}

/**
 * Behind a pooler a session setting would reach other clients, so there the role's timeouts stay.
 * A pooler greets its client with a process id of its own making.
 */
async function liftTimeouts(client: pg.Client): Promise<void> {
  await client.query(
    `SELECT set_config(name, '0', false) FROM pg_settings
     WHERE name IN ('statement_timeout', 'lock_timeout', 'transaction_timeout')
       AND pg_backend_pid() = $1`,
    [(client as pg.Client & { processID: number }).processID],
  );
}

async function isValid(client: pg.Client, index: string): Promise<boolean> {
  const { rowCount } = await client.query(
    "SELECT FROM pg_index WHERE indexrelid = to_regclass($1) AND indisvalid",
    [index],
  );
  return rowCount === 1;
}
