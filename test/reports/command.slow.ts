import { beforeAll, expect, test } from "@jest/globals";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { useApp } from "../support/app.ts";
import { useTempFolders } from "../support/temp-folder.ts";
import { backdate } from "./sale.ts";

const app = useApp();
const tempFolder = useTempFolders();

const HEADER =
  "\uFEFFday,couponId,code,name,currency,claims,cancellations,redemptions,reversals,subtotal,amountOff,refunded";
const MOST = Number.MAX_SAFE_INTEGER;

let spring, other;
beforeAll(async () => {
  ({ id: spring } = await app.newCoupon({ name: "=1+1 \x1b[2J\u202E", code: "0012" }));
  ({ id: other } = await app.newCoupon({ name: "Other" }));
  await app.sql("UPDATE coupons SET created_at = '2026-01-01'");
  await backdate(app, spring, [
    ["2026-03-01T18:14:00Z"],
    ["2026-03-01T18:15:00Z"],
    ["2026-03-01T18:15:00Z", "claim.redeemed", { currency: "USD", subtotal: 5000, amountOff: 500 }],
    ["2026-03-03T12:00:00Z", "claim.reversed", { currency: "USD", amountOff: 500 }],
  ]);
  const huge = [
    "2026-03-02T00:00:00Z",
    "claim.redeemed",
    { currency: "IDR", subtotal: MOST, amountOff: 1 },
  ];
  await backdate(app, other, [huge, huge, huge]);
});

const report = (...args) => app.cli(["report", ...args]);

test("CSV has each coupon's days and currencies, with exact sums and inert text", async () => {
  const file = join(tempFolder(), "report.csv");
  expect(await report("-o", file)).toEqual({ code: 0, stdout: "", stderr: "" });
  const named = `${spring},'0012,'=1+1 \uFFFD[2J\uFFFD`;
  expect(readFileSync(file, "utf8").split("\r\n")).toEqual([
    HEADER,
    `2026-03-02,${other},,Other,IDR,0,0,3,0,'27021597764222973,3,0`,
    `2026-03-01,${named},,2,0,0,0,0,0,0`,
    `2026-03-01,${named},USD,0,0,1,0,5000,500,0`,
    `2026-03-03,${named},USD,0,0,0,1,0,0,500`,
    "",
  ]);
});

test("a table shows one coupon's days in a zone, the last included, and no control character", async () => {
  const range = ["--from", "2026/3/2", "--to", "2026-03-03", "--time-zone", "asia/kathmandu"];
  const { stdout } = await report(...range, "--coupon", "0012");
  expect(stdout).toBe(`=1+1 \uFFFD[2J\uFFFD  0012  ${spring}
Day         Currency  Claims  Cancelled  Redeemed  Reversed  Subtotal  Amount off  Refunded
2026-03-02                 1          0
2026-03-02  USD                                 1         0     5,000         500         0
2026-03-03  USD                                 0         1         0           0       500

Total
Day         Currency  Claims  Cancelled  Redeemed  Reversed  Subtotal  Amount off  Refunded
All                        1          0
All         USD                                 1         1     5,000         500       500

Days are in Asia/Kathmandu. Amounts are in each currency's smallest unit, such as cents.
`);
});

test("a range in which nothing happened says so", async () => {
  expect((await report("--to", "2025-01-01")).stdout).toBe(
    "Nothing happened on those days (UTC).\n",
  );
});

test.each([
  [["--time-zone", "Paris"], "is not an IANA time zone"],
  [["--from", "today", "--to", "yesterday"], "--to is earlier than --from"],
  [["--coupon", "nope"], 'No coupon has the id or code "nope"'],
])("%j is refused", async (args, message) => {
  expect(await report(...args)).toEqual({
    code: 1,
    stdout: "",
    stderr: expect.stringContaining(message),
  });
});
