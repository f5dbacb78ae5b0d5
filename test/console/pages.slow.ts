// With SCREENSHOTS set to a folder, this also saves a picture of each page in each look.
import { expect, test } from "@jest/globals";
import axe from "axe-core";
import { send } from "../support/client.ts";
import {
  button,
  choose,
  dialog,
  field,
  fill,
  goTo,
  link,
  search,
  sees,
  useConsole,
} from "./use-console.ts";

const { app, open, openUrl, newKey } = useConsole();

const LOOKS = [
  { name: "wide-light", width: 1280, colorScheme: "light", audit: true },
  { name: "narrow-dark", width: 375, colorScheme: "dark", audit: true },
  { name: "wide-dark", width: 1280, colorScheme: "dark" },
  { name: "narrow-light", width: 375, colorScheme: "light" },
];
const { SCREENSHOTS } = process.env;

/** Finds nothing serious with axe, and nothing that sticks out of the screen. */
async function inspect(page, name, text) {
  await sees(page, text);
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  for (const look of LOOKS.filter(({ audit }) => audit || SCREENSHOTS)) {
    await page.setViewportSize({ width: look.width, height: 800 });
    await page.emulateMedia({ colorScheme: look.colorScheme });
    if (SCREENSHOTS)
      await page.screenshot({
        path: `${SCREENSHOTS}/${name}-${look.name}.png`,
        fullPage: !(await dialog(page).isVisible()),
      });
    if (!look.audit) continue;
    const faults = await page.evaluate(async () => {
      const { violations } = await window.axe.run({ resultTypes: ["violations"], preload: false });
      const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
      const isTooWide = document.documentElement.scrollWidth > innerWidth;
      return [
        ...serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
        ...(isTooWide ? ["too wide"] : []),
      ];
    });
    expect({ name, look: look.name, faults }).toEqual({ name, look: look.name, faults: [] });
  }
  await page.setViewportSize({ width: 1280, height: 800 });
}

test("the console is served under a strict policy, and only the bundle's files are", async () => {
  const { headers } = await send(`${app.url}/console`);
  expect(headers["content-security-policy"]).toContain("default-src 'self'");
  expect(headers["content-security-policy"]).not.toContain("unsafe");
  expect((await send(`${app.url}/`)).headers.location).toBe("console");
  expect((await send(`${app.url}/console/`)).headers.location).toBe("../console");
  expect((await send(`${app.url}/console/..%2Fmain.js`)).status).toBe(404);

  const script = `${app.url}/console/main.js`;
  const { etag } = (await send(script)).headers;
  expect((await send(script, { headers: { "if-none-match": etag } })).status).toBe(304);
  expect((await send(script, { headers: { "if-none-match": '"older"' } })).status).toBe(200);
});

test("each empty page says what to do, and is accessible", async () => {
  await inspect((await openUrl(`${app.url}/console`)).page, "sign-in", "Paste an API key");
  const { page, problems } = await open();
  await inspect(page, "empty-list", "No coupons yet");
  const { id } = await app.newCoupon({
    name: "Staff thank-you",
    visibility: "PRIVATE",
    quantity: 40,
  });
  for (const [name, route, text] of [
    ["empty-form", "/coupons/new", "Enter a discount"],
    ["empty-coupon", `/coupons/${id}`, "0 in this range"],
    ["empty-claims", `/coupons/${id}/claims`, "No claims yet"],
    ["empty-codes", `/coupons/${id}/codes`, "No single-use codes"],
    ["empty-support", "/support", "Who are you helping?"],
    ["empty-keys", "/keys", "No keys yet"],
    ["no-coupon", "/coupons/cpn_0", "There is no such coupon"],
  ]) {
    await goTo(page, route);
    await inspect(page, name, text);
  }
  expect(problems).toEqual([]);
}, 180_000);

async function runSale() {
  const inDays = (days) =>
    new Date(Math.ceil(Date.now() / 864e5 + days) * 864e5 - 36e5).toISOString();
  const paused = await app.newCoupon({
    name: "Win-back",
    quantity: 800,
    discount: { amountOff: 1500, currency: "EUR" },
  });
  await app.admin.pauseCoupon({ id: paused.id });
  await app.newCoupon({
    name: "Spring preview",
    code: "SPRING",
    quantity: 5000,
    startsAt: inDays(30),
    endsAt: inDays(44),
  });
  await app.newCoupon({
    name: "Free delivery week",
    code: "SHIPFREE",
    quantity: 10_000,
    discount: { percentOff: 100, appliesTo: "SHIPPING" },
  });
  const { id } = await app.newCoupon({
    ...{
      name: "Winter sale",
      code: "WINTER20",
      quantity: 500,
      endsAt: inDays(7),
      redeemBy: inDays(7),
    },
    discount: { percentOff: 20, currency: "USD", maxAmountOff: 5000, minSubtotal: 2500 },
    budgets: [{ amount: 250_000, currency: "USD" }],
    periodLimits: [{ max: 400, per: "DAY" }],
  });
  const claims = Array.from({ length: 180 }, (_, n) => ({ couponId: id, userId: `user-${n}` }));
  const made = await app.service.claimCoupons({ claims });
  await Promise.all(
    made
      .filter((_, n) => n % 3 === 0)
      .map(({ claim }, n) =>
        app.service.redeemClaim({
          id: claim.id,
          order: { id: `order-${n}`, subtotal: 4000 + 135 * n, currency: "USD" },
        }),
      ),
  );
  await app.admin.generateCodes({ couponId: id, count: 8 });
  return id;
}

