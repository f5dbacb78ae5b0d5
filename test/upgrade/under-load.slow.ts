import { afterEach, describe, expect, test } from "@jest/globals";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import pg from "pg";
import { migrate } from "../../src/db/migrate.ts";
import { freshDatabase } from "../support/database.ts";
import { openEmbedded } from "../support/embedded.ts";
import { eventually } from "../support/eventually.ts";
import { startPgBouncer } from "../support/pgbouncer.js";
import { sql } from "../support/postgres.js";
import { requires } from "../support/requires.ts";
import { useTempFolders } from "../support/temp-folder.ts";

const TABLE = "CREATE TABLE items (n int); INSERT INTO items VALUES (1), (2)";
const INDEX = "-- Why.\n/* More. */\nCREATE UNIQUE INDEX CONCURRENTLY items_key ON items (n);\n";
const DROP = "DROP INDEX CONCURRENTLY items_key;";
const COLUMN = "ALTER TABLE items ADD note text";
const PRISMA_LOCK = "SELECT pg_advisory_xact_lock(72707369)";
const VALID = [{ name: "items_key", valid: true }];

const tempFolder = useTempFolders();
const cleanUps = [];
afterEach(() => Promise.all(cleanUps.splice(0).map((cleanUp) => cleanUp())));

/** Migrates with these files, named m0, m1 and so on. `notices` fills as it goes. */
function run(url, files) {
  const folder = tempFolder();
  files.forEach((text, n) => {
    mkdirSync(join(folder, `m${n}`));
    writeFileSync(join(folder, `m${n}`, "migration.sql"), text);
  });
  const notices = [];
  const options = { folder: pathToFileURL(`${folder}/`), notify: (text) => notices.push(text) };
  return Object.assign(migrate(url, options), { notices });
}

async function databaseWithTable() {
  const url = await freshDatabase();
  await run(url, [TABLE]);
  return url;
}

async function openTransaction(url, statement) {
  const client = new pg.Client(url);
  await client.connect();
  cleanUps.push(() => client.end());
  await client.query(`BEGIN; ${statement}`);
  return () => client.query("COMMIT");
}

const indexes = (url) =>
  sql(
    url,
    `SELECT indexrelid::regclass::text AS name, indisvalid AS valid
     FROM pg_index WHERE indrelid = 'items'::regclass`,
  );

const waitingBuild = (url) =>
  eventually(async () => {
    const [build] = await sql(
      url,
      `SELECT pid FROM pg_stat_progress_create_index
       WHERE datname = current_database() AND phase LIKE 'waiting%'`,
    );
    return build?.pid;
  });

const runTogether = async (count, url, files) =>
  (await Promise.all(Array.from({ length: count }, () => run(url, files)))).flat().sort();

