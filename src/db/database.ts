import { PrismaPg } from "@prisma/adapter-pg";
import type { Config } from "../config.ts";
import type { Logger } from "../telemetry/log.ts";
import { rethrow } from "./errors.ts";
import { Prisma, PrismaClient } from "./generated/client.ts";
import { createPool, CONNECT_TIMEOUT_MS } from "./pool.ts";

/** Where statements run: the pool, or one transaction. */
export interface Session {
  prisma: Prisma.TransactionClient;
  /** Runs a statement that yields rows, and reads the database's clock after it. */
  query<Row>(statement: Prisma.Sql): Promise<{ rows: Row[]; now: number }>;
  /** Runs a statement, and gives the number of rows that it changed. */
  execute(statement: Prisma.Sql): Promise<number>;
}

export interface Database extends Session {
  /** A statement that writes, in a transaction of its own. */
  write: Session["query"];
  /** A read whose best plan depends on its values. */
  search: Session["query"];
  /** Resolves once the commit is on disk. */
  transaction<Value>(work: (tx: Session) => Promise<Value>): Promise<Value>;
  close(): Promise<void>;
}

/** A backstop only: the server's own timeouts end a transaction sooner. */
const TRANSACTION_TIMEOUT_MS = 30_000;

export async function openDatabase(
  { DATABASE_URL: url, COUPOND_POOL_SIZE: poolSize }: Config & { DATABASE_URL: string },
  log: Logger,
): Promise<Database> {
  const onError = (err: Error): void => log.warn({ err }, "database connection lost");
  const pool = createPool(url, poolSize).on("error", onError);
  // Plain SQL follows the search path, but Prisma names a schema, and they have to agree.
  const { rows } = await pool.query<{ schema: string }>("SELECT current_schema() AS schema");
  const adapter = new PrismaPg(pool, {
    schema: rows[0]?.schema,
    disposeExternalPool: true,
    onConnectionError: onError,
  });
  const prisma = new PrismaClient({
    adapter,
    errorFormat: "minimal",
    // Longer than the pool's own wait, so that Prisma never abandons a BEGIN that is still to come.
    transactionOptions: { maxWait: 4 * CONNECT_TIMEOUT_MS, timeout: TRANSACTION_TIMEOUT_MS },
  });
  return {
    ...sessionOn(prisma),
    write: sessionOn(prisma).query,
    search: sessionOn(prisma).query,
    transaction: (work) => prisma.$transaction((tx) => work(sessionOn(tx))).catch(rethrow),
    close: () => prisma.$disconnect(),
  };
}

function sessionOn(prisma: Prisma.TransactionClient): Session {
  return {
    prisma,
    execute: (statement) => prisma.$executeRaw(statement).catch(rethrow),
    // The rows travel as one JSON text, which costs far less than converting them cell by cell.
    async query<Row>(statement: Prisma.Sql) {
      const [{ rows, now }] = await prisma.$queryRaw<[{ rows: string; now: number }]>`
        WITH found AS (${statement})
        SELECT coalesce(json_agg(found)::text, '[]') AS rows,
               floor(date_part('epoch', clock_timestamp()) * 1000) AS now
        FROM found`.catch(rethrow);
      return { rows: JSON.parse(rows) as Row[], now };
    },
  };
}

/** Any number of values as one parameter, so that a statement's text and cost stay flat. */
export function json(value: unknown): Prisma.Sql {
  return Prisma.sql`${JSON.stringify(value)}::json`;
}

/**
 * A cheaper `json` for ids, codes and numbers, which hold no control character and are never empty.
 * Prisma wraps every parameter in JSON, so the quotes of a JSON one are escaped and read back again.
 */
export function textArray(values: Iterable<string | number | null>): Prisma.Sql {
  return Prisma.sql`string_to_array(${[...values].join("\x7f")}, chr(127), '')`;
}

export async function ping(db: Session): Promise<void> {
  await db.query(Prisma.sql`SELECT 1`);
}
