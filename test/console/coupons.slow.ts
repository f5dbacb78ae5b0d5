import { expect, test } from "@jest/globals";
import { startShoppers } from "../support/shoppers.ts";
import {
  button,
  choose,
  dialog,
  doubleClick,
  field,
  fill,
  goTo,
  link,
  loseAnswer,
  record,
  sees,
  useConsole,
} from "./use-console.ts";

const { app, open, newKey } = useConsole();

const named = async (search) => (await app.admin.coupons({ search })).nodes;

test("a coupon is created once, with every setting in the operator's own units and zone", async () => {
  const { page, problems } = await open("/coupons/new");
  await fill(page, {
    ...{
      Name: "Everything",
      Description: "All of it",
      "Promo code": "ALL-OF-IT",
      "Who can claim it": "UNLISTED",
    },
    ...{ Type: "amount", Currency: "HUF", "Amount off": "1 500", "Minimum order": "10.000,50" },
    ...{ "Only items tagged": "shoes\nhats, caps", "Never items tagged": "sale" },
    ...{
      Quantity: "1,000",
      "Limit for each user": "",
      "Claim from": "2031-01-10T09:00",
      "Claim until": "2031-07-10T09:00",
    },
    ...{ "Each claim lasts": "36", Unit: "hour", Metadata: '{"team":"growth"}', Items: "20000" },
  });
  await sees(page, /HUF\s18,505\.00/);
  await page.getByLabel("Restock expired claims").check();
  await page.getByLabel("Hand out a code").check();
  await button(page, "Add a currency").click();
  await fill(page.getByRole("group", { name: "amounts 2" }), {
    Currency: "JPY",
    "Amount off": "600",
  });
  await button(page, "Add a limit over time").click();
  await fill(page, { "Most claims": "5", "In each": "WEEK", For: "USER" });
  await button(page, "Add a budget").click();
  await fill(page, { Budget: "90,000" });
  const sent = record(page, "CreateCoupon");
  await doubleClick(page, button(page, "Create coupon"), "Coupon created.");

  expect(sent).toHaveLength(1);
  const [coupon] = await named("Everything");
  expect(coupon).toMatchObject({
    ...{
      description: "All of it",
      code: "ALL-OF-IT",
      visibility: "UNLISTED",
      quantity: 1000,
      perUserLimit: null,
    },
    discount: { amountOff: 150_000, currency: "HUF", minSubtotal: 1_000_050 },
    ...{
      startsAt: "2031-01-10T08:00:00.000Z",
      endsAt: "2031-07-10T07:00:00.000Z",
      redeemBy: "2031-07-10T07:00:00.000Z",
    },
    ...{ claimLifetimeSeconds: 129_600, restockExpired: true, metadata: { team: "growth" } },
  });
  expect(sent[0].input).toMatchObject({
    discount: {
      otherCurrencies: [{ currency: "JPY", amountOff: 600 }],
      itemTags: ["shoes", "hats, caps"],
      excludedTags: ["sale"],
    },
    periodLimits: [{ max: 5, per: "WEEK", scope: "USER" }],
    budgets: [{ amount: 9_000_000, currency: "HUF" }],
    ...{ timeZone: "Europe/Paris", handsOutCodes: true },
  });

  await choose(page, "More actions", "Duplicate");
  await doubleClick(page, button(page, "Create coupon"), "Stock and limits");
  expect(sent.slice(1).map(({ input }) => input)).toEqual([
    { ...sent[0].input, name: "Everything (copy)", code: null },
  ]);
  expect(problems).toEqual([]);
});

