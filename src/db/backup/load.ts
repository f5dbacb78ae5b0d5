// Fills tables from a backup, with the rights of their owner and no more.
import pg from "pg";
import { OperatorError } from "../../domain/fault.ts";
import { PORTABLE_TEXT, type Manifest, type Page, type Table } from "./catalog.ts";

export interface LoadObserver {
  onRows(count: number): void;
  /** The rows are in, and the indexes are about to be built. */
  onLoaded(): void;
  /** A column that was added by hand, and so has nowhere to go. */
  onLeftOut(name: string): void;
}

/**
 * What is set aside during the load, with the statement that puts it back.
 * - Triggers: their work, such as moving the feed's head, is in the backup already.
 * - Foreign keys, so that the order of the tables does not matter.
 * - Constraints that are NOT VALID, which old rows need not meet.
 * - Indexes, which are quicker to build than to keep up.
 */
const SET_ASIDE = `
  SELECT 3 AS step, format('ALTER TABLE %s DISABLE TRIGGER %I', tgrelid::regclass, tgname) AS remove,
         format('ALTER TABLE %s ENABLE %s TRIGGER %I', tgrelid::regclass,
                CASE tgenabled WHEN 'A' THEN 'ALWAYS' END, tgname) AS restore
  FROM pg_trigger WHERE tgrelid = ANY($1::regclass[]) AND NOT tgisinternal AND tgenabled IN ('O', 'A')
  UNION ALL
  SELECT 2, format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname),
         format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname,
                pg_get_constraintdef(oid))
  FROM pg_constraint WHERE conrelid = ANY($1::regclass[]) AND (contype = 'f' OR NOT convalidated)
  UNION ALL
  SELECT 1, format('DROP INDEX %s', indexrelid::regclass), pg_get_indexdef(indexrelid)
  FROM pg_index JOIN pg_class ON oid = indexrelid
  WHERE indrelid = ANY($1::regclass[]) AND relkind = 'i' AND NOT indisreplident
    AND NOT EXISTS (SELECT FROM pg_constraint WHERE conindid = indexrelid)
  ORDER BY step DESC`;

/** For a backup whose role could not read the sequences: moves each past its column's values. */
const CATCH_UP_SEQUENCES = `
  SELECT format('SELECT setval(%1$L, max(%2$I)) FROM %3$s
                 HAVING max(%2$I) > coalesce(pg_sequence_last_value(%1$L), 0)',
                sequence, attname, attrelid::regclass) AS statement
  FROM pg_attribute, pg_get_serial_sequence(attrelid::regclass::text, attname) sequence
  WHERE attrelid = ANY($1::regclass[]) AND attnum > 0 AND NOT attisdropped AND sequence IS NOT NULL`;

export async function loadTables(
  client: pg.Client,
  tables: Table[],
  { manifest, pages }: { manifest: Manifest; pages: AsyncIterator<Page> },
  observer: LoadObserver,
): Promise<void> {
  const names = tables.map(({ name }) => pg.escapeIdentifier(name));
  const aside = await client.query<{ remove: string; restore: string }>(SET_ASIDE, [names]);
  for (const { remove } of aside.rows) await client.query(remove);
  // The backup has its own copy of each row that a migration inserts.
  await client.query(`${PORTABLE_TEXT}; TRUNCATE ${names.join()}`);

  for (const saved of manifest.tables) {
    const table = tables.find(({ name }) => name === saved.name);
    if (!table) throw inconsistent();
    const insert = insertInto(table, saved, observer);
    for (let left = saved.rows; left !== 0;) {
      const { done, value: page } = await pages.next();
      if (done || left < 0) throw inconsistent();
      const rows = (await client.query(insert, [page])).rowCount ?? 0;
      left -= rows;
      observer.onRows(rows);
    }
  }
  // Reading to the end also has the file's checksum checked.
  if (!(await pages.next()).done) throw inconsistent();

  observer.onLoaded();
  for (const { restore } of aside.rows.reverse()) await client.query(restore);
  await setSequences(client, names, manifest.sequences);
  // Plans are kept, and must not be made for empty tables.
  await client.query(`ANALYZE ${names.join()}`);
}

/** Takes a page as its parameter. Its names and types come from the catalog, never from the file. */
function insertInto(
  table: Table,
  saved: Manifest["tables"][number],
  { onLeftOut }: LoadObserver,
): string {
  const columns = saved.columns.flatMap((name, at) => {
    const column = table.columns.find((known) => known.name === name);
    if (!column) onLeftOut(`${table.name}.${name}`);
    return column ? [{ ...column, at }] : [];
  });
  const names = columns.map(({ name }) => pg.escapeIdentifier(name));
  const values = columns.map(({ type, at }) => `(saved ->> ${at})::${type}`);
  return `INSERT INTO ${pg.escapeIdentifier(table.name)} (${names.join()}) OVERRIDING SYSTEM VALUE
    SELECT ${values.join()} FROM jsonb_array_elements($1::jsonb) saved`;
}

async function setSequences(
  client: pg.Client,
  tables: string[],
  sequences: Manifest["sequences"],
): Promise<void> {
  for (const { name, lastValue } of sequences) {
    await client.query("SELECT setval(to_regclass(quote_ident($1)), $2)", [name, lastValue]);
  }
  const { rows } = await client.query<{ statement: string }>(CATCH_UP_SEQUENCES, [tables]);
  for (const { statement } of rows) await client.query(statement);
}

const inconsistent = (): OperatorError =>
  new OperatorError(
    "The backup does not hold the tables and rows that it should. Nothing was changed.",
  );
