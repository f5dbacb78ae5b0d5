import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { inertText } from "../../src/domain/spreadsheet.ts";
import { useApp } from "../support/app.ts";
import { eventually } from "../support/eventually.ts";
import { startPgBouncer } from "../support/pgbouncer.js";
import { sql } from "../support/postgres.js";
import { runProcess } from "../support/process.js";
import { requires } from "../support/requires.ts";
import { MAIN } from "../support/server.js";
import { useTempFolders } from "../support/temp-folder.ts";

const tempFolder = useTempFolders();
const records = (jsonl) =>
  jsonl
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));

describe("cells for a spreadsheet", () => {
  test.each([
    ...["=1+1", "+1", "-1+A1", "@SUM(A1)", "＝1", '"=1', "'quoted"],
    ...["0012", "123456789E12", "123456789012", "1.50", "1,000", "$5", "50%", "(7)", "1e-3"],
    ...["3-4", "2027-03-14", "2027-03-14T09:00:00Z", "12:30 PM", "MARCH1", "1-Sep", "TRUE", "#N/A"],
  ])("%s is marked as text", (cell) => expect(inertText(cell)).toBe(`'${cell}`));

  test.each(["ann", "42", "12345678901", "user-1", "a@b.c", "7K3M9QX2B4ZD", "may", "#1001", "李"])(
    "%s is left alone",
    (cell) => expect(inertText(cell)).toBe(cell),
  );

  test("a formula cannot start after a semicolon either", () => {
    expect(inertText("a;=1+1;b")).toBe("a;'=1+1;b");
  });
});

