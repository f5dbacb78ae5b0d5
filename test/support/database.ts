import { createDatabase } from "./postgres.js";

/** The URL of a new, empty database on the PostgreSQL that the whole test run shares. */
export function freshDatabase(clauses?) {
  return createDatabase(process.env.TEST_POSTGRES_URL, clauses);
}

/** The same with the tables in place: a copy of a database that was migrated once for the run. */
export function migratedDatabase() {
  return freshDatabase(`TEMPLATE ${process.env.TEST_TEMPLATE_DATABASE}`);
}
