import { beforeAll, describe, expect, test } from "@jest/globals";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { useApp } from "../support/app.ts";
import { freshDatabase, migratedDatabase } from "../support/database.ts";
import { sql } from "../support/postgres.js";
import { runProcess } from "../support/process.js";
import { requires } from "../support/requires.ts";
import { MAIN, runCli } from "../support/server.js";
import { useTempFolders } from "../support/temp-folder.ts";
import { relationsIn, rowsIn, structureOf, succeed } from "./compare.ts";

requires("postgres");
const app = useApp();
const tempFolder = useTempFolders();
let file;

beforeAll(async () => {
  const { id: couponId } = await app.newCoupon({
    name: 'Zoë\'s "李" \\ 🎟\u2028,\r\n{NULL}',
    metadata: { z: [1.5, null], a: "\t" },
  });
  const { id } = (await app.service.claimCoupon({ couponId, userId: "NULL" })).claim;
  const order = (id) => ({ id, subtotal: Number.MAX_SAFE_INTEGER, currency: "USD" });
  await app.service.redeemClaim({ id, order: order('a,"b"}') });
  await app.service.reverseRedemption({ id, orderId: 'a,"b"}' });
  await app.service.redeemClaim({ id, order: order("NULL") });
  await app.admin.createKey({ name: "Finance", role: "READER" });
  await Promise.all([app.newCoupon({ name: "JSON null" }), app.newCoupon({ name: "SQL null" })]);
  await app.service.events();
  await app.servers[0].stop();

  // What a trip through JavaScript's numbers, JSON or dates would change.
  await app.sql(`
    UPDATE coupons SET metadata = 'null', redeem_by = 'infinity' WHERE name = 'JSON null';
    UPDATE event_consumers SET position = 2, version = 9007199254740993 WHERE name = 'webhook';
    INSERT INTO pending_events (count, events) VALUES (0, '[ {"b": 1.10, "a": 1e400, "b": "\\u0000"} ]');
    SELECT setval('pending_events_id_seq', 9007199254740993);
    DO $$ BEGIN EXECUTE format('ALTER DATABASE %I SET datestyle = ''SQL, DMY''', current_database()); END $$`);
  file = join(tempFolder(), "coupond.backup");
  expect(await succeed(["backup", file], app.env)).toMatch(/^Backed up 3 coupons and 1 claim, /);
});

/** A copy of the backup, with its bytes changed. */
function edited(change) {
  const copy = join(tempFolder(), "edited.backup");
  writeFileSync(copy, change(readFileSync(file)));
  return copy;
}
const inText = (change) => (bytes) => gzipSync(change(gunzipSync(bytes).toString()));

test("the file is for its owner only, and no draft is left beside it", () => {
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(readdirSync(join(file, ".."))).toEqual(["coupond.backup"]);
});

test("the file has every table, so that none can be missed by its name", async () => {
  const { tables } = JSON.parse(gunzipSync(readFileSync(file)).toString().split("\n")[0]);
  const all = await app.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'");
  expect([...tables.map(({ name }) => name), "_prisma_migrations"].sort()).toEqual(
    all.map(({ tablename }) => tablename).sort(),
  );
});

test.each([
  ["a new database", freshDatabase],
  ["a migrated one", migratedDatabase],
])("%s gets the same rows, sequences, indexes and triggers", async (_, makeDatabase) => {
  const DATABASE_URL = await makeDatabase();
  await succeed(["restore", file], { DATABASE_URL });
  expect(await rowsIn({ DATABASE_URL })).toEqual(await rowsIn(app.env));
  expect(await structureOf(DATABASE_URL)).toEqual(await structureOf(app.env.DATABASE_URL));
  expect(await sql(DATABASE_URL, "SELECT nextval('pending_events_id_seq')::text")).toEqual([
    { nextval: "9007199254740994" },
  ]);
});

test("a database that holds data is refused and unchanged, even if that is only a key", async () => {
  const DATABASE_URL = await migratedDatabase();
  await sql(DATABASE_URL, "INSERT INTO api_keys VALUES ('key_1', 'Ann', 'ADMIN', '', now())");
  const before = await rowsIn({ DATABASE_URL });
  expect(await runCli(["restore", file], { DATABASE_URL })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("already holds data, in the table api_keys"),
  });
  expect(await rowsIn({ DATABASE_URL })).toEqual(before);
});

describe("a file that will not do", () => {
  test.each([
    ["cut off", (bytes) => bytes.subarray(0, -1), /damaged, cut off/],
    [
      "damaged",
      (bytes) => bytes.fill(bytes.at(-99) ^ 1, bytes.length - 99, bytes.length - 98),
      /damaged/,
    ],
    ["something else", () => gzipSync("id,name\n"), /not a backup/],
    ["from a later release", inText((text) => text.replace("_init", "_later")), /or a later one/],
  ])("%s: makes no embedded database", async (_, change, message) => {
    const COUPOND_DATA_DIR = join(tempFolder(), "data");
    const { code, stderr } = await runCli(["restore", edited(change)], { COUPOND_DATA_DIR });
    expect([code, stderr]).toEqual([1, expect.stringMatching(message)]);
    expect(existsSync(COUPOND_DATA_DIR)).toBe(false);
  });

  test.each([
    [
      "without its last page",
      (text) => text.replace(/[^\n]*\n$/, ""),
      /does not hold the tables and rows/,
    ],
    ["with a bad row", (text) => text.replace('"READER"', '"OWNER"'), /api_keys_role_check/],
  ])("%s: leaves no table", async (_, change, message) => {
    const DATABASE_URL = await freshDatabase();
    const { code, stderr } = await runCli(["restore", edited(inText(change))], { DATABASE_URL });
    expect([code, stderr]).toEqual([1, expect.stringMatching(message)]);
    expect(await relationsIn(DATABASE_URL)).toEqual([]);
  });
});

test("a backup that the disk has no room for says so, and leaves no file", async () => {
  const folder = tempFolder();
  const command = ["-c", 'ulimit -f 1 && exec "$@"', "sh", process.execPath, MAIN, "backup", "x"];
  const { code, stderr } = await runProcess("/bin/sh", command, { cwd: folder, env: app.env });
  expect([code, stderr]).toEqual([1, expect.stringMatching(/^coupond: Cannot write x: EFBIG/)]);
  expect(readdirSync(folder)).toEqual([]);
});

test("a backup that fails keeps the earlier file", async () => {
  const earlier = edited((bytes) => bytes);
  const { code, stderr } = await runCli(["backup", earlier], {
    DATABASE_URL: await freshDatabase(),
  });
  expect([code, stderr]).toEqual([1, expect.stringContaining("none of coupond's tables")]);
  expect(readFileSync(earlier)).toEqual(readFileSync(file));
  expect(readdirSync(join(earlier, ".."))).toEqual(["edited.backup"]);
});
