import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { attachEmbedded, embeddedSql, openEmbedded } from "../support/embedded.ts";
import { useTempFolders } from "../support/temp-folder.ts";

let dataDir, host;
const clients = [];

afterAll(async () => {
  await Promise.all(clients.map((client) => client.end()));
  await host.close();
});
const tempFolder = useTempFolders();

beforeAll(async () => {
  // Too long for a socket's path, and awkward in a URL.
  dataDir = join(tempFolder(), "a long name & more ".repeat(8));
  host = await openEmbedded(dataDir);
});

async function connect() {
  const client = new pg.Client(host.url).on("error", () => {});
  clients.push(client);
  await client.connect();
  return client;
}

test("clients that send statements at the same time each get their own answers", async () => {
  const pair = [await connect(), await connect()];
  await Promise.all(
    pair.map(async (client, who) => {
      for (let n = 0; n < 200; n++) {
        const { rows } = await client.query(`SELECT ${who} AS who, $1::int AS n`, [n]);
        expect(rows).toEqual([{ who, n }]);
        await expect(client.query("SELECT 1 / $1::int", [0])).rejects.toThrow("division by zero");
      }
    }),
  );
});

test("a client waits for an open transaction, which is rolled back when its client dies", async () => {
  const [dying, waiting] = [await connect(), await connect()];
  await dying.query("CREATE TABLE notes (n int)");
  await dying.query("BEGIN");
  await dying.query("INSERT INTO notes VALUES (1)");

  const insert = waiting.query("INSERT INTO notes VALUES (2)");
  expect(await Promise.race([insert, sleep(200, "still waiting")])).toBe("still waiting");
  dying.connection.stream.destroy();
  await insert;

  expect(await embeddedSql(dataDir, "SELECT n FROM notes")).toEqual([{ n: 2 }]);
});

test("a client's timeout cannot end the session that all of them share", async () => {
  const client = await connect();
  await client.query("BEGIN; SET LOCAL idle_in_transaction_session_timeout = 10");
  await sleep(100);
  expect((await client.query("COMMIT")).command).toBe("COMMIT");
});

const value = async (client, text) => (await client.query({ text, rowMode: "array" })).rows[0][0];

test("each client keeps its own settings and role, as with pg_dump beside a server", async () => {
  const [server, dump] = [await connect(), await connect()];
  await server.query("CREATE TABLE kept AS SELECT 1 AS n; SET TIME ZONE 'Asia/Tokyo'");
  await dump.query(`SELECT set_config('search_path', '', false); SET ROLE pg_monitor;
    SET default_transaction_read_only = on`);

  await server.query("INSERT INTO kept VALUES (2)");
  expect(await value(server, "SHOW TimeZone")).toBe("Asia/Tokyo");
  expect(await value(dump, "SHOW TimeZone")).not.toBe("Asia/Tokyo");
  expect(await value(dump, "SELECT current_user")).toBe("pg_monitor");
  await expect(dump.query("SELECT FROM kept")).rejects.toThrow("does not exist");
});

test("a client's temporary table hides no real one, and its objects leave with it", async () => {
  const server = await connect();
  await server.query("CREATE TABLE real_one AS SELECT 'real' AS kind");
  for (let visit = 0; visit < 2; visit++) {
    const visitor = await connect();
    await visitor.query(`CREATE TEMP TABLE real_one AS SELECT 'temporary' AS kind;
      PREPARE mine AS SELECT 1; DECLARE mine CURSOR WITH HOLD FOR SELECT 7`);
    expect(await value(server, "SELECT kind FROM real_one")).toBe("real");
    expect(await value(visitor, "FETCH mine")).toBe(7);
    await visitor.end();
  }
});

test("a prepared statement outlives another client's DISCARD ALL", async () => {
  const [server, other] = [await connect(), await connect()];
  const statement = { name: "coupond_1", text: "SELECT $1::int + 1 AS n", values: [1] };
  await server.query(statement);
  await other.query("DISCARD ALL");
  expect((await server.query(statement)).rows).toEqual([{ n: 2 }]);
});

test("a client that stalls in a transaction is rolled back once another has to wait", async () => {
  const [stalled, waiting] = [await connect(), await connect()];
  const told = once(stalled, "error");
  await stalled.query("BEGIN; CREATE TABLE never (n int)");

  expect(await value(waiting, "SELECT to_regclass('never')")).toBeNull();
  expect((await told)[0].message).toContain("kept the embedded database's other clients waiting");
});

test.each(["simple", "extended"])(
  "COPY FROM STDIN in the %s protocol is an error for its client alone",
  async (queryMode) => {
    const [copying, other] = [await connect(), await connect()];
    await other.query("CREATE TABLE IF NOT EXISTS copied (n int)");
    const copy = copying.query({ text: "COPY copied FROM STDIN", queryMode });
    await expect(copy).rejects.toThrow("does not support it");
    expect([await value(other, "SELECT 1"), await value(copying, "SELECT 2")]).toEqual([1, 2]);
  },
);

test("dead rows are cleared, statistics gathered and the log trimmed without being asked", async () => {
  const client = await connect();
  const redoPoint = "SELECT redo_lsn FROM pg_control_checkpoint()";
  const before = (await client.query(redoPoint)).rows;
  await client.query(
    "CREATE TABLE churn AS SELECT repeat('x', 1000) FROM generate_series(1, 80000)",
  );
  await client.query("DELETE FROM churn");

  const done =
    "SELECT FROM pg_stat_user_tables WHERE relname = 'churn' AND analyze_count > 0 AND pg_relation_size(relid) = 0";
  while ((await client.query(done)).rowCount === 0) await sleep(200);

  expect((await client.query(redoPoint)).rows).not.toEqual(before);
});

test("a folder without a database is refused and left untouched", async () => {
  const empty = tempFolder();
  await expect(attachEmbedded(empty)).rejects.toThrow("There is no embedded database in");
  expect(readdirSync(empty)).toEqual([]);
});