test("what cannot be read, or is refused, is said beside its field, and nothing typed is lost", async () => {
  await app.newCoupon({ code: "TAKEN" });
  const { page } = await open("/coupons/new");
  await fill(page, { Name: "Mistakes", "Promo code": "taken", "Percent off": "10", Quantity: "5" });
  await fill(page, {
    Currency: "USD",
    "Minimum order": "1.234",
    "Claim until": "2031-03-30T02:30",
  });
  await button(page, "Create coupon").click();
  await sees(page, "could mark thousands or decimals");
  await sees(page, "The clocks skip that time");

  await fill(page, { "Minimum order": "1234", "Claim until": "" });
  await button(page, "Create coupon").click();
  await page.locator("[name=code][aria-invalid]:focus").waitFor();
  await button(page, "Add a budget").click();
  await fill(page, { Budget: "5" });
  await button(page, "Remove budget 1").click();
  await page.reload();
  await sees(page, "Your unsaved changes are back");
  expect(await field(page, "Budget").count()).toBe(0);
  await fill(page, { "Promo code": "FREE" });
  await button(page, "Create coupon").click();
  await sees(page, "10% off, on orders of $1,234 or more");
  await sees(page, "Coupon created.");

  await goTo(page, "/coupons/new");
  expect(await field(page, "Name").inputValue()).toBe("");
});

test("a create or an edit whose answer is lost can be sent again, and happens once", async () => {
  const { page } = await open("/coupons/new");
  await loseAnswer(page, "CreateCoupon");
  await loseAnswer(page, "UpdateCoupon");
  await fill(page, { Name: "Lost answer", "Percent off": "10", Quantity: "5" });
  await button(page, "Create coupon").click();
  await sees(page, "may or may not have gone through");
  await button(page, "Create coupon").click();

  await link(page, "Edit").click();
  await fill(page, { Quantity: "6", "Percent off": "11", "Only items tagged": "Shoes" });
  await button(page, "Save changes").click();
  await sees(page, "may or may not have gone through");
  await button(page, "Save changes").click();
  await sees(page, "Saved.");
  expect(await named("Lost answer")).toMatchObject([{ quantity: 6, version: 2 }]);
});

test("a setting that is put back, after its edit's answer was lost, is not taken for unchanged", async () => {
  const { id } = await app.newCoupon({ discount: { percentOff: 10 } });
  const { page } = await open(`/coupons/${id}/edit`);
  await loseAnswer(page, "UpdateCoupon");
  await fill(page, { "Percent off": "100" });
  await button(page, "Save changes").click();
  await sees(page, "may or may not have gone through");
  await fill(page, { "Percent off": "10" });
  await button(page, "Save changes").click();
  await dialog(page).getByRole("radio", { name: "Yours 10% off" }).check();
  await button(page, "Save these choices").click();
  await sees(page, "Saved.");
  expect((await app.admin.coupon({ id })).discount.percentOff).toBe(10);
});

test("a fixed amount's cap can be emptied and typed again", async () => {
  const discount = { amountOff: 1000, maxAmountOff: 800, currency: "USD" };
  const { id } = await app.newCoupon({ discount });
  const { page } = await open(`/coupons/${id}/edit`);
  await field(page, "Maximum discount").clear();
  await page.keyboard.type("9");
  await button(page, "Save changes").click();
  await sees(page, "Saved.");
  expect((await app.admin.coupon({ id })).discount.maxAmountOff).toBe(900);
});

test("two operators edit one coupon in a rush, and neither loses work", async () => {
  const { id } = await app.newCoupon({ name: "Rush", quantity: 500_000 });
  const edit = async (name) =>
    (await open(`/coupons/${id}/edit`, { key: (await newKey(name, "EDITOR")).secret })).page;
  const [first, second] = [await edit("Marketing"), await edit("Finance")];
  await fill(first, { Name: "Big rush", "Percent off": "15", Quantity: "600000" });
  await fill(second, { "Percent off": "12,5", Quantity: "700000", Description: "While it lasts" });
  const sent = record(second, "UpdateCoupon");

  const shoppers = startShoppers(app.service, [id], 2);
  try {
    await shoppers.served(20);
    await doubleClick(first, button(first, "Save changes"), "Saved.");
    await button(second, "Save changes").click();
    await sees(second, "Someone else edited this coupon");
    await button(dialog(second), "Cancel").click();
    expect(await field(second, "Description").inputValue()).toBe("While it lasts");

    await button(second, "Save changes").click();
    await second.getByRole("radio", { name: /Theirs: Marketing, .* 15% off/ }).check();
    await second.getByRole("radio", { name: "Yours 700,000" }).check();
    await doubleClick(second, button(second, "Save these choices"), "Saved.");
  } finally {
    await shoppers.stop();
  }

  expect(sent.map(({ patch }) => Object.keys(patch))).toEqual([
    ["description", "discount", "quantity"],
    ["description", "discount", "quantity"],
    ["description", "quantity"],
  ]);
  const issued = shoppers.results.filter(({ claim }) => claim).length;
  expect(issued).toBe(shoppers.sent);
  expect(await app.admin.coupon({ id })).toMatchObject({
    ...{ name: "Big rush", description: "While it lasts", quantity: 700_000, issued },
    discount: { percentOff: 15 },
  });
  await sees(first, `${(700_000 - issued).toLocaleString("en")} of 700,000 left`);
  await link(first, "History").click();
  await sees(first, /Finance changed .*Quantity from “600,000” to “700,000”/);
}, 120_000);

