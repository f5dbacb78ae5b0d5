import pg from "pg";
import { OperatorError } from "../../domain/fault.ts";
import { PAGE_SIZE, withPlannedSnapshot, type Rows, type Statement } from "../long-read.ts";
import { findApplied, readMigrations } from "../migration-history.ts";
import { findSequences, findTables, PORTABLE_TEXT, type Manifest, type Page } from "./catalog.ts";
import type { Table } from "./catalog.ts";

/** A row of the outbox holds a whole batch's events, so a full page of those could take gigabytes. */
const PAGE_BYTES = 2 * 1024 * 1024;

/**
 * Lends `work` every row, as of one instant. The tables may be an older release's, so that a backup
 * can be taken before an upgrade.
 */
export async function withAllRows(
  url: string,
  work: (manifest: Manifest, pages: AsyncIterable<{ page: Page; rows: number }>) => Promise<void>,
): Promise<void> {
  const migrations = await readMigrations();
  let found: Omit<Manifest, "tables"> & { tables: Table[] };

  async function plan(client: pg.Client): Promise<Record<string, Statement>> {
    // With row security off, a policy that would hide rows is an error.
    await client.query(`${PORTABLE_TEXT}; SET LOCAL row_security = off`);
    const applied = await findApplied(client, migrations);
    if (applied.length === 0) {
      throw new OperatorError("The database has none of coupond's tables. Check DATABASE_URL.");
    }
    const { rows } = await client.query<{ now: Date }>("SELECT now()");
    found = {
      takenAt: rows[0]!.now.toISOString(),
      migrations: applied.map(({ name, checksum }) => ({ name, checksum })),
      tables: await findTables(client, applied),
      // Sequences are outside the snapshot. Read after it began, they are past every id in it.
      sequences: await findSequences(client, applied),
    };
    const statements: Record<string, Statement> = {};
    for (const [n, table] of found.tables.entries()) {
      statements[`table_${n}`] = await selectAll(client, table);
    }
    return statements;
  }

  await withPlannedSnapshot<Record<string, string>, void>(url, plan, (results) => {
    const held = Object.values(results);
    const tables = found.tables.map(({ name, columns }, n) => ({
      name,
      columns: columns.map((column) => column.name),
      rows: held[n]!.count,
    }));
    return work({ ...found, tables }, pagesOf(held));
  });
}

/** As text, a bigint keeps every digit, JSON keeps its bytes, and JSON's null is not SQL's. */
async function selectAll(client: pg.Client, table: Table): Promise<Statement> {
  const name = pg.escapeIdentifier(table.name);
  const columns = table.columns.map((column) => pg.escapeIdentifier(column.name));
  const values = columns.map((column) => `${column}::text`);
  const text = `SELECT to_json(ARRAY[${values.join()}])::text AS row FROM ${name}`;
  if (!table.hasLargeValues) return { text, isText: true };

  const width = columns.map((column) => `coalesce(pg_column_size(${column}), 0)`).join(" + ");
  const { rows } = await client.query<{ widest: number }>(
    `SELECT coalesce(max(${width}), 1) AS widest FROM ${name}`,
  );
  const pageSize = Math.min(Math.ceil(PAGE_BYTES / rows[0]!.widest), PAGE_SIZE);
  return { text, isText: true, pageSize };
}

async function* pagesOf(tables: Rows<string>[]): AsyncGenerator<{ page: Page; rows: number }> {
  for (const { pages } of tables) {
    for await (const rows of pages) yield { page: `[${rows.join()}]`, rows: rows.length };
  }
}
