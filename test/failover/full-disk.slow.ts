// Each database runs in a mount namespace of its own, on a small tmpfs. That needs Linux.
import { afterAll, describe, expect, test } from "@jest/globals";
import { spawnSync } from "node:child_process";
import { rmSync, statSync } from "node:fs";
import { readiness, untilAllSay } from "../faults/rush.ts";
import { newCoupon, useApp } from "../support/app.ts";
import { createClient, send } from "../support/client.ts";
import { ADMIN_KEY, CREDENTIALS } from "../support/credentials.js";
import { startPostgres } from "../support/postgres.js";
import { requires } from "../support/requires.ts";
import { MAIN, startServer } from "../support/server.js";
import { useTempFolders } from "../support/temp-folder.ts";

const UNSHARE = ["--user", "--map-root-user", "--mount"];
const canMount = spawnSync("unshare", [...UNSHARE, "true"]).status === 0;
const describeOnTmpfs = canMount ? describe : describe.skip;

async function expectNotReadyWhileFull(server, disk) {
  const admin = createClient(() => server.url, ADMIN_KEY);
  const { id: couponId } = await newCoupon(admin, { quantity: 10_000, perUserLimit: null });
  const claimMany = () =>
    admin.claimCoupons({ claims: Array(500).fill({ couponId, userId: "a" }) });
  expect(await readiness(server)).toBe(200);

  // Only its owner is known in the disk's namespace. `dd` ends when the disk is full.
  const { uid, gid } = statSync(disk);
  spawnSync("dd", ["if=/dev/zero", `of=${disk}/filler`, "bs=1M", "count=200"], { uid, gid });
  expect(await readiness(server)).toBe(503);
  await expect(claimMany()).rejects.toMatchObject({ code: "UNAVAILABLE" });
  expect(await readiness(server)).toBe(503);
  expect((await send(`${server.url}/healthz`)).status).toBe(200);

  rmSync(`${disk}/filler`);
  await untilAllSay({ servers: [server] }, 200);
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
    const dataDir = tempFolder();
    const mount = 'mount -t tmpfs -o size=160m none "$COUPOND_DATA_DIR" && exec "$@"';
    server = await startServer(
      { ...CREDENTIALS, COUPOND_DATA_DIR: dataDir },
      { command: ["unshare", ...UNSHARE, "sh", "-c", mount, "sh", process.execPath, MAIN] },
    );
    await expectNotReadyWhileFull(server, `/proc/${server.pid}/root${dataDir}`);
  });
});
