// Each database runs in a mount namespace of its own, on a small tmpfs. That needs Linux.
import { afterAll, describe, expect, test } from "@jest/globals";
import { spawnSync } from "node:child_process";
import { rmSync, statSync } from "node:fs";
import { newCoupon, useApp } from "../support/app.ts";
import { createClient, send } from "../support/client.ts";
import { ADMIN_KEY } from "../support/credentials.js";
import { startPostgres } from "../support/postgres.js";
import { readiness, untilReady } from "../support/readiness.ts";
import { requires } from "../support/requires.ts";
import { canMount, startOnSmallDisk } from "../support/small-disk.ts";
import { useTempFolders } from "../support/temp-folder.ts";

const describeOnTmpfs = canMount ? describe : describe.skip;

async function expectNotReadyWhileFull(server, disk) {
  const admin = createClient(() => server.url, ADMIN_KEY);
  const { id: couponId } = await newCoupon(admin, { quantity: 10_000, perUserLimit: null });
  const claimMany = () =>
    admin.claimCoupons({ claims: Array(500).fill({ couponId, userId: "a" }) });
  await untilReady(server);

  // Only its owner is known in the disk's namespace. `dd` ends when the disk is full.
  const { uid, gid } = statSync(disk);
  spawnSync("dd", ["if=/dev/zero", `of=${disk}/filler`, "bs=1M", "count=200"], { uid, gid });
  expect(await readiness(server)).toBe(503);
  await expect(claimMany()).rejects.toMatchObject({ code: "UNAVAILABLE" });
  expect(await readiness(server)).toBe(503);
  expect((await send(`${server.url}/healthz`)).status).toBe(200);

  rmSync(`${disk}/filler`);
  await untilReady(server);
  await claimMany();
  expect(await admin.coupon({ id: couponId })).toMatchObject({ issued: 500 });
}

describeOnTmpfs("PostgreSQL", () => {
  requires("postgres");
  let postgres;
  const app = useApp({
    env: async () => ({ DATABASE_URL: (postgres = await startPostgres({ diskSize: "80m" })).url }),
  });
  afterAll(() => postgres.stop());

  test("is not ready while its disk is full, and recovers when there is room", () =>
    expectNotReadyWhileFull(app.servers[0], postgres.disk));
});

describeOnTmpfs("the embedded database", () => {
  let server;
  afterAll(() => server?.kill());
  const tempFolder = useTempFolders();

  test("is not ready while its disk is full, and recovers when there is room", async () => {
    server = await startOnSmallDisk(tempFolder());
    await expectNotReadyWhileFull(server, server.disk);
  });
});
