import pg from "pg";
import { OperatorError } from "../domain/fault.ts";

const OLDEST_MAJOR = 15;
const CONNECT_TIMEOUT_MS = 10_000;

type Server = { major: number; encoding: string; standby: boolean; readOnly: boolean };

const DESCRIBE_SERVER = {
  text: `
    SELECT current_setting('server_version_num')::int / 10000 AS major,
           current_setting('server_encoding') AS encoding,
           pg_is_in_recovery() AS standby,
           current_setting('transaction_read_only') = 'on' AS "readOnly"`,
  // A pooler accepts a connection even when it has no session to lend.
  query_timeout: CONNECT_TIMEOUT_MS,
};

/** Opens one connection, or says why this database will not do. No message holds the password. */
export async function connectChecked(url: string, access: "read" | "write"): Promise<pg.Client> {
  const client = await connect(url);
  try {
    const { rows } = await client.query<Server>(DESCRIBE_SERVER).catch((error: Error) => {
      throw new OperatorError(
        `DATABASE_URL: connected, but the first query failed: ${error.message}. If this is a pooler, check that it reaches PostgreSQL and has two connections to spare`,
      );
    });
    const { major, encoding, standby, readOnly } = rows[0]!;
    if (major < OLDEST_MAJOR) {
      throw new OperatorError(
        `DATABASE_URL: the server is PostgreSQL ${major}, and coupond needs ${OLDEST_MAJOR} or later`,
      );
    }
    if (encoding !== "UTF8") {
      throw new OperatorError(
        `DATABASE_URL: the database's encoding is ${encoding}. Create one with ENCODING 'UTF8'`,
      );
    }
    if (access === "write" && readOnly) {
      throw new OperatorError(
        standby
          ? "DATABASE_URL: the server is a standby. Give the address of the primary"
          : "DATABASE_URL: the database is read-only. Turn default_transaction_read_only off",
      );
    }
    return client;
  } catch (error) {
    await client.end();
    throw error;
  }
}

/** The embedded database runs one transaction at a time: while one is open, other clients wait. */
export async function isEmbedded(client: pg.Client): Promise<boolean> {
  const { rowCount } = await client.query("SELECT WHERE version() LIKE '%emscripten%'");
  return rowCount === 1;
}

async function connect(url: string): Promise<pg.Client> {
  const client = clientFor(url);
  // A lost connection also rejects the query in flight, which is where it is handled.
  client.on("error", () => {});
  try {
    await client.connect();
    return client;
  } catch (error) {
    await client.end();
    // A host with several addresses fails with a code and an empty message.
    const { message, code } = error as NodeJS.ErrnoException;
    throw new OperatorError(
      `DATABASE_URL: cannot connect to PostgreSQL at ${client.host}:${client.port}: ${message || code}`,
    );
  }
}

function clientFor(url: string): pg.Client {
  try {
    return new pg.Client({ connectionString: url, connectionTimeoutMillis: CONNECT_TIMEOUT_MS });
  } catch (error) {
    // pg reads the certificate files that the URL names as it parses it.
    const { message, syscall } = error as NodeJS.ErrnoException;
    throw new OperatorError(
      syscall
        ? `DATABASE_URL: cannot read a certificate or key: ${message}`
        : `DATABASE_URL: ${message}. Characters such as # / ? in a password must be percent-encoded`,
    );
  }
}

/** Lets a transaction on such a connection run for as long as it needs, whatever the role's defaults. */
export const NO_TIME_LIMIT = `
  SET LOCAL statement_timeout = 0;
  SET LOCAL idle_in_transaction_session_timeout = 0;
  SELECT set_config(name, '0', true) FROM pg_settings WHERE name = 'transaction_timeout'`;
