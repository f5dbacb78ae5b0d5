import type { Config } from "../config.ts";
import { unavailable } from "../domain/fault.ts";
import type { Logger } from "../telemetry/log.ts";
import { StatementLost } from "./errors.ts";
import { createStallGuard } from "./health.ts";
import { createPool } from "./pool.ts";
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
  const { rows } = await pool.use((client) =>
    client.query<{ schema: string }>("SELECT current_schema() AS schema"),
  );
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
    const chosen = { ...defaults, ...settings };
    try {
      return await pool.use((client) => runTransaction(client, withPrisma, chosen, work));
    } catch (error) {
      if (!(error instanceof StatementLost)) throw error;
      if (!chosen.prepare) throw unavailable("The database", error);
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
  const unlessStalled = createStallGuard({ query }, timeoutMs / 2, () => pool.retireConnections());

  const transaction: Database["transaction"] = (work, lockTimeoutMs = defaults.lockTimeoutMs) =>
    writes.run(() => unlessStalled(() => run(work, { lockTimeoutMs })));
  return {
    query,
    search: (statement) =>
      searches.run(() => run((tx) => tx.commitWith(statement), { plan: "any" })),
    write: (statement) => transaction((tx) => tx.commitWith(statement)),
    transaction,
    close: () => pool.close(),
  };
}