describe("a small coupon", () => {
  const app = useApp();
  const USERS = ["=1+1", 'Zoë, "李" 🎟', "0012", "held", "gone"];
  let coupon, claims;

  beforeAll(async () => {
    coupon = await app.newCoupon({ code: "KITE-7", discount: { percentOff: 15 } });
    await app.service.claimCoupon({ couponId: (await app.newCoupon()).id, userId: "other" });
    claims = [];
    for (const userId of USERS) {
      claims.push((await app.service.claimCoupon({ couponId: coupon.id, userId })).claim);
    }
    const order = (id, subtotal) => ({ id, subtotal, currency: "USD" });
    await app.service.redeemClaim({ id: claims[0].id, order: order("123456789E12", 150) });
    await app.service.redeemClaim({ id: claims[2].id, order: order("big", 2 ** 53 - 1) });
    await app.service.reserveClaim({ id: claims[3].id, order: order("pending", 1) });
    await app.service.cancelClaim({ id: claims[4].id });
  });

  test("JSON Lines holds each claim's exact text, status and redemption", async () => {
    const { stdout, stderr } = await app.cli([
      "export",
      "--coupon",
      coupon.id,
      "--format",
      "jsonl",
    ]);
    const rows = records(stdout);
    const { id, code, claimedAt, redemption } = await app.service.claim({ id: claims[0].id });
    expect(stderr).toBe("");
    expect(rows.map(({ userId }) => userId)).toEqual(USERS);
    expect(rows).toMatchObject([
      { id, code, claimedAt, couponId: coupon.id, status: "REDEEMED", ...redemption },
      { status: "AVAILABLE", orderId: null, total: null, countsAsIssued: true },
      { subtotal: 2 ** 53 - 1 },
      { status: "RESERVED", orderId: "pending", reservedUntil: expect.any(String) },
      { status: "CANCELLED", countsAsIssued: false },
    ]);
  });

  test("CSV is marked as UTF-8, quoted, and has no cell that would be misread", async () => {
    const lines = (await app.cli(["export", " kite-7 "])).stdout.split("\r\n");
    expect(lines).toEqual([
      expect.stringMatching(/^\ufeffid,couponId,code,userId,status,/),
      expect.stringMatching(/,'=1\+1,REDEEMED,.*,'123456789E12,.*,150,23,127,USD,,0,GOODS,,,$/),
      expect.stringContaining(',"Zoë, ""李"" 🎟",AVAILABLE,'),
      expect.stringMatching(/,'0012,.*,'9007199254740991,/),
      expect.stringContaining(",RESERVED,"),
      expect.stringContaining(",CANCELLED,"),
      "",
    ]);
  });

  test("pool codes, shipping and the discount's reach follow the columns of 0.1.0", async () => {
    const terms = {
      appliesTo: "SHIPPING",
      itemTags: ["a;=1", "b"],
      excludedTags: ["gift"],
      otherCurrencies: [{ currency: "EUR", amountOff: 400 }],
    };
    const discount = { amountOff: 500, currency: "USD", ...terms };
    const { id } = await app.newCoupon({ discount });
    await app.admin.addCodes({ couponId: id, codes: ["001234567890"] });
    const lines = [{ amount: 3000, tags: ["b"] }];
    const order = { id: "shipped", subtotal: 3000, shipping: 700, currency: "USD", lines };
    await app.service.redeemCode({ code: "001234567890", userId: "ann", order });

    const [record] = records((await app.cli(["export", id, "--format", "jsonl"])).stdout);
    expect(record).toMatchObject({
      poolCode: "001234567890",
      shipping: 700,
      total: 3200,
      ...terms,
    });
    const [header, row] = (await app.cli(["export", id])).stdout.split("\r\n");
    expect(header.slice(1).split(",")).toEqual([
      ...["id", "couponId", "code", "userId", "status", "version", "countsAsIssued", "claimedAt"],
      ...["expiresAt", "orderId", "reservedUntil", "redeemedAt", "subtotal", "amountOff", "total"],
      ...["currency", "poolCode", "shipping", ...Object.keys(terms)],
    ]);
    expect(row).toContain(`,3000,500,3200,USD,'001234567890,700,SHIPPING,"[""a;'=1"",""b""]",`);
  });

  test("a coupon with no claims gives the header alone", async () => {
    const { stdout } = await app.cli(["export", (await app.newCoupon()).id]);
    expect(stdout).toMatch(/^\ufeffid,[\w,]+\r\n$/);
  });

  test("a file takes its format from its name", async () => {
    const folder = tempFolder();
    const run = await app.cli(["export", coupon.id, "--output", join(folder, "a.jsonl")]);
    expect([run.code, run.stdout, readdirSync(folder)]).toEqual([0, "", ["a.jsonl"]]);
    expect(records(readFileSync(join(folder, "a.jsonl"), "utf8"))).toHaveLength(5);
  });

  test("a link is not replaced, and a missing folder is named", async () => {
    const folder = tempFolder();
    symlinkSync("elsewhere", join(folder, "link"));
    const to = (name) => app.cli(["export", coupon.id, "-o", join(folder, name)]);
    expect((await to("link")).stderr).toContain("is not a plain file");
    expect((await to("no/a.csv")).stderr).toMatch(/^coupond: Cannot write .*ENOENT/);
  });

  test.each([
    [[], "Name one coupon"],
    [["KITE-7", "--coupon", "OTHER"], "Name one coupon"],
    [["%"], 'No coupon has the id or code "%"'],
    [["KITE-7", "--format", "xml"], "csv, jsonl"],
  ])("%j is refused", async (args, message) => {
    const { code, stdout, stderr } = await app.cli(["export", ...args]);
    expect([code, stdout, stderr]).toEqual([1, "", expect.stringContaining(message)]);
  });
});

