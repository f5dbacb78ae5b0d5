import { beforeAll, expect, test } from "@jest/globals";
import { newCoupon } from "../support/app.ts";
import { createClient, send } from "../support/client.ts";
import { useShop } from "./shop.ts";

const shop = useShop();
const { visit } = shop;
let admin;
beforeAll(() => void ({ admin } = shop));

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
    await page.getByRole("button", { name: "Claim", disabled: false }).nth(1).waitFor();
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
  const { offer, intercept } = await visit("cat");
  // A new list would take a withdrawn offer's card away.
  await intercept("Offers", () => {});
  await intercept("ClaimOffer", (route) => act(id).then(() => route.continue()));

  await offer(name).press("Claim");
  await offer(name).shows(text);
});

test("when answers are lost, every retry has the same key and one claim is made", async () => {
  const { id } = await newCoupon(admin, { name: "Last", quantity: 1, perUserLimit: null });
  const { offer, intercept, wallet } = await visit("dan");
  const keys = [];
  await intercept("ClaimOffer", async (route, { idempotencyKey }) => {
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
  const { token } = (await send(`${shop.url}session?shopper=eve`)).body;
  const { offer } = await visit("eve");
  await createClient(() => shop.apiUrl, token).claimCoupons({
    claims: Array(120).fill({ couponId }),
  });

  await offer("Limited").press("Claim");
  await offer("Limited").shows("Too many tries");
});

test("a double click makes one claim, though the first is answered between the clicks", async () => {
  const { id: couponId } = await newCoupon(admin, { name: "Twice", perUserLimit: 2 });
  const { page, offer } = await visit("gil");
  const { card } = offer("Twice");
  const sent = [];
  page.on("request", (request) => sent.push(request.postDataJSON()?.operationName));

  await card.evaluate(async (element) => {
    const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
    element.querySelector("button").click();
    while (!element.textContent.includes("It is yours")) await pause(5);
    await pause(100);
    element.querySelector("button").click();
  });

  await card.getByRole("button", { disabled: false }).waitFor();
  expect(sent.filter((name) => name === "ClaimOffer")).toHaveLength(1);
  expect((await admin.claims({ couponId })).nodes).toHaveLength(1);
});

test("amounts are read in ISO 4217's minor units", async () => {
  const HEADLINES = {
    HUF: "HUF 1,500 off",
    IDR: "IDR 1,500 off",
    COP: "COP 1,500 off",
    PKR: "PKR 1,500 off",
    IQD: "IQD 150 off",
    JPY: "¥150,000 off",
    KWD: "KWD 150 off",
  };
  for (const currency of Object.keys(HEADLINES)) {
    await newCoupon(admin, { name: currency, discount: { amountOff: 150_000, currency } });
  }
  await newCoupon(admin, { name: "Odd", discount: { amountOff: 150_050, currency: "HUF" } });
  const { offer } = await visit("hal");
  for (const [name, headline] of Object.entries({ ...HEADLINES, Odd: "HUF 1,500.50 off" })) {
    const text = await offer(name).card.locator(".stub").textContent();
    expect(text).toBe(headline);
  }
});

test("the wallet follows a claim from another tab, and one that is redeemed", async () => {
  const discount = { percentOff: 10, minSubtotal: 2000, maxAmountOff: 750, currency: "USD" };
  const { id: couponId } = await newCoupon(admin, { name: "Shared", discount });
  const { wallet, soon } = await visit("ida");
  await (await visit("ida")).offer("Shared").press("Claim");

  await soon(wallet.getByText("Ready to use"));
  expect(await wallet.textContent()).toContain("On orders of $20 or more, up to $7.50 off");
  const [{ id }] = (await admin.claims({ couponId })).nodes;
  await admin.redeemClaim({ id, order: { id, subtotal: 5000, currency: "USD" } });
  await soon(wallet.getByText("Used", { exact: true }));
});

test("a discount's reach is stated, and a code that was handed out is the one shown", async () => {
  const discount = {
    percentOff: 100,
    appliesTo: "SHIPPING",
    itemTags: ["books"],
    excludedTags: ["rare"],
  };
  const { id } = await newCoupon(admin, { name: "Partner", handsOutCodes: true, discount });
  await admin.addCodes({ couponId: id, codes: ["PARTNER-7Q2X9"] });
  const { offer, wallet } = await visit("ivy");
  await offer("Partner").shows("100% off shipping");
  await offer("Partner").shows("for books only, not for rare");
  await offer("Partner").press("Claim");
  expect(await wallet.locator("code").textContent()).toBe("PARTNER-7Q2X9");
});

test("a wallet of 52 shows them all, and those that can be used first", async () => {
  const { id: couponId } = await newCoupon(admin, { quantity: 52, perUserLimit: null });
  await admin.claimCoupons({ claims: Array(52).fill({ couponId, userId: "jo" }) });
  const [newest] = (await admin.claims({ couponId })).nodes;
  await admin.cancelClaim({ id: newest.id });
  const { wallet } = await visit("jo");
  await wallet.first().waitFor();
  expect(await wallet.count()).toBe(52);
  expect(await wallet.last().textContent()).toContain("Cancelled");
});

test("after a restock, the card no longer says that the last one has gone", async () => {
  const { id } = await newCoupon(admin, { name: "Restocked" });
  const { offer, intercept } = await visit("kim");
  const { card, press, shows } = offer("Restocked");
  await intercept("ClaimOffer", (route) => claimForOthers(id, 10).then(() => route.continue()));
  await press("Claim");
  await shows("Someone else got the last one");
  await shows("0 of 10 left");

  await edit({ quantity: 15 })(id);
  await shows("5 of 15 left");
  expect(await card.getByRole("status").textContent()).toBe("");
});

test("a list that arrives late does not put the stock back", async () => {
  const { id } = await newCoupon(admin, { name: "Late" });
  const { offer, intercept } = await visit("lee");
  await newCoupon(admin, { name: "New in that list" });
  let lists = 0;
  await intercept("Offers", async (route) => {
    if (lists++ > 0) return;
    const response = await route.fetch();
    await claimForOthers(id, 3);
    await offer("Late").shows("6 of 10 left");
    await route.fulfill({ response });
  });
  await offer("Late").press("Claim");
  await offer("New in that list").shows("10 of 10 left");
  expect(await offer("Late").card.textContent()).toContain("6 of 10 left");
});

test("50 newer archived coupons hide no offer, and are not shown", async () => {
  for (let n = 0; n < 50; n++) await admin.archiveCoupon(await newCoupon(admin, { name: "Old" }));
  const { offer } = await visit("max");
  await offer("Flash sale").shows("357 of 1,000 left");
  expect(await offer("Old").card.count()).toBe(0);
});

test("nothing is wider than a phone's screen", async () => {
  const discount = { amountOff: 99_999_999_999, minSubtotal: 10 ** 12, currency: "IDR" };
  const { id: couponId } = await newCoupon(admin, { name: "W".repeat(80), discount });
  await admin.claimCoupon({ couponId, userId: "n".repeat(80) });
  const { page, wallet } = await visit("n".repeat(80), { viewport: { width: 320, height: 640 } });
  await wallet.waitFor();
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(320);
});

test("with no offers the page says so, is live, and shows the next that is made", async () => {
  for (const { id } of (await admin.coupons({ first: 1000 })).nodes) {
    await admin.archiveCoupon({ id });
  }
  const { offer, says, soon } = await visit("ola");
  await says("There are no offers at the moment.");
  await newCoupon(admin, { name: "Fresh" });
  await soon(offer("Fresh").card);
});

test("stopping the example stops its coupond, and the page says it is not live", async () => {
  const { page, soon } = await visit("fay");
  expect(await shop.demo.stop()).toEqual({ code: 0, signal: null });
  await soon(page.getByText("Offline"));
  await expect(send(`${shop.apiUrl}/healthz`)).rejects.toThrow();
});
