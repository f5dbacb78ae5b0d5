// What a backup holds, and how the catalog tells. No table or column is listed here, so a migration
// that adds one needs no change to backup or restore.
import type pg from "pg";
import type { Migration } from "../migration-history.ts";

/** All that a backup says of itself. The rows follow in the order of `tables`. */
export interface Manifest {
  takenAt: string;
  migrations: { name: string; checksum: string }[];
  tables: { name: string; columns: string[]; rows: number }[];
  sequences: { name: string; lastValue: string }[];
}

/** A JSON array of rows. Each row is an array of its columns' values, as SQL text or null. */
export type Page = string;

export interface Table {
  name: string;
  /** Those that are stored and not generated. `type` is SQL. */
  columns: { name: string; type: string }[];
  /** Whether any value is too large for its row, and is kept in the TOAST table. */
  hasLargeValues: boolean;
}

/** Values travel as text, which must mean the same whatever either server's defaults are. */
export const PORTABLE_TEXT = `
  SET LOCAL TIME ZONE 'UTC';
  SET LOCAL DateStyle = 'ISO, YMD';
  SET LOCAL IntervalStyle = 'postgres';
  SET LOCAL extra_float_digits = 3;
  SET LOCAL array_nulls = on`;

const IN_OUR_SCHEMA = `
  relnamespace = (SELECT relnamespace FROM pg_class WHERE oid = to_regclass('_prisma_migrations'))`;

const TABLES = `
  SELECT relname AS name, coalesce(pg_relation_size(nullif(reltoastrelid, 0)), 0) > 0 AS "hasLargeValues",
         (SELECT json_agg(json_build_object('name', attname, 'type', format_type(atttypid, atttypmod))
                          ORDER BY attnum)
          FROM pg_attribute
          WHERE attrelid = pg_class.oid AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
         ) AS columns
  FROM pg_class WHERE ${IN_OUR_SCHEMA} AND relkind IN ('r', 'p') AND NOT relispartition
  ORDER BY relname`;

/** `last_value` is null until the first use, and for a role that may not read it. */
const SEQUENCES = `
  SELECT relname AS name, last_value::text AS "lastValue",
         (SELECT refobjid::regclass::text FROM pg_depend
          WHERE classid = 'pg_class'::regclass AND objid = pg_class.oid AND deptype IN ('a', 'i')
         ) AS table
  FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace
  JOIN pg_sequences ON (schemaname, sequencename) = (nspname, relname)
  WHERE ${IN_OUR_SCHEMA} AND last_value IS NOT NULL`;

export async function findTables(client: pg.Client, applied: Migration[]): Promise<Table[]> {
  const ours = namesMadeBy(applied);
  const { rows } = await client.query<Table>(TABLES);
  return rows.filter(({ name }) => ours.has(name));
}

export async function findSequences(
  client: pg.Client,
  applied: Migration[],
): Promise<Manifest["sequences"]> {
  const ours = namesMadeBy(applied);
  const { rows } = await client.query<{ name: string; lastValue: string; table: string }>(
    SEQUENCES,
  );
  return rows
    .filter(({ name, table }) => ours.has(name) || ours.has(table))
    .map(({ name, lastValue }) => ({ name, lastValue }));
}

const MAKES_RELATION =
  /\b(?:CREATE\s+(?:TABLE|SEQUENCE)(?:\s+IF\s+NOT\s+EXISTS)?|RENAME\s+TO)\s+"?(\w+)/gi;

/**
 * The schema may be shared with another program, so only what a migration made is coupond's. A test
 * checks that this misses no table.
 */
function namesMadeBy(migrations: Migration[]): Set<string | undefined> {
  const matches = migrations.flatMap(({ sql }) => [...sql.matchAll(MAKES_RELATION)]);
  return new Set(matches.map(([, name]) => name));
}
