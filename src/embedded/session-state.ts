// PGlite has one session, and each client must see it as its own. When the session passes to
// another client, the last one's settings are put away and the next one's are brought back. Named
// objects (prepared statements, cursors, temporary tables) stay until the client that made them leaves.
import { protocol, type PGlite } from "@electric-sql/pglite";

type Statement = { name: string; text: string; types: number[] };

export type SessionState = {
  settings: [name: string, value: string][];
  /** For each named object that this client made, the statement that drops it. */
  objects: string[];
  /** Those of its prepared statements that can be made again, should another client drop them. */
  statements: Statement[];
  /** Why the state could not be recorded. The client has to connect again. */
  lost?: Error;
};

export const newSessionState = (): SessionState => ({ settings: [], objects: [], statements: [] });

// The role comes last, since it may not be allowed to change the others.
const SETTINGS = `
  SELECT name, setting FROM pg_catalog.pg_settings
  WHERE source = 'session' AND name NOT LIKE 'transaction\\_%'
  UNION ALL SELECT name, pg_catalog.current_setting(name)
  FROM (VALUES ('session_authorization'), ('role')) roles (name)`;

const RESET = "SET SESSION AUTHORIZATION postgres; RESET ROLE; RESET ALL; UNLISTEN *";

const OBJECTS = `
  SELECT format('DEALLOCATE %I', name) AS drop, CASE WHEN NOT from_sql THEN
    json_build_object('name', name, 'text', statement, 'types', parameter_types::oid[]::int8[])
  END AS statement FROM pg_prepared_statements
  UNION ALL SELECT format('CLOSE %I', name), NULL FROM pg_cursors WHERE is_holdable
  UNION ALL SELECT format('DROP TABLE pg_temp.%I CASCADE', relname), NULL FROM pg_class
  WHERE relnamespace = pg_my_temp_schema() AND relkind = 'r'`;

type NamedObject = { drop: string; statement: Statement | null };

/** Records what the session's user has set and made, and leaves the settings at their defaults. */
export async function putAway(
  database: PGlite,
  state: SessionState,
  others: SessionState[],
): Promise<void> {
  const settings = await database
    .query<[string, string]>(SETTINGS, [], { rowMode: "array" })
    .finally(() => database.exec(RESET));
  state.settings = settings.rows;

  const taken = new Set(others.flatMap(({ objects }) => objects));
  const { rows } = await database.query<NamedObject>(OBJECTS);
  const own = rows.filter(({ drop }) => !taken.has(drop));
  state.objects = own.map(({ drop }) => drop);
  state.statements = own.flatMap(({ statement }) => statement ?? []);
}

export async function bringBack(database: PGlite, state: SessionState): Promise<void> {
  if (state.lost) throw state.lost;
  const { rows } = await database.query<Statement>("SELECT name FROM pg_prepared_statements");
  for (const statement of state.statements) {
    if (rows.some(({ name }) => name === statement.name)) continue;
    const messages = [protocol.serialize.parse(statement), protocol.serialize.sync()];
    await database.execProtocol(Buffer.concat(messages), { throwOnError: false });
  }
  for (const setting of state.settings) {
    await database.query("SELECT pg_catalog.set_config($1, $2, false)", setting);
  }
}

export async function dropObjects(database: PGlite, state: SessionState): Promise<void> {
  // Another client may have dropped one already.
  for (const drop of state.objects) await database.exec(drop).catch(() => {});
}
