import { afterEach, beforeAll, expect, test } from "@jest/globals";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { newCoupon } from "../support/app.ts";
import { createClient } from "../support/client.ts";
import { embeddedSql } from "../support/embedded.ts";
import { MAIN, runCli, startServer } from "../support/server.js";
import { useTempFolders } from "../support/temp-folder.ts";

const tempFolder = useTempFolders();
const servers = [];
afterEach(() => Promise.all(servers.splice(0).map((server) => server.kill())));

// Creating a database takes seconds, so the tests that can do so share one.
let dataDir;
beforeAll(() => void (dataDir = join(tempFolder(), "data")));

async function serve(overrides = {}) {
  const env = { COUPOND_DATA_DIR: dataDir, ...overrides };
  const server = await startServer(env);
  servers.push(server);
  const key = readFileSync(join(env.COUPOND_DATA_DIR, "admin-key"), "utf8").trim();
  return { server, key, admin: createClient(() => server.url, key) };
}

async function serveWatchingFlushes() {
  const folder = tempFolder();
  const files = { FLUSH_LOG: join(folder, "flushes"), DISK_FAULT: join(folder, "fault") };
  const watcher = new URL("watch-flushes.js", import.meta.url);
  return {
    ...(await serve({ ...files, NODE_OPTIONS: `--import=${watcher}` })),
    flushes: () => statSync(files.FLUSH_LOG).size,
    breakDisk: () => writeFileSync(files.DISK_FAULT, ""),
  };
}

test("of servers that start together on a new folder, one runs and the rest say why not", async () => {
  const outcomes = await Promise.allSettled([serve(), serve(), serve()]);
  const refusals = outcomes.filter(({ status }) => status === "rejected");
  expect(refusals.map(({ reason }) => reason.message)).toEqual(
    Array(2).fill(expect.stringMatching(/ended \(1\)[^]*Another coupond is using/)),
  );
});

test("the admin key and the data outlive a restart, and the key stays out of the log", async () => {
  const first = await serve();
  const { id } = await newCoupon(first.admin);
  expect(await first.server.stop()).toEqual({ code: 0, signal: null });

  const second = await serve();
  expect(second.key).toBe(first.key);
  expect(await second.admin.coupon({ id })).toMatchObject({ id });
  expect(first.server.lines.join("\n")).not.toContain(first.key);
});

test("`coupond token` makes a token that the server accepts, with no setting", async () => {
  const { server, admin } = await serve();
  const { id } = await newCoupon(admin);
  const { stdout } = await runCli(["token", "user-1"], { COUPOND_DATA_DIR: dataDir });

  const result = await createClient(() => server.url, stdout.trim()).claimCoupon({ couponId: id });
  expect(result.claim.userId).toBe("user-1");
});

test("`coupond migrate` works beside a running server, and without one", async () => {
  const { server, admin } = await serve();
  const migrate = () => runCli(["migrate"], { COUPOND_DATA_DIR: dataDir });
  expect(await migrate()).toMatchObject({ code: 0 });
  expect(await newCoupon(admin)).toMatchObject({ version: 1 });
  await server.kill();
  expect(await migrate()).toMatchObject({ code: 0 });
});

test("every claim is flushed to the disk before it is acknowledged", async () => {
  const { admin, flushes } = await serveWatchingFlushes();
  const { id } = await newCoupon(admin, { quantity: 30 });
  for (let n = 0; n < 30; n++) {
    const before = flushes();
    expect(await admin.claimCoupon({ couponId: id, userId: `user-${n}` })).toHaveProperty("claim");
    expect(flushes()).toBeGreaterThan(before);
  }
});

test("a flush that fails is never acknowledged, and ends the server", async () => {
  const { server, admin, breakDisk } = await serveWatchingFlushes();
  const { id } = await newCoupon(admin);
  breakDisk();

  await expect(admin.claimCoupon({ couponId: id, userId: "user-1" })).rejects.toThrow();
  expect((await server.exited).code).toBe(1);
  expect(server.lines.join("\n")).toContain("could not fsync");
});

test("after kill -9 in a rush, the folder reopens at once with every acknowledged claim", async () => {
  const { server, admin } = await serve();
  const { id } = await newCoupon(admin, { quantity: 100_000, perUserLimit: null });
  const acknowledged = [];
  const shop = async (_, n) => {
    for (;;) {
      const { claim } = await admin.claimCoupon({ couponId: id, userId: `user-${n}` });
      if (acknowledged.push(claim.id) === 1000) void server.kill();
    }
  };
  await Promise.allSettled(Array.from({ length: 32 }, shop));
  expect(acknowledged.length).toBeGreaterThanOrEqual(1000);
  await server.exited;

  const reopened = await serve();
  const rows = await embeddedSql(dataDir, "SELECT id FROM claims WHERE coupon_id = $1", [id]);
  const kept = new Set(rows.map((row) => row.id));
  expect(acknowledged.filter((claimId) => !kept.has(claimId))).toEqual([]);
  expect(await reopened.admin.coupon({ id })).toMatchObject({ issued: kept.size });
});

test("after kill -9 while the database is first being written, the next start works", async () => {
  const env = { COUPOND_DATA_DIR: tempFolder(), PORT: "0" };
  const child = spawn(process.execPath, [MAIN, "serve"], { env, stdio: "ignore" });
  while (!existsSync(join(env.COUPOND_DATA_DIR, "database.new/base"))) await sleep(2);
  child.kill("SIGKILL");
  await once(child, "exit");
  expect(existsSync(join(env.COUPOND_DATA_DIR, "database"))).toBe(false);

  expect(await newCoupon((await serve(env)).admin)).toMatchObject({ version: 1 });
});
