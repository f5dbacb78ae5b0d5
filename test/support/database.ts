import { createDatabase } from "./postgres.js";

/** The URL of a new, empty database on the PostgreSQL that the whole test run shares. */
export function freshDatabase(clauses?) {
  return createDatabase(process.env.TEST_POSTGRES_URL, clauses);
}