describe("on PostgreSQL", () => {
  requires("postgres");

  test("twenty runs at once build an index once, and a later migration drops it", async () => {
    const url = await databaseWithTable();
    expect(await runTogether(20, url, [TABLE, INDEX, COLUMN])).toEqual(["m1", "m2"]);
    expect(await indexes(url)).toEqual(VALID);
    await run(url, [TABLE, INDEX, COLUMN, DROP]);
    expect(await indexes(url)).toEqual([]);
  });

  test("a build outlasts the role's timeouts, and blocks neither writes nor Prisma's lock", async () => {
    const url = await databaseWithTable();
    const commit = await openTransaction(url, "INSERT INTO items VALUES (3)");
    const running = run(`${url}?options=-clock_timeout=1`, [TABLE, INDEX]);
    await waitingBuild(url);

    await sql(url, `INSERT INTO items VALUES (4); ${PRISMA_LOCK}`);
    await commit();

    expect(await running).toEqual(["m1"]);
    expect(running.notices).toEqual([expect.stringContaining("Changing an index for m1")]);
    expect(await indexes(url)).toEqual(VALID);
  });

  test("the invalid index of an interrupted build is rebuilt", async () => {
    const url = await databaseWithTable();
    const commit = await openTransaction(url, "INSERT INTO items VALUES (3)");
    const interrupted = run(url, [TABLE, INDEX]).catch((error) => error.message);
    await sql(url, "SELECT pg_terminate_backend($1)", [await waitingBuild(url)]);
    expect(await interrupted).toContain("at the migration m1");
    await commit();
    expect(await indexes(url)).toEqual([{ name: "items_key", valid: false }]);

    expect(await run(url, [TABLE, INDEX])).toEqual(["m1"]);
    expect(await indexes(url)).toEqual(VALID);
  });

  test.each([
    ["built", [INDEX], VALID],
    ["dropped", [INDEX, DROP], []],
  ])("an index that was %s just before a crash is only recorded", async (_, files, expected) => {
    const url = await databaseWithTable();
    await run(url, [TABLE, ...files.slice(0, -1)]);
    await sql(url, files.at(-1));
    expect(await run(url, [TABLE, ...files])).toEqual([`m${files.length}`]);
    expect(await indexes(url)).toEqual(expected);
  });

  test("a build that the rows refuse leaves no index behind", async () => {
    const url = await databaseWithTable();
    await sql(url, "INSERT INTO items VALUES (1)");
    await expect(run(url, [TABLE, INDEX])).rejects.toThrow(/m1: could not create unique index/);
    expect(await indexes(url)).toEqual([]);
  });

  test("a migration that waits for a table lets writes through, and says so", async () => {
    const url = await databaseWithTable();
    const commit = await openTransaction(url, "SELECT FROM items");
    const running = run(url, [TABLE, COLUMN]);
    await eventually(() => running.notices.length > 0);

    for (let n = 0; n < 10; n++) await sql(url, "INSERT INTO items VALUES (0)");
    await commit();

    expect(await running).toEqual(["m1"]);
    expect(running.notices).toEqual([expect.stringContaining("a table that the migration m1")]);
  });

  test("a run says that another session holds the migration lock", async () => {
    const url = await freshDatabase();
    const commit = await openTransaction(url, PRISMA_LOCK);
    const running = run(url, [TABLE]);
    expect(await eventually(() => running.notices[0])).toContain("the migration lock");
    await commit();
    expect(await running).toEqual(["m0"]);
  });
});

describe("through PgBouncer in transaction mode", () => {
  requires("postgres", "pgbouncer");

  async function pooled(url, size) {
    const pooler = await startPgBouncer(url, { settings: { default_pool_size: size } });
    cleanUps.push(pooler.stop);
    return pooler.url;
  }

  test("an empty database is migrated with a single pooled connection", async () => {
    const url = await pooled(await freshDatabase(), 1);
    expect(await runTogether(5, url, [TABLE, INDEX])).toEqual(["m0", "m1"]);
    expect(await indexes(url)).toEqual(VALID);
  });

  test("an upgrade builds its index, and leaves no lock or setting on the sessions", async () => {
    const url = await pooled(await databaseWithTable(), 2);
    expect(await runTogether(5, url, [TABLE, INDEX, COLUMN])).toEqual(["m1", "m2"]);
    expect(await indexes(url)).toEqual(VALID);

    const leftovers = `
      SELECT name FROM pg_settings WHERE source = 'session' AND name LIKE '%timeout'
      UNION SELECT locktype FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid()`;
    expect(await sql(url, leftovers)).toEqual([]);
    await openTransaction(url, "SELECT");
    expect(await sql(url, leftovers)).toEqual([]);
  });
});

test("the embedded database takes the same migrations", async () => {
  const { url, close } = await openEmbedded(tempFolder());
  cleanUps.push(close);
  await run(url, [TABLE]);
  expect(await runTogether(3, url, [TABLE, INDEX, COLUMN])).toEqual(["m1", "m2"]);
  expect(await indexes(url)).toEqual(VALID);
});
