import { describe, expect, test } from "@jest/globals";
import { readFileSync } from "node:fs";
import {
  button,
  choose,
  dialog,
  doubleClick,
  field,
  fill,
  link,
  loseAnswer,
  record,
  search,
  sees,
  useConsole,
} from "./use-console.ts";

const { app, open } = useConsole();

const confirm = (page, name, outcome) => doubleClick(page, button(dialog(page), name), outcome);
const claimsOf = async (userId) => (await app.admin.claims({ userId })).nodes;

describe("support", () => {
  test("one box finds a user, an order or any code, and says why a code does not work", async () => {
    const discount = { amountOff: 500, currency: "EUR", minSubtotal: 2000 };
    const { id } = await app.newCoupon({ name: "Five off", code: "FIVE", discount });
    await app.admin.addCodes({ couponId: id, codes: ["ONCE-1", "ONCE-2"] });
    await app.admin.revokeCodes({ couponId: id, codes: ["ONCE-2"] });
    const order = { id: "order/1#?", subtotal: 3000, currency: "EUR" };
    const { claim } = await app.service.redeemCode({
      code: "ONCE-1",
      userId: "buyer@example.com",
      order,
    });

    const { page, problems } = await open("/support");
    await search(page, "once1");
    await sees(page, "It does not work for buyer@example.com. The claim has already been used");
    await fill(page, { "For user": "someone-else" });
    await sees(page, "someone has already used it");
    for (const [text, answer] of [
      ["ONCE-2", "was revoked"],
      [claim.code.toLowerCase(), "already been used on an order"],
      ["no such thing", "Nothing matches"],
      [claim.id, "€5.00 off order"],
      [" five ", "It works for a new user"],
    ]) {
      await search(page, text);
      await sees(page, answer);
    }
    await fill(page, { "On an order of": "19,99" });
    await sees(page, "below the coupon's minimum");
    await fill(page, { "On an order of": "20" });
    await sees(page, "It takes €5.00 off this order");
    await fill(page, { "For user": "buyer@example.com" });
    await sees(page, "as often as the coupon allows");

    await search(page, order.id);
    await link(page.getByRole("region", { name: "Order" }), "buyer@example.com").click();
    await page.getByRole("region", { name: "User" }).waitFor();
    await choose(page, "Actions for claim", "History");
    await sees(page, `redeemed buyer@example.com's claim on order ${order.id}, for €5.00 off.`);
    await page.keyboard.press("Escape");
    await page.goBack();
    await page.getByRole("region", { name: "Order" }).waitFor();
    expect(problems).toEqual([]);
  });

  test("a claim is given, extended, returned and revoked, and its user erased, once each", async () => {
    await app.newCoupon({ name: "Apology", perUserLimit: null, claimLifetimeSeconds: 3600 });
    const { page } = await open("/support");
    const sent = record(page, "(Give|ExtendClaims|GiveBack|RevokeClaims|EraseUser)");
    await search(page, "newcomer");
    async function startGiving() {
      await button(page, "Give a coupon").click();
      await page.getByRole("radio", { name: "Apology" }).check();
    }
    await startGiving();
    await confirm(page, "Give", "Given to newcomer");
    await choose(page, "Actions for claim", "Extend");
    await fill(page, { "Use until": "2041-06-01T12:00" });
    await confirm(page, "Extend", "Expires Jun 1, 2041");
    await choose(page, "Actions for claim", "Return to stock");
    await confirm(page, "Return to stock", /^Returned to stock$/);

    await loseAnswer(page, "Give");
    await startGiving();
    await button(dialog(page), "Give").click();
    await sees(page, "may or may not have gone through");
    await confirm(page, "Give", "Unused");
    await choose(page, "Actions for claim", "Revoke");
    await confirm(page, "Revoke", "Revoked 1 claim.");
    expect(await claimsOf("newcomer")).toMatchObject([
      { status: "CANCELLED", countsAsIssued: true },
      { status: "CANCELLED", countsAsIssued: false, expiresAt: "2041-06-01T10:00:00.000Z" },
    ]);

    await button(page, "Erase this user").click();
    await fill(page, { "Type the user's ID to confirm": "someone" });
    await button(dialog(page), "Erase").click();
    await sees(page, "That is not this user's ID.");
    await fill(page, { "Type the user's ID to confirm": "newcomer" });
    await confirm(page, "Erase", "Nothing matches");
    expect(await claimsOf("newcomer")).toEqual([]);
    expect(sent).toHaveLength(7);
  });

  test("all of a coupon's claims are extended, and then revoked", async () => {
    const { id } = await app.newCoupon({ quantity: 30, claimLifetimeSeconds: 3600 });
    await app.service.claimCoupons({
      claims: Array.from({ length: 30 }, (_, n) => ({ couponId: id, userId: `u${n}` })),
    });
    const { page } = await open(`/coupons/${id}/claims`);
    await choose(page, "Actions for all claims", "Extend all unused claims");
    await fill(page, { "Use until": "2041-06-01T12:00" });
    await confirm(page, "Extend", "Extended 30 claims.");
    await choose(page, "Actions for all claims", "Revoke all unused claims");
    await confirm(page, "Revoke", "Revoked 30 claims.");
    await button(page, "Unused").click();
    await sees(page, "No claim has this status");
  });
});

