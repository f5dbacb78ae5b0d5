import { expect, test } from "@jest/globals";
import { PGlite } from "@electric-sql/pglite";
import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { peakResidentMb } from "../../bench/servers/usage.js";
import { embeddedSql } from "../support/embedded.ts";
import { startServer } from "../support/server.js";
import { useTempFolders } from "../support/temp-folder.ts";

const tempFolder = useTempFolders();

async function firstStart() {
  const dataDir = tempFolder();
  const server = await startServer({ COUPOND_DATA_DIR: dataDir });
  const peakMb = peakResidentMb(server.pid);
  await server.stop();
  return { dataDir, peakMb };
}

const testOnLinux = existsSync("/proc/self/status") ? test : test.skip;

testOnLinux("a first start takes less than 512 MB of memory", async () => {
  expect((await firstStart()).peakMb).toBeLessThan(512);
});

test("a new database is private, and has the catalog that an unaltered PGlite creates", async () => {
  const catalogs = ["class", "attribute", "type", "proc", "collation", "rewrite", "database"];
  const digests = catalogs.map((name) => {
    const [id, row] = name === "attribute" ? ["attrelid", "attname"] : ["oid", "oid"];
    // Objects made after initdb have ids from 16384.
    return `(SELECT md5(string_agg(${row}::text, ',' ORDER BY ${row})) FROM pg_${name}
      WHERE ${id} < 16384) AS ${name}`;
  });
  const statement = `SELECT ${digests.join(", ")}`;
  const { dataDir } = await firstStart();
  const unaltered = await PGlite.create();
  const { rows } = await unaltered.query(statement).finally(() => unaltered.close());

  expect(await embeddedSql(dataDir, statement)).toEqual(rows);
  expect(statSync(join(dataDir, "database")).mode & 0o777).toBe(0o700);
});
