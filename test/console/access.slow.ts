import { expect, test } from "@jest/globals";
import { ADMIN_KEY, userToken } from "../support/credentials.js";
import { requires } from "../support/requires.ts";
import {
  button,
  dialog,
  doubleClick,
  field,
  fill,
  goTo,
  link,
  loseAnswer,
  sees,
  useConsole,
} from "./use-console.ts";

// The outage has a second server on the same data.
requires("postgres");
const { app, open, openUrl, newKey } = useConsole();

async function signIn(page, key) {
  await fill(page, { "API key": key });
  await button(page, "Sign in").click();
}

test("a key is never in the address, the history or lasting storage, and signing out forgets it", async () => {
  const { page } = await open("/keys");
  await sees(page, "New key");
  const session = await page.context().newCDPSession(page);
  const { entries } = await session.send("Page.getNavigationHistory");
  expect(entries.map(({ url }) => url).join()).not.toContain(ADMIN_KEY);
  expect(JSON.stringify(await page.context().storageState())).not.toContain(ADMIN_KEY);

  await button(page, "Sign out").click();
  await sees(page, "Paste an API key");
  expect(await page.evaluate(() => sessionStorage.length)).toBe(0);
});

test("signing in says what is wrong with a key, and leads to the page that was asked for", async () => {
  const { page } = await openUrl(`${app.url}/console#/support`);
  for (const [key, answer] of [
    ["wrong", "That key is not valid"],
    [userToken("shopper"), "a shopper's token"],
    ["ключ", "That key is not valid"],
    [` Bearer ${ADMIN_KEY} `, "Who are you helping?"],
  ]) {
    await signIn(page, key);
    await sees(page, answer);
  }
});

test.each([
  ["ADMIN", "Coupons Support Keys GraphiQL", "Overview Claims Codes History", true],
  ["EDITOR", "Coupons Support GraphiQL", "Overview Claims Codes History", true],
  ["SERVICE", "Coupons Support GraphiQL", "Overview Claims History", false],
  ["READER", "Coupons GraphiQL", "Overview", false],
])("%s is offered only what it may do", async (role, pages, tabs, mayEdit) => {
  const { id } = await app.newCoupon();
  const { page, problems } = await open(`/coupons/${id}`, {
    key: (await newKey(role, role)).secret,
  });
  await sees(page, "in this range");
  const linksOf = async (name) =>
    (await page.getByRole("navigation", { name }).getByRole("link").allInnerTexts())
      .map((text) => text.trim())
      .join(" ");
  expect([await linksOf("Main"), await linksOf("Coupon")]).toEqual([pages, tabs]);
  expect(await button(page, "Pause").isVisible()).toBe(mayEdit);
  await goTo(page, `/coupons/${id}/edit`);
  await sees(page, mayEdit ? "Save changes" : "Your key cannot open this page");
  expect(problems).toEqual([]);
});

test("a key is made once, even if an answer is lost, and is revoked", async () => {
  const { page } = await open("/keys");
  await loseAnswer(page, "CreateKey");
  await button(page, "New key").click();
  await fill(page, { Name: "Agency" });
  await page.getByRole("radio", { name: "Reader" }).check();
  await doubleClick(page, button(page, "Create key"), "may or may not have gone through");
  await doubleClick(page, button(page, "Create key"), "Copy it now");
  const agency = app.bearer(await field(page, "Key").inputValue());
  const live = async () =>
    (await app.admin.keys()).filter(({ name, revokedAt }) => name === "Agency" && !revokedAt);
  expect(await live()).toMatchObject([{ id: (await agency.viewer()).keyId, role: "READER" }]);

  await button(page, "Done").click();
  await button(page, "Revoke Agency").click();
  await doubleClick(page, button(dialog(page), "Revoke"), "Key revoked.");
  expect(await live()).toEqual([]);
});

test("a revoked key asks for another, and what was typed is still there", async () => {
  const { id } = await app.newCoupon();
  const { key, secret } = await newKey("Leaver", "EDITOR");
  const { page } = await open(`/coupons/${id}/claims`, { key: secret });
  await button(page, "Give to a user").click();
  await fill(page, { "User ID": "typed-before" });
  await app.admin.revokeKey({ id: key.id });
  await sees(page, "it may have been revoked");
  expect(await page.evaluate(() => JSON.stringify(sessionStorage))).not.toContain(secret);

  await signIn(page, ADMIN_KEY);
  await button(page, "Give").click();
  await sees(page, "Given to typed-before");
});

test("the console says when the service stops or hangs, keeps the form, and recovers by itself", async () => {
  const { id } = await app.newCoupon();
  let server = await app.start();
  const { url } = server;
  const { page } = await open(`/coupons/${id}/edit`, { url });
  const banner = page.getByText("Reconnecting…");
  await fill(page, { Name: "Through an outage" });

  await server.kill();
  await banner.waitFor();
  await button(page, "Save changes").click();
  await sees(page, "may or may not have gone through");
  server = await app.start({ PORT: new URL(url).port });
  await banner.waitFor({ state: "detached" });

  process.kill(server.pid, "SIGSTOP");
  await button(page, "Save changes").click();
  await banner.waitFor();
  await sees(page, "may or may not have gone through");
  process.kill(server.pid, "SIGCONT");
  await banner.waitFor({ state: "detached" });

  await button(page, "Save changes").click();
  await sees(page, "Saved.");
  expect(await app.admin.coupon({ id })).toMatchObject({ name: "Through an outage", version: 2 });
}, 120_000);

test("a page that is opened during an outage loads once it is over", async () => {
  const { page } = await open();
  await page.route("**/graphql", (route) =>
    route.fulfill({ status: 502, body: "<h1>Bad Gateway</h1>" }),
  );
  await page.reload();
  await sees(page, "Reconnecting…");
  await page.unrouteAll();
  await link(page, "New coupon").waitFor();
});