describe("codes", () => {
  const poolOf = async (id) =>
    (await app.admin.query("query($id: ID!) { coupon(id: $id) { pool { total unused } } }", { id }))
      .coupon.pool;

  const upload = (page, text) =>
    field(page, "File").setInputFiles({
      name: "a.csv",
      mimeType: "text/csv",
      buffer: Buffer.from(text),
    });

  async function download(page) {
    await button(page, "Download").click();
    const saved = page.waitForEvent("download");
    await confirm(page, "Download", "Downloaded");
    return readFileSync(await (await saved).path(), "utf8")
      .trim()
      .split("\r\n")
      .slice(1)
      .map((line) => line.split(","));
  }

  test("generating carries on after a lost answer, and makes one batch of the exact size", async () => {
    const { id } = await app.newCoupon();
    const { page } = await open(`/coupons/${id}/codes`);
    await button(page, "Generate").click();
    await fill(page, { "How many": "5,200", Pattern: "A-##" });
    await button(dialog(page), "Generate").click();
    await dialog(page).getByRole("alert").waitFor();

    await loseAnswer(page, "GenerateCodes", 2);
    await fill(page, { Pattern: "VIP-####-####" });
    await button(dialog(page), "Generate").click();
    await sees(page, "may or may not have gone through");
    await sees(page, "5,000 of 5,200 generated");
    await confirm(page, "Generate", "Generated 5,200 codes.");
    expect(await poolOf(id)).toEqual({ total: 5200, unused: 5200 });

    const rows = await download(page);
    expect(new Set(rows.map(([code]) => code)).size).toBe(5200);
    expect(new Set(rows.map(([, , batch]) => batch)).size).toBe(1);
    await choose(page, "Actions for code", "Revoke its batch");
    await confirm(page, "Revoke", "Revoked 5,200 unused codes.");
  });

  test("an import whose first codes get no answer still makes one batch", async () => {
    const { id } = await app.newCoupon();
    const { page } = await open(`/coupons/${id}/codes`);
    const codes = Array.from({ length: 5200 }, (_, n) => `PARTNER-${n}`);
    await page.route("**/graphql", async function loseFirstCodes(route) {
      if (!route.request().postData().includes('"PARTNER-0"')) return route.fallback();
      await route.fetch();
      await route.abort();
      await page.unroute("**/graphql", loseFirstCodes);
    });
    await button(page, "Import").click();
    await upload(page, codes.join("\n"));
    await sees(page, "Ready to import 5,200 codes.");
    await button(dialog(page), "Import").click();
    await sees(page, "may or may not have gone through");
    await confirm(page, "Import", "Added");
    await choose(page, "Actions for code", "Revoke its batch");
    await confirm(page, "Revoke", /^\s*Revoked \S+ unused codes/);
    expect(await poolOf(id)).toEqual({ total: 5200, unused: 0 });
  });

  test("an import shows how the file is read, and writes nothing until it is sound", async () => {
    const { id } = await app.newCoupon();
    await app.newCoupon({ code: "GIFT-1004" });
    const { page } = await open(`/coupons/${id}/codes`);
    const sent = record(page, "AddCodes");
    await button(page, "Import").click();
    await upload(page, "Code\nGIFT-1001\n1.23457E+11\n");
    await sees(page, /Line 3: .* a spreadsheet has rounded/);
    await button(dialog(page), "Import").click();
    await sees(page, "Nothing was imported");

    await upload(
      page,
      "Code;Status\nGIFT-1001;Active\nGIFT-1002;Used\n00417;Active\nGIFT-1004;Active\n",
    );
    await page.getByRole("button", { name: /^Keep only rows whose Status/ }).click();
    await sees(page, "Ready to import 3 codes. 1 row left out.");
    await confirm(page, "Import", "1 code left out");
    await sees(dialog(page), "GIFT-1004");
    await button(page, "Done").click();
    expect(sent.map(({ codes }) => codes.length)).toEqual([0, 3]);
    expect((await download(page)).map(([code]) => code)).toEqual(["GIFT-1001", "'00417"]);

    await button(page, "Revoke").click();
    await fill(dialog(page), { Codes: "gift-1001\nGIFT-9999" });
    await button(dialog(page), "Revoke").click();
    await sees(page, "Nothing was revoked. GIFT-9999");
    await fill(dialog(page), { Codes: "gift-1001" });
    await confirm(page, "Revoke", "Revoked 1 unused code.");
    expect(await poolOf(id)).toEqual({ total: 2, unused: 1 });
  });
});