test("edits of different settings both land, with no question asked", async () => {
  const { id } = await app.newCoupon({ endsAt: "2031-01-01T00:00:59.000Z" });
  const { page } = await open(`/coupons/${id}/edit`);
  await fill(page, { Quantity: "20" });
  await app.admin.updateCoupon({ id, match: "ANY", patch: { name: "Renamed" } });
  await sees(page, "Renamed");
  await button(page, "Save changes").click();
  await sees(page, "Saved.");
  expect(await app.admin.coupon({ id })).toMatchObject({
    name: "Renamed",
    quantity: 20,
    endsAt: "2031-01-01T00:00:59.000Z",
    redeemBy: null,
  });
});

test("a form that was only looked at, or was saved, leaves no draft behind", async () => {
  const { id } = await app.newCoupon({ budgets: [{ amount: 1000, currency: "USD" }] });
  const { page } = await open(`/coupons/${id}/edit`);
  await field(page, "Name").focus();
  await link(page, "Sale").click();
  await app.admin.updateCoupon({ id, match: "ANY", patch: { name: "Renamed since" } });
  await sees(page, "Renamed since");
  await link(page, "Edit").click();
  expect(await field(page, "Name").inputValue()).toBe("Renamed since");

  await fill(page, { Budget: "20" });
  await button(page, "Save changes").click();
  await sees(page, "of a $20.00 budget left");
  expect(await page.evaluate(() => Object.keys(sessionStorage))).toEqual(["coupond:key"]);
});

test("a double click pauses, resumes, stops or archives once", async () => {
  const { id } = await app.newCoupon();
  const { page } = await open(`/coupons/${id}`);
  const sent = record(page, "(Pause|Resume|Archive)");
  await doubleClick(page, button(page, "Pause"), /^Resume$/);
  await doubleClick(page, button(page, "Resume"), /^Pause$/);
  await choose(page, "More actions", "Stop redemptions");
  await doubleClick(page, button(dialog(page), "Stop redemptions"), "Redemptions stopped.");
  await choose(page, "More actions", "Archive");
  await doubleClick(page, button(dialog(page), "Archive"), "Archived.");

  const { nodes } = await app.admin.events({ couponId: id });
  expect(nodes.map(({ type }) => type.slice(7))).toEqual([
    "created",
    "paused",
    "resumed",
    "paused",
    "archived",
  ]);
  expect(sent).toHaveLength(4);
});

test("the list is searched, filtered and paged, and follows the stock while it is in view", async () => {
  const { id } = await app.newCoupon({ name: "Batch oldest" });
  for (let n = 0; n < 25; n++) await app.newCoupon({ name: `Batch ${n}` });
  await app.newCoupon({ name: "Newest of all" });
  const { page } = await open();
  await page.clock.install();
  await page.reload();
  await sees(page, "Newest of all");
  await page.getByRole("searchbox").fill("batch");
  await page.getByText("Newest of all").waitFor({ state: "detached" });
  await button(page, "Next").click();
  await sees(page, "Batch oldest");
  await app.service.claimCoupon({ couponId: id, userId: "user-1" });
  await page.clock.runFor(5_000);
  await sees(page, "9 of 10 left");

  await button(page, "Sold out").click();
  await sees(page, "No coupon matches");
  await page.evaluate(() =>
    Object.defineProperty(document, "visibilityState", { value: "hidden" }),
  );
  const sent = record(page, "\\w+");
  await page.clock.runFor(60_000);
  expect(sent).toEqual([]);
});
