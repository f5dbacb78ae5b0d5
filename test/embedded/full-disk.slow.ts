import { afterEach, expect, test } from "@jest/globals";
import { rmSync, statfsSync, writeFileSync } from "node:fs";
import pg from "pg";
import { newCoupon } from "../support/app.ts";
import { createClient, send } from "../support/client.ts";
import { ADMIN_KEY } from "../support/credentials.js";
import { eventually } from "../support/eventually.ts";
import { canMount, startOnSmallDisk } from "../support/small-disk.ts";
import { useTempFolders } from "../support/temp-folder.ts";

const testOnTmpfs = canMount ? test : test.skip;

let server;
afterEach(() => server?.kill());
const tempFolder = useTempFolders();

async function serveOnSmallDisk() {
  server = await startOnSmallDisk(tempFolder());
  const { disk } = server;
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
