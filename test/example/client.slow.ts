import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { newCoupon } from "../support/app.ts";
import { useBrowser } from "../support/browser.ts";
import { createClient, send } from "../support/client.ts";
import { startProcess } from "../support/process.js";

const open = useBrowser();
let demo, shopUrl, apiUrl, admin;

beforeAll(async () => {
  demo = await startProcess(process.execPath, ["examples/client/demo/main.js"], {
    isReady: (line) => line.includes("Ctrl-C"),
  });
  const links = demo.lines.join("\n").match(/http:\S+/g);
  const { origin, hash } = new URL(links.at(-1));
  [shopUrl, apiUrl] = [links[0], origin];
  admin = createClient(() => origin, hash.slice("#key=".length));
});
afterAll(() => demo?.stop());

async function visit(shopper, options?) {
  const { page, problems } = await open(`${shopUrl}?shopper=${shopper}`, options);
  await page.getByText("Live", { exact: true }).waitFor();
  const offer = (name) => {
    const card = page.getByRole("article", { name, exact: true });
    return {
      press: (label) => card.getByRole("button", { name: label }).click(),
      shows: (text) => card.getByText(text).waitFor(),
    };
  };
  /** Handles the page's claims, and leaves its other requests alone. */
  const onClaim = (handle) =>
    page.route("**/graphql", (route) => {
      const { operationName, variables } = route.request().postDataJSON();
      return operationName === "ClaimOffer" ? handle(route, variables) : route.fallback();
    });
  return { page, problems, offer, onClaim, wallet: page.getByRole("listitem") };
}

const claimForOthers = (couponId, count) =>
  admin.claimCoupons({
    claims: Array.from({ length: count }, (_, n) => ({ couponId, userId: `other-${n}` })),
  });

test("a shopper sees the stock fall, claims, and finds the codes in the wallet", async () => {
  const { page, problems, offer, wallet } = await visit("ann", {
    viewport: { width: 1120, height: 640 },
    deviceScaleFactor: 1.5,
  });
  const [flash, basket, early] = (await admin.coupons()).nodes;
  await offer("Flash sale").shows("1,000 of 1,000 left");

  await claimForOthers(flash.id, 642);
  await claimForOthers(basket.id, 27);
  await claimForOthers(early.id, 3);
  await offer("Flash sale").shows("358 of 1,000 left");
  await offer("Early bird").shows("Sold out");

  await offer("Big basket").press("Claim");
  await offer("Big basket").shows("72 of 100 left");
  await offer("Flash sale").press("Claim");
  await offer("Flash sale").shows("357 of 1,000 left");
  await wallet.nth(1).waitFor();
  const { nodes } = await admin.claims({ userId: "ann" });
  const codes = await wallet.locator("code").allTextContents();
  expect(codes.map((code) => code.replaceAll("-", ""))).toEqual(nodes.map(({ code }) => code));
  expect(await wallet.nth(1).textContent()).toContain("$15 off");
  expect(problems).toEqual([]);
  if (process.env.SCREENSHOTS) {
    await page.screenshot({ path: "docs/images/client.png", animations: "disabled" });
  }
});

test("each claim has a key of its own, until the user's limit refuses one", async () => {
  await newCoupon(admin, { name: "<b>Pair</b>", perUserLimit: 2 });
  const { offer, wallet } = await visit("bob");
  for (const n of [0, 1]) {
    await offer("<b>Pair</b>").press("Claim");
    await wallet.nth(n).waitFor();
  }
  await offer("<b>Pair</b>").press("Claim");
  await offer("<b>Pair</b>").shows("You already have as many");
  await offer("<b>Pair</b>").shows("<b>Pair</b>");
});

const edit = (patch) => (id) => admin.updateCoupon({ id, match: "ANY", patch });

test.each([
  ["others claim", (id) => claimForOthers(id, 5), "It is yours"],
  ["others take the rest", (id) => claimForOthers(id, 10), "Someone else got the last one"],
  ["the discount changes", edit({ discount: { percentOff: 5 } }), "The offer has just changed"],
  ["it is paused", (id) => admin.pauseCoupon({ id }), "This offer is paused"],
  ["it turns private", edit({ visibility: "PRIVATE" }), "This offer has been withdrawn"],
])("if %s while a claim is on its way, the page says how it ended", async (name, act, text) => {
  const { id } = await newCoupon(admin, { name });
  const { offer, onClaim } = await visit("cat");
  await onClaim((route) => act(id).then(() => route.continue()));

  await offer(name).press("Claim");
  await offer(name).shows(text);
});

test("when answers are lost, every retry has the same key and one claim is made", async () => {
  const { id } = await newCoupon(admin, { name: "Last", quantity: 1, perUserLimit: null });
  const { offer, onClaim, wallet } = await visit("dan");
  const keys = [];
  await onClaim(async (route, { idempotencyKey }) => {
    keys.push(idempotencyKey);
    const response = await route.fetch();
    await (keys.length <= 3 ? route.abort() : route.fulfill({ response }));
  });

  await offer("Last").press("Claim");
  await offer("Last").shows("We could not confirm your claim");
  await offer("Last").shows("0 of 1 left");
  await offer("Last").press("Try again");
  await offer("Last").shows("It is yours");

  await wallet.waitFor();
  expect(keys).toEqual(Array(4).fill(keys[0]));
  expect((await admin.claims({ couponId: id })).nodes).toHaveLength(1);
});

test("a shopper who is rate limited is told to wait", async () => {
  const { id: couponId } = await newCoupon(admin, { name: "Limited" });
  const { token } = (await send(`${shopUrl}session?shopper=eve`)).body;
  const { offer } = await visit("eve");
  await createClient(() => apiUrl, token).claimCoupons({ claims: Array(120).fill({ couponId }) });

  await offer("Limited").press("Claim");
  await offer("Limited").shows("Too many tries");
});

test("stopping the example stops its coupond, and the page says it is not live", async () => {
  const { page } = await visit("fay");
  expect(await demo.stop()).toEqual({ code: 0, signal: null });
  await page.getByText("Connecting").waitFor();
  await expect(send(`${apiUrl}/healthz`)).rejects.toThrow();
});
