import { startPostgres } from "../postgres.js";
import { programs } from "../programs.js";
import { runCli } from "../server.js";

const settings = {
  // No test crashes this server. Those that crash one start their own.
  fsync: "off",
  full_page_writes: "off",
  shared_preload_libraries: "pg_stat_statements",
  "pg_stat_statements.max": 50_000,
};

export default async function startSharedPostgres() {
  delete process.env.TEST_POSTGRES_URL;
  if (!programs.postgres) return;
  const postgres = (globalThis.sharedPostgres = await startPostgres({ settings }));
  const template = await postgres.createDatabase();
  const { code, stderr } = await runCli(["migrate"], { DATABASE_URL: template });
  if (code !== 0) {
    await postgres.stop();
    throw new Error(`The template database could not be migrated:\n${stderr}`);
  }
  process.env.TEST_POSTGRES_URL = postgres.url;
  process.env.TEST_TEMPLATE_DATABASE = new URL(template).pathname.slice(1);
}