test("each full page and dialog is accessible, and breaks no rule of the policy", async () => {
  const id = await runSale();
  const other = app.bearer((await newKey("Marketing", "EDITOR")).secret);
  const { page, problems } = await open("/", { key: (await newKey("Operations", "ADMIN")).secret });
  await inspect(page, "list", "WINTER20");
  await link(page, "Winter sale").click();
  await inspect(page, "coupon", "180 in this range");
  await link(page, "Claims").click();
  await inspect(page, "claims", "Expires");
  await link(page, "Codes").click();
  await inspect(page, "codes", "Nobody");
  await button(page, "Import").click();
  await field(page, "File").setInputFiles({
    name: "codes.csv",
    mimeType: "text/csv",
    buffer: Buffer.from("Code,Status\nGIFT-1001,Active\nGIFT-1002,Used\nGIFT 1003!,Active\n"),
  });
  await inspect(page, "import", "Some rows seem to be marked");
  await button(page, "Cancel").click();

  await link(page, "Edit").click();
  await fill(page, {
    Quantity: "750",
    "Percent off": "25",
    Description: "Our biggest of the year",
  });
  await inspect(page, "form", "The shopper pays");
  await other.updateCoupon({
    id,
    match: "ANY",
    patch: { quantity: 600, discount: { percentOff: 15 } },
  });
  await button(page, "Save changes").click();
  await inspect(page, "conflict", "Theirs: Marketing");

  await goTo(page, `/coupons/${id}/history`);
  await inspect(page, "history", "created the coupon");
  await choose(page, "More actions", "Archive");
  await inspect(page, "confirm", "This cannot be undone");
  await goTo(page, "/support");
  await search(page, "winter20");
  await fill(page, { "For user": "user-3" });
  await inspect(page, "support-code", "It does not work for user-3");
  await search(page, "user-3");
  await inspect(page, "support-user", "order-1");
  await button(page, "Give a coupon").click();
  await inspect(page, "give", "Free delivery week");
  await goTo(page, "/keys");
  await inspect(page, "keys", "Marketing");
  await button(page, "New key").click();
  await inspect(page, "new-key", "Who or what will use it");
  expect(problems).toEqual([]);
}, 300_000);

test("users' text stays text, however long", async () => {
  const markup = `<img src=x onerror=alert(1)>${"W".repeat(150)}`;
  const { id } = await app.newCoupon({ name: markup, description: markup });
  await app.service.claimCoupon({ couponId: id, userId: markup });
  const { page, problems } = await open(`/coupons/${id}/claims`);
  await inspect(page, "long-text", "Never expires");
  await page.getByRole("table").getByRole("link", { name: markup }).click();
  await sees(page, "Erase this user");
  expect(await page.locator("img").count()).toBe(0);
  expect(page.url()).toBe(`${app.url}/console#/support`);
  expect(problems).toEqual([]);
});

test("a coupon can be made and archived by keyboard, and the focus is never lost", async () => {
  const { page } = await open();
  const { keyboard } = page;
  const hasFocus = (target) => target.evaluate((element) => element === document.activeElement);
  async function tabTo(target) {
    for (let n = 0; n < 40 && !(await hasFocus(target)); n++) await keyboard.press("Tab");
    expect(await hasFocus(target)).toBe(true);
  }
  await tabTo(link(page, "New coupon"));
  await keyboard.press("Enter");
  for (const [label, text] of [
    ["Name", "Typed"],
    ["Percent off", "5"],
    ["Quantity", "3"],
  ]) {
    await tabTo(field(page, label));
    await keyboard.type(text);
  }
  await keyboard.press("Enter");
  await tabTo(button(page, "More actions"));
  async function openArchive() {
    await keyboard.press("Enter");
    await page.locator("[role=menuitem]:focus").waitFor();
    await keyboard.press("End");
    await page.locator("[role=menuitem]:focus", { hasText: "Archive" }).waitFor();
    await keyboard.press("Enter");
    await dialog(page).locator(":focus", { hasText: "Cancel" }).waitFor();
  }
  await openArchive();
  await keyboard.press("Escape");
  await page.locator("[aria-label='More actions']:focus").waitFor();
  await openArchive();
  await tabTo(button(dialog(page), "Archive"));
  await keyboard.press("Enter");
  await sees(page, "Archived.");
  expect((await app.admin.coupons({ search: "Typed" })).nodes).toMatchObject([
    { status: "ARCHIVED" },
  ]);
});
