// One transaction on one connection. Each carries its own settings and checks, so no promise rests
// on session state, which a pooler or a reload of the server's configuration can take away.
import type pg from "pg";
import { unavailable } from "../domain/fault.ts";
import { classify } from "./errors.ts";
import { Prisma } from "./generated/client.ts";
import type { Models, WithPrisma } from "./prisma.ts";
import { roundTrip, type Answer, type Statement } from "./round-trip.ts";

/** What a statement yields, and the database's clock just after it. */
interface Found<Row> {
  rows: Row[];
  now: number;
}

interface Extras {
  /** WITH queries for the statement, which may write: PostgreSQL takes those only at the top level. */
  ctes?: Prisma.Sql;
  /** Statements to run around it. Each sees what has been committed by the time that it starts. */
  before?: Prisma.Sql;
  after?: Prisma.Sql;
}

export interface Transaction {
  query<Row>(statement: Prisma.Sql): Promise<Found<Row>>;
  /** Runs the transaction's last statement, and commits in the same round trip. */
  commitWith<Row>(statement: Prisma.Sql, extras?: Extras): Promise<Found<Row>>;
  /** Gives the number of rows that the statement changed. */
  execute(statement: Prisma.Sql): Promise<number>;
  prisma<Value>(work: (prisma: Models) => Promise<Value>): Promise<Value>;
}

export interface TransactionSettings {
  lockTimeoutMs: number;
  statementTimeoutMs: number;
  /** "index" for statements that find their rows by key; "any" leaves the planner free. */
  plan: "index" | "any";
  prepare: boolean;
}

/** The format of the tables that this build works with. See `storage_format` in schema.prisma. */
const STORAGE_FORMAT = 2;

const BEGIN = { text: "BEGIN ISOLATION LEVEL READ COMMITTED" };
const COMMIT = { text: "COMMIT" };

const SETTINGS = `
  SELECT set_config('lock_timeout', $1, true), set_config('statement_timeout', $2, true),
    -- Frees the row locks of an instance that has frozen or vanished.
    set_config('idle_in_transaction_session_timeout', $3, true),
    -- A yes must be on disk, and on the synchronous standby, whatever the server's default.
    set_config('synchronous_commit',
      CASE current_setting('synchronous_commit') WHEN 'remote_apply' THEN 'remote_apply' ELSE 'on' END,
      true),
    set_config('client_min_messages', 'warning', true),
    -- Prisma's adapter shifts every timestamp under any other zone.
    set_config('timezone', 'UTC', true),
    -- A batch's estimated cost can set off a compilation that takes longer than the batch.
    set_config('jit', 'off', true),
    -- Tells the trigger refuse_outdated_checkout that this is not 0.1.0.
    set_config('coupond.format', '${STORAGE_FORMAT}', true),
    require_usable_primary(${STORAGE_FORMAT})`;

/** A plan that is kept has to suit a full table, though it may be made while the table is empty. */
const BY_PLAN = {
  any: SETTINGS,
  index: `${SETTINGS}, set_config('plan_cache_mode', 'force_generic_plan', true),
    set_config('enable_seqscan', 'off', true), set_config('enable_bitmapscan', 'off', true)`,
};

/** Resolves once the commit is durable. If the work fails, the caller must roll back. */
export async function runTransaction<Value>(
  client: pg.PoolClient,
  withPrisma: WithPrisma,
  { lockTimeoutMs, statementTimeoutMs, plan, prepare }: TransactionSettings,
  work: (tx: Transaction) => Promise<Value>,
): Promise<Value> {
  const timeouts = [lockTimeoutMs, statementTimeoutMs, 2 * statementTimeoutMs].map(Math.ceil);
  // These travel with the first statement.
  const opening: Statement[] = [BEGIN, { text: BY_PLAN[plan], values: timeouts, prepare }];
  let committed = false;

  const fail = (error: unknown): Promise<never> => Promise.reject(classify(error));
  const send = (...statements: Statement[]): Promise<Answer[]> =>
    roundTrip(client, [...opening.splice(0), ...statements]).catch(fail);
  const planned = ({ text, values }: Statement): Statement => ({
    text,
    values,
    prepare: prepare && plan === "index",
  });

  async function commit(...last: Statement[]): Promise<Answer[]> {
    // If its wait for the standby is cancelled, COMMIT succeeds with no more than a warning.
    let warning: Error | undefined;
    const onNotice = (notice: { routine?: string; message?: string }): void => {
      if (notice.routine === "SyncRepWaitForLSN") warning = new Error(notice.message);
    };
    client.on("notice", onNotice);
    const answers = await send(...last, COMMIT).finally(() => client.off("notice", onNotice));
    if (warning) throw unavailable("The database's standby", warning);
    committed = true;
    return answers;
  }

  const value = await work({
    query: async (statement) => toFound((await send(planned(asJson(statement)))).at(-1)),
    async commitWith(statement, { ctes, before, after } = {}) {
      const statements = [before, asJson(statement, ctes), after].filter((it) => it !== undefined);
      const answers = (await commit(...statements.map(planned))).slice(-statements.length - 1);
      return toFound(answers[before ? 1 : 0]);
    },
    execute: async (statement) => (await send(planned(statement))).at(-1)?.rowCount ?? 0,
    async prisma(work) {
      if (opening.length > 0) await send();
      return withPrisma((query) => client.query(query).catch(fail), work);
    },
  });
  if (!committed) await commit();
  return value;
}

/** The rows travel as one JSON text, so one JSON.parse reads them all. */
function asJson(statement: Prisma.Sql, ctes?: Prisma.Sql): Statement {
  return Prisma.sql`WITH ${ctes ? Prisma.sql`${ctes}, ` : Prisma.empty}found AS (${statement})
    SELECT json_agg(found), floor(date_part('epoch', clock_timestamp()) * 1000) FROM found`;
}

function toFound<Row>(answer: Answer | undefined): Found<Row> {
  const [rows, now] = answer?.row ?? [];
  return { rows: rows ? (JSON.parse(rows) as Row[]) : [], now: Number(now) };
}