describe("a large coupon, on the session that an embedded server shares", () => {
  const app = useApp({ env: { DATABASE_URL: undefined } });
  const COUNT = 3001;
  let couponId;

  beforeAll(async () => {
    couponId = (await app.newCoupon({ quantity: 10_000, perUserLimit: null })).id;
    for (const length of [1000, 1000, 1000, 1]) {
      await app.service.claimCoupons({ claims: Array(length).fill({ couponId, userId: "ann" }) });
    }
  });

  /** An export that has begun, and that nobody is reading. */
  async function stalledExport() {
    const child = spawn(process.execPath, [MAIN, "export", couponId, "--format", "jsonl"], {
      env: app.env,
    });
    const ended = Promise.all([once(child, "exit"), text(child.stderr)]);
    await once(child.stdout, "readable");
    // A busy machine may take long enough over the snapshot for the command to say so.
    const complaints = (stderr) => stderr.replace(/^Taking a snapshot.*\n/, "");
    return {
      child,
      ended: ended.then(([[code], stderr]) => ({ code, stderr: complaints(stderr) })),
    };
  }
  const openCursors = () => app.count("pg_cursors WHERE is_holdable");

  test("a slow reader holds up no claim, and gets every row of its snapshot once", async () => {
    const { child, ended } = await stalledExport();
    const late = await app.service.claimCoupon({ couponId, userId: "late" });
    expect([late.claim.userId, child.exitCode]).toEqual(["late", null]);

    const ids = records(await text(child.stdout)).map(({ id }) => id);
    expect([ids.length, new Set(ids).size]).toEqual([COUNT, COUNT]);
    expect(await ended).toEqual({ code: 0, stderr: "" });
  });

  test("a closed pipe ends it quietly, and leaves nothing in the session", async () => {
    const { child, ended } = await stalledExport();
    child.stdout.destroy();
    expect(await ended).toEqual({ code: 0, stderr: "" });
    expect(await openCursors()).toBe(0);
  });

  test("a killed export leaves nothing in the session", async () => {
    const { child, ended } = await stalledExport();
    expect(await openCursors()).toBeGreaterThan(0);
    child.kill("SIGKILL");
    await ended;
    expect(await openCursors()).toBe(0);
  });

  test("a write that fails half way keeps the earlier file, and leaves no other", async () => {
    const folder = tempFolder();
    const file = join(folder, "claims.csv");
    writeFileSync(file, "earlier");
    const command = [process.execPath, MAIN, "export", couponId, "-o", file];
    const { code, stderr } = await runProcess(
      "/bin/sh",
      ["-c", 'ulimit -f 100 && exec "$@"', "sh", ...command],
      { env: app.env },
    );
    expect([code, stderr]).toEqual([1, expect.stringMatching(/^coupond: Cannot write .*EFBIG/m)]);
    expect([readdirSync(folder), readFileSync(file, "utf8")]).toEqual([["claims.csv"], "earlier"]);
  });
});

describe("through PgBouncer in transaction mode", () => {
  requires("postgres", "pgbouncer");
  const app = useApp();
  let pooler;
  afterAll(() => pooler.stop());

  test("export and verify read whole results, hold no snapshot, and leave no cursor", async () => {
    const { id: couponId } = await app.newCoupon({ quantity: 3000, perUserLimit: null });
    for (let n = 0; n < 3; n++) {
      await app.service.claimCoupons({ claims: Array(1000).fill({ couponId, userId: "ann" }) });
    }
    pooler = await startPgBouncer(app.env.DATABASE_URL, { settings: { default_pool_size: 2 } });
    const onBothSessions = async (query) =>
      (await Promise.all([1, 2].map(() => sql(pooler.url, `${query}, pg_sleep(0.2)`)))).flat();
    await onBothSessions("SELECT 1");
    const env = { ...app.env, DATABASE_URL: pooler.url, PGAPPNAME: "export" };

    const child = spawn(process.execPath, [MAIN, "export", couponId, "--format", "jsonl"], { env });
    await once(child.stdout, "readable");
    const reader = "pg_stat_activity WHERE application_name = 'export' AND query LIKE 'FETCH%'";
    await eventually(() => app.count(`${reader} AND backend_xmin IS NULL`));
    expect(new Set(records(await text(child.stdout)).map(({ id }) => id)).size).toBe(3000);

    expect((await app.cli(["verify"], env)).stdout).toMatch(/3,000 claims.*no mismatches/);
    expect(await onBothSessions("SELECT name FROM pg_cursors")).toEqual([]);
  });
});
