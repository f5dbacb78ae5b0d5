import type { Socket } from "node:net";
import pg from "pg";
import type { Config } from "../config.ts";
import { Fault, unavailable } from "../domain/fault.ts";
import type { Logger } from "../telemetry/log.ts";
import { StatementLost } from "./errors.ts";
import { Prisma } from "./generated/client.ts";
import { createPrismaLender } from "./prisma.ts";
import { createSemaphore, type Semaphore } from "./semaphore.ts";
import { runTransaction, type Transaction, type TransactionSettings } from "./transaction.ts";

/** Where a statement can run: the pool, or one transaction. */
export type Session = Pick<Transaction, "query">;

export interface Database extends Session {
  /** A read whose best plan depends on its values, such as a filtered list. */
  search: Session["query"];
  /** A statement that writes, in a transaction of its own. */
  write: Session["query"];
  /** Resolves once the commit is durable. The work must have no effect outside the database. */
  transaction<Value>(
    work: (tx: Transaction) => Promise<Value>,
    lockTimeoutMs?: number,
  ): Promise<Value>;
  close(): Promise<void>;
}

export async function openDatabase(
  config: Config & { DATABASE_URL: string },
  log: Logger,
): Promise<Database> {
  const { COUPOND_POOL_SIZE: size, COUPOND_DATABASE_TIMEOUT_MS: timeoutMs } = config;
  const pool = createPool(config.DATABASE_URL, size, timeoutMs, log);
  // Plain SQL follows the search path, but Prisma names a schema, and they have to agree.
  const { rows } = await pool.query<{ schema: string }>("SELECT current_schema() AS schema");
  const withPrisma = createPrismaLender(rows[0]?.schema);
  const defaults: TransactionSettings = {
    lockTimeoutMs: config.COUPOND_LOCK_TIMEOUT_MS,
    statementTimeoutMs: timeoutMs,
    plan: "index",
    prepare: true,
  };

  async function run<Value>(
    work: (tx: Transaction) => Promise<Value>,
    settings?: Partial<TransactionSettings>,
  ): Promise<Value> {
    try {
      return await withConnection(pool, (client) =>
        runTransaction(client, withPrisma, { ...defaults, ...settings }, work),
      );
    } catch (error) {
      if (!(error instanceof StatementLost)) throw error;
      if (defaults.prepare) log.info("the pooler keeps no prepared statements, so none are used");
      defaults.prepare = false;
      return run(work, settings);
    }
  }

  // Neither writes nor searches can take the whole pool, so look-ups always find a connection.
  const shareOfPool = (share: number): Semaphore =>
    createSemaphore(Math.max(1, Math.floor(size * share)), timeoutMs, () =>
      unavailable("The database", new Error("No connection came free.")),
    );
  const [writes, searches] = [shareOfPool(0.8), shareOfPool(0.5)];
  const query: Session["query"] = (statement) => run((tx) => tx.commitWith(statement));
  const unlessStalled = createStallGuard({ query }, timeoutMs / 2);

  const transaction: Database["transaction"] = (work, lockTimeoutMs = defaults.lockTimeoutMs) =>
    writes.run(() => unlessStalled(() => run(work, { lockTimeoutMs })));
  return {
    query,
    search: (statement) =>
      searches.run(() => run((tx) => tx.commitWith(statement), { plan: "any" })),
    write: (statement) => transaction((tx) => tx.commitWith(statement)),
    transaction,
    close: () => pool.end(),
  };
}

function createPool(url: string, size: number, timeoutMs: number, log: Logger): pg.Pool {
  const onError = (err: Error): void => log.warn({ err }, "database connection lost");
  return new pg.Pool({
    connectionString: url,
    application_name: "coupond",
    max: size,
    connectionTimeoutMillis: timeoutMs,
    idleTimeoutMillis: 1.2 * timeoutMs,
    onConnect(client) {
      // Longer than a statement may run and than a connection may idle: the server has gone quiet.
      // pg's own query timeout would put the connection back in the pool with the query still on it.
      const socket = (client as pg.Client).connection.stream as Socket;
      socket.setTimeout(1.4 * timeoutMs, () => socket.destroy());
      client.on("error", onError);
    },
  }).on("error", () => undefined); // The client's own listener has logged it.
}

async function withConnection<Value>(
  pool: pg.Pool,
  work: (client: pg.PoolClient) => Promise<Value>,
): Promise<Value> {
  const client = await pool.connect().catch((error: unknown) => {
    throw unavailable("The database", error);
  });
  let broken = false;
  try {
    return await work(client);
  } catch (error) {
    // After an outage the connection may lead to a standby. A new one looks the address up again.
    broken = error instanceof Fault && error.code === "UNAVAILABLE";
    if (!broken) await client.query("ROLLBACK").catch(() => (broken = true));
    throw error;
  } finally {
    client.release(broken);
  }
}

/**
 * A backend that waits for a synchronous standby ignores its timeouts and its closed socket, so each
 * commit that is given up on leaves one behind. After a failure, no write starts while any still waits.
 */
function createStallGuard(
  db: Session,
  stalledAfterMs: number,
): <Value>(write: () => Promise<Value>) => Promise<Value> {
  let suspect = true;

  async function check(): Promise<void> {
    const { rows } = await db.query(Prisma.sql`
      SELECT FROM pg_stat_activity WHERE wait_event = 'SyncRep'
        AND query_start < now() - ${stalledAfterMs}::float8 * interval '1 millisecond' LIMIT 1`);
    if (rows.length === 0) return void (suspect = false);
    throw unavailable("The database's standby", new Error("Earlier commits still wait for it."));
  }

  return async (write) => {
    if (suspect) await check();
    return write().catch((error: unknown) => {
      if (error instanceof Fault && error.code === "UNAVAILABLE") suspect = true;
      throw error;
    });
  };
}
