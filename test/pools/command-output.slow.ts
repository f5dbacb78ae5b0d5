import { describe, expect, test } from "@jest/globals";
import { useApp } from "../support/app.ts";
import { useTempFolders } from "../support/temp-folder.ts";
import { codesOf, listFile, poolOf } from "./pool.ts";

const app = useApp();
const tempFolder = useTempFolders();
const codes = (...args) => app.cli(["codes", ...args]);

const fileOf = (text) => listFile(tempFolder(), text);

test("generate makes its batch once, and a name makes another", async () => {
  const coupon = await app.newCoupon({ code: "MAILED" });
  const generate = (...more) => codes("generate", "mailed", "--count", "30", ...more);
  expect((await generate()).stdout).toMatch(/^Added 30 codes to batch bat_\w+\.\n$/);
  const [again] = await Promise.all([generate(), generate("--name", "second")]);
  expect(again).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/Added nothing[^]*--name/),
  });
  expect(await poolOf(app.admin, coupon)).toEqual({ total: 60, unused: 60 });
});

test("generate refuses a pattern that the whole count would make guessable, before it adds any", async () => {
  const coupon = await app.newCoupon();
  const run = await codes("generate", coupon.id, "--count", "100,000", "--pattern", "####-####");
  expect(run).toMatchObject({ code: 1, stderr: expect.stringContaining("at least 9 # signs") });
  expect(await poolOf(app.admin, coupon)).toBeNull();
});

describe("import", () => {
  test("ends with the counts of added, existing and taken, which a dry run foretells", async () => {
    const coupon = await app.newCoupon({ code: "PARTNER-1" });
    await app.admin.addCodes({ couponId: coupon.id, codes: ["gift-1"] });
    const file = fileOf("Our gifts\nCode;Used\ngift-1;no\ngift-2;no\ngift-3;yes\npartner1;no\n");
    const run = (...more) => codes("import", coupon.id, file, "--where", "used=No", ...more);

    expect((await run("--dry-run")).stdout).toMatch(/1 to add, 1 existing, 1 taken\.\n$/);
    expect(await app.count("pool_batches WHERE coupon_id = $1", [coupon.id])).toBe(1);
    expect(await codesOf(app, coupon)).toEqual(["gift-1"]);
    expect((await run()).stdout.split("\n")).toEqual([
      'Skipped line 1: "Our gifts".',
      'Read 3 codes in column "Code", from line 3.',
      "--where left out 1 row.",
      "Taken by another pool, a promo code or a claim: partner1.",
      expect.stringMatching(/^Batch bat_\w+: 1 added, 1 existing, 1 taken\.$/),
      "",
    ]);
    expect(await codesOf(app, coupon)).toEqual(["gift-1", "gift-2"]);
  });

  test("writes nothing from a file with a spent row or a bad last line, and says what to pass", async () => {
    const coupon = await app.newCoupon();
    const file = fileOf("Code,Status\nlate-1,Active\nlate-2,Expired\n4.00112E+11,Active\n");
    const { code, stderr } = await codes("import", coupon.id, file);
    expect(code).toBe(1);
    expect(stderr).toMatch(/--where "Status=Active".*--all-rows.*\n {2}Line 4: "4.00112E\+11"/);
    expect(await poolOf(app.admin, coupon)).toBeNull();
  });
});

test("an export is inert in a spreadsheet, and imports again unchanged", async () => {
  const coupon = await app.newCoupon();
  const tricky = ["00417", "-A1-B2", "12345678901234567890", "1e10", "MAR-27", "true", "Plain_1"];
  const { batchId } = await app.admin.addCodes({ couponId: coupon.id, codes: [...tricky, "gone"] });
  await app.admin.revokeCodes({ couponId: coupon.id, codes: ["gone"] });
  const { stdout } = await codes("export", coupon.id);
  expect(stdout.split("\r\n")).toEqual([
    "code,status,batchId,claimId",
    ...tricky.map((code) => `${code === "Plain_1" ? "" : "'"}${code},UNUSED,${batchId},`),
    `gone,REVOKED,${batchId},`,
    "",
  ]);

  await app.sql("DELETE FROM pool_codes WHERE coupon_id = $1", [coupon.id]);
  const other = await app.newCoupon();
  await codes("import", other.id, fileOf(stdout), "--where", "status=UNUSED");
  expect(await codesOf(app, other)).toEqual(tricky);
});
