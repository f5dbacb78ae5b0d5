// The server runs in a mount namespace of its own, on a small tmpfs. That needs Linux, but not root.
import { afterEach, expect, test } from "@jest/globals";
import { spawnSync } from "node:child_process";
import { rmSync, statfsSync, writeFileSync } from "node:fs";
import pg from "pg";
import { newCoupon } from "../support/app.ts";
import { createClient, send } from "../support/client.ts";
import { ADMIN_KEY, CREDENTIALS } from "../support/credentials.js";
import { eventually } from "../support/eventually.ts";
import { MAIN, startServer } from "../support/server.js";
import { useTempFolders } from "../support/temp-folder.ts";

const UNSHARE = ["--user", "--map-root-user", "--mount"];
const canMount = spawnSync("unshare", [...UNSHARE, "true"]).status === 0;
const testOnTmpfs = canMount ? test : test.skip;

let server;
afterEach(() => server?.kill());
const tempFolder = useTempFolders();

async function serveOnSmallDisk() {
  const dataDir = tempFolder();
  const mount = 'mount -t tmpfs -o size=160m none "$COUPOND_DATA_DIR" && exec "$@"';
  server = await startServer(
    { ...CREDENTIALS, COUPOND_DATA_DIR: dataDir },
    { command: ["unshare", ...UNSHARE, "sh", "-c", mount, "sh", process.execPath, MAIN] },
  );
  const disk = `/proc/${server.pid}/root${dataDir}`;
  return {
    admin: createClient(() => server.url, ADMIN_KEY),
    async query(text) {
      const client = new pg.Client({ host: `${disk}/run`, user: "postgres" }).on("error", () => {});
      await client.connect();
      await client.query(text).finally(() => client.end());
    },
    fill() {
      const { blocks, bsize } = statfsSync(disk);
      expect(() => writeFileSync(`${disk}/filler`, Buffer.alloc(blocks * bsize))).toThrow("ENOSPC");
    },
    free: () => rmSync(`${disk}/filler`),
  };
}

const logged = (text) => eventually(() => server.lines.some((line) => line.includes(text)));
const status = async (path) => (await send(server.url + path)).status;

testOnTmpfs("on a full disk, claims and upkeep fail cleanly until there is room", async () => {
  const { admin, query, fill, free } = await serveOnSmallDisk();
  const { id: couponId } = await newCoupon(admin, { quantity: 10_000, perUserLimit: null });
  const claimMany = () =>
    admin.claimCoupons({ claims: Array(500).fill({ couponId, userId: "a" }) });
  await claimMany();
  // Statistics on this need new pages, so ANALYZE is sure to fail.
  await query(`CREATE TABLE wide AS SELECT ${Array.from({ length: 100 }, (_, n) => `md5(g::text) c${n}`)}
    FROM generate_series(1, 200) g`);
  fill();

  await expect(claimMany()).rejects.toMatchObject({ code: "UNAVAILABLE" });
  await logged("upkeep failed");
  expect(await status("/readyz")).toBe(503);
  expect(await admin.coupon({ id: couponId })).toMatchObject({ issued: 500 });

  free();
  await eventually(() => claimMany().catch(() => false));
  expect(await admin.coupon({ id: couponId })).toMatchObject({ issued: 1000 });
});

testOnTmpfs(
  "a database that could not write its log reopens whole once there is room",
  async () => {
    const { admin, query, fill, free } = await serveOnSmallDisk();
    const { id: couponId } = await newCoupon(admin);
    const { claim } = await admin.claimCoupon({ couponId, userId: "before" });
    fill();

    // More log than the segments on the disk can hold, and no table has to grow for it.
    const flood = "SELECT pg_logical_emit_message(true, '', repeat('x', 60000000))";
    await expect(query(flood)).rejects.toThrow();
    await logged("reopens once");
    const claimAgain = () => admin.claimCoupon({ couponId, userId: "after" });
    await expect(claimAgain()).rejects.toMatchObject({ code: "UNAVAILABLE" });
    expect([await status("/healthz"), await status("/readyz")]).toEqual([200, 503]);

    free();
    await eventually(async () => (await status("/readyz")) === 200);
    expect(await claimAgain()).toHaveProperty("claim");
    expect(await admin.claim({ id: claim.id })).toEqual(claim);
  },
);
