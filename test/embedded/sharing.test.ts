import { afterAll, beforeAll, expect, test } from "@jest/globals";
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

test("a guest waits for an open transaction, which is rolled back when its client dies", async () => {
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
