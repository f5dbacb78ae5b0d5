import { describe, expect, test } from "@jest/globals";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { PATIENT, useApp } from "../support/app.ts";
import { eventually } from "../support/eventually.ts";
import { outcome } from "../support/outcomes.ts";
import { pausedWrites, whilePaused } from "../support/pause.ts";
import { requires } from "../support/requires.ts";
import { MAIN } from "../support/server.js";
import { useTempFolders } from "../support/temp-folder.ts";
import { listFile, numbered, poolOf } from "./pool.ts";

const tempFolder = useTempFolders();

const fileOf = (codes) => listFile(tempFolder(), codes.join("\n"));

const firstColumn = (csv) =>
  csv
    .split("\r\n")
    .slice(1, -1)
    .map((line) => line.split(",")[0]);

describe("on one server", () => {
  requires("postgres");
  const app = useApp({ env: PATIENT });
  const COUNT = 65_000;

  /** Kills the command in its second step, and gives the size of the pool. */
  async function interrupt(coupon, args) {
    await whilePaused(app, { trigger: "AFTER INSERT ON pool_codes", skip: 1 }, async () => {
      const child = spawn(process.execPath, [MAIN, ...args], { env: app.env, stdio: "ignore" });
      const closed = once(child, "close");
      await eventually(() => pausedWrites(app)).finally(() => child.kill("SIGKILL"));
      await closed;
    });
    return (await poolOf(app.admin, coupon)).total;
  }

  const batchSizes = ({ id }) =>
    app.sql("SELECT count(*) FROM pool_codes WHERE coupon_id = $1 GROUP BY batch_id", [id]);

  test("a killed generate, run again twice at once, ends with its count in one batch", async () => {
    const coupon = await app.newCoupon();
    const args = ["codes", "generate", coupon.id, "--count", String(COUNT)];
    expect(await interrupt(coupon, args)).toBe(10_000);
    expect(await Promise.all([app.cli(args), app.cli(args)])).toMatchObject([
      { code: 0 },
      { code: 0 },
    ]);
    expect(await batchSizes(coupon)).toEqual([{ count: COUNT }]);
    expect(await poolOf(app.admin, coupon)).toEqual({ total: COUNT, unused: COUNT });
  });

  test("a killed import, run again, ends with the file's codes in order, in one batch", async () => {
    const coupon = await app.newCoupon();
    const codes = numbered("LIST-", COUNT);
    const args = ["codes", "import", coupon.id, fileOf(codes)];
    expect(await interrupt(coupon, args)).toBe(10_000);
    expect((await app.cli(args)).code).toBe(0);
    expect(await batchSizes(coupon)).toEqual([{ count: COUNT }]);

    const output = join(tempFolder(), "out.csv");
    await app.cli(["codes", "export", coupon.id, "--status", "unused", "-o", output]);
    expect(firstColumn(readFileSync(output, "utf8")).join()).toBe(codes.join());
    expect(statSync(output).mode & 0o777).toBe(0o600);
  });

  test("during a run, its coupon is claimed, and promo codes are made and changed", async () => {
    const { id } = await app.newCoupon({ quantity: 1_000_000 });
    let isDone = false;
    const run = app
      .cli(["codes", "generate", id, "--count", "100000"])
      .finally(() => (isDone = true));
    await eventually(() => poolOf(app.admin, { id }));
    const results = [];
    for (let n = 0; !isDone; n++) {
      const input = { name: "New", code: `NEW-${n}`, quantity: 1, discount: { percentOff: 5 } };
      const calls = [
        app.admin.createCoupon({ input }),
        app.admin.updateCoupon({ id, match: "ANY", patch: { code: `CHANGED-${n}` } }),
        app.service.claimCoupon({ couponId: id, userId: `u${n}` }),
      ];
      results.push(...(await Promise.all(calls)));
    }
    expect((await run).code).toBe(0);
    expect([...new Set(results.map(outcome))]).toEqual(["OK"]);
  });

  test.each([
    [["generate", "NOBODY", "--count", "1"], 'No coupon has the id or code "NOBODY"'],
    [["generate", "*", "--count", "1.5"], "--count must be"],
    [["generate", "*", "--count", "1", "--pattern", "A B#"], "--pattern must be"],
    [["import", "*", "no-such-list.csv"], "Cannot read no-such-list.csv"],
    [["import", "*", "."], "must be a plain file"],
    [["import", "*", ".", "--where", "Used"], "--where takes"],
    [["import", "*", ".", "--header", "Code"], "--header must be"],
    [["export", "*", "--batch", "bat_1"], "no batch"],
  ])("codes %j names its mistake", async (args, message) => {
    const { id } = await app.newCoupon();
    const run = await app.cli(["codes", ...args.map((arg) => (arg === "*" ? id : arg))]);
    expect(run).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
  });
});

describe("beside a running embedded server", () => {
  const app = useApp({ env: { ...PATIENT, DATABASE_URL: undefined } });

  test("the commands fill and list a pool, while claims go on", async () => {
    const { id } = await app.newCoupon({ quantity: 1_000_000 });
    let isDone = false;
    const filling = Promise.all([
      app.cli(["codes", "generate", id, "--count", "12000"]),
      app.cli(["codes", "import", id, fileOf(["Partner", "own-1", "own-2"]), "--header", "1"]),
    ]).finally(() => (isDone = true));
    const outcomes = new Set();
    for (let n = 0; !isDone; n++) {
      outcomes.add(outcome(await app.service.claimCoupon({ couponId: id, userId: `u${n}` })));
    }
    expect(await filling).toMatchObject([{ code: 0 }, { code: 0 }]);
    expect([...outcomes]).toEqual(["OK"]);
    const exported = firstColumn((await app.cli(["codes", "export", id])).stdout);
    expect(new Set(exported).size).toBe(12_002);
    expect(exported).toContain("own-1");
  });
});
