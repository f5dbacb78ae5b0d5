import { expect } from "@jest/globals";
import { atOnce } from "./outcomes.ts";

/** By default, a batch gives up its wait long before PostgreSQL looks for a deadlock. */
export const DETECT_DEADLOCKS = { PGOPTIONS: "-c deadlock_timeout=5ms" };

/**
 * The service would retry a deadlock's victim, so this asks PostgreSQL. A backend reports its counts
 * at the latest when it ends, so this restarts the servers.
 */
export async function expectNoDeadlocks(app) {
  await Promise.all(app.servers.map((server) => server.stop()));
  app.servers = await atOnce(app.servers.length, () => app.start());
  const counts = await app.sql(
    "SELECT deadlocks FROM pg_stat_database WHERE datname = current_database()",
  );
  expect(counts).toEqual([{ deadlocks: 0 }]);
}
