import { expect, test } from "@jest/globals";
import { readdirSync } from "node:fs";
import { migrate } from "../src/db/migrate.ts";
import { OperatorError } from "../src/domain/fault.ts";
import { freshDatabase } from "./support/database.ts";
import { sql } from "./support/postgres.js";
import { freePort } from "./support/process.js";
import { requires } from "./support/requires.ts";

requires("postgres");

const NAMES = readdirSync("prisma/migrations").filter((name) => /^\d/.test(name));

const changed = (url, parts) => Object.assign(new URL(url), parts).href;

async function migrateNewDatabase() {
  const url = await freshDatabase();
  await migrate(url);
  return url;
}

async function refusal(url) {
  const error = await migrate(url).catch((error) => error);
  expect(error).toBeInstanceOf(OperatorError);
  return error.message;
}

test("twenty runs at once apply each migration once, whatever the database's defaults", async () => {
  const url = await freshDatabase();
  const alter = `ALTER DATABASE ${new URL(url).pathname.slice(1)} SET`;
  await sql(
    url,
    `${alter} default_transaction_isolation = serializable; ${alter} lock_timeout = 1`,
  );

  const applied = await Promise.all(Array.from({ length: 20 }, () => migrate(url)));

  expect(applied.flat().sort()).toEqual(NAMES);
  const history = await sql(url, "SELECT migration_name FROM _prisma_migrations ORDER BY 1");
  expect(history.map((row) => row.migration_name)).toEqual(NAMES);
});

test("a migration that fails half way leaves nothing behind", async () => {
  const url = await freshDatabase();
  await sql(url, "CREATE TABLE claims (id int)");

  expect(await refusal(url)).toContain('"claims" already exists');
  expect(await sql(url, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'")).toEqual([
    { tablename: "claims" },
  ]);
});

test.each([
  ["is newer than the build", "migration_name = '29990101000000_later'", /_later.*newer coupond/],
  ["was made by a different migration file", "checksum = 'other'", /has changed since/],
  ["has an unfinished migration", "finished_at = NULL", /unfinished/],
])("a database that %s is refused", async (_, change, message) => {
  const url = await migrateNewDatabase();
  await sql(url, `UPDATE _prisma_migrations SET ${change}`);
  expect(await refusal(url)).toMatch(message);
});

test("a role that cannot create tables is refused only while a migration is pending", async () => {
  const url = await freshDatabase();
  await sql(url, "CREATE ROLE no_ddl LOGIN PASSWORD 'no_ddl' IN ROLE pg_read_all_data");
  const limited = changed(url, { username: "no_ddl", password: "no_ddl" });

  expect(await refusal(limited)).toContain("permission denied");
  await migrate(url);
  expect(await migrate(limited)).toEqual([]);
});

test("a database that is not UTF-8 is refused", async () => {
  const url = await freshDatabase("ENCODING 'LATIN1' TEMPLATE template0");
  expect(await refusal(url)).toContain("encoding is LATIN1");
});

test("a server that reports a version before 15 is refused", async () => {
  const url = await freshDatabase();
  await sql(
    url,
    `CREATE FUNCTION public.current_setting(text) RETURNS text
     RETURN CASE $1 WHEN 'server_version_num' THEN '140011' ELSE pg_catalog.current_setting($1) END`,
  );
  const message = await refusal(`${url}?options=-csearch_path=public,pg_catalog`);
  expect(message).toContain("is PostgreSQL 14");
});

test("a failure to connect names the cause and not the password", async () => {
  const url = changed(await freshDatabase(), { password: "hunter2" });
  const messages = [
    await refusal(url),
    await refusal(changed(url, { port: await freePort() })),
    await refusal(url.replace("hunter2", "hunter2#")),
  ];

  expect(messages).toEqual([
    expect.stringContaining("password authentication failed"),
    expect.stringContaining("ECONNREFUSED"),
    expect.stringContaining("percent-encoded"),
  ]);
  expect(messages.join()).not.toContain("hunter2");
});

test("a read-only database is refused, even with no migration pending", async () => {
  const url = await migrateNewDatabase();
  const message = await refusal(`${url}?options=-cdefault_transaction_read_only=on`);
  expect(message).toContain("the database is read-only");
});

test("a missing schema and a missing certificate are each named as the cause", async () => {
  const url = await freshDatabase();
  expect(await refusal(`${url}?options=-csearch_path%3Dabsent`)).toContain("Create the schema");
  expect(await refusal(`${url}?sslrootcert=absent.pem`)).toMatch(/read a certificate.*absent.pem/);
});
