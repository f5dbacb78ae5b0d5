import { startPostgres } from "../postgres.js";
import { programs } from "../programs.js";

export default async function startSharedPostgres() {
  delete process.env.TEST_POSTGRES_URL;
  if (!programs.postgres) return;
  globalThis.sharedPostgres = await startPostgres();
  process.env.TEST_POSTGRES_URL = globalThis.sharedPostgres.url;
}
