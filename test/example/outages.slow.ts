import { afterEach, beforeEach, expect, test } from "@jest/globals";
import { startProxy } from "../faults/proxy.ts";
import { newCoupon } from "../support/app.ts";
import { useShop } from "./shop.ts";

const shop = useShop();
let proxy;
beforeEach(async () => void (proxy = await startProxy(shop.apiUrl)));
afterEach(() => proxy.close());

/** Has the page reach coupond through the proxy. */
const throughProxy = (page) =>
  page.route("**/session*", async (route) => {
    const session = await (await route.fetch()).json();
    await route.fulfill({ json: { ...session, api: `${proxy.url}graphql` } });
  });

test("opened while the shop and then the service are down, it says so and recovers", async () => {
  const { page, says, soon, offer } = await shop.open("ann", {
    prepare: (page) => page.route(/session|graphql/, (route) => route.abort("connectionrefused")),
  });
  await says("We could not sign you in. We will keep trying.");
  await throughProxy(page);
  await says("Offline");
  await says("We cannot reach your wallet just now.");

  await page.unroute(/session|graphql/);
  await soon(offer("Flash sale").card);
  await says("Live");
  await says("Coupons that you claim appear here.");
  expect(await page.getByRole("alert").count()).toBe(0);
});

test("when the service hangs, it says so, a claim times out, and all recovers", async () => {
  const { id: couponId } = await newCoupon(shop.admin, { name: "Hung", perUserLimit: null });
  const { page, says, soon, offer, wallet, intercept } = await shop.visit("bob", {
    prepare: throughProxy,
  });

  proxy.silence();
  await offer("Hung").press("Claim");
  await soon(page.getByText("Offline"));
  await soon(page.getByText("We could not confirm your claim"));

  // The connections that hung stay open and dead.
  proxy.mend();
  await says("Live");
  // With no more lists, the new stock can only come by a new socket.
  await intercept("Offers", () => {});
  await offer("Hung").press("Try again");
  await offer("Hung").shows("9 of 10 left");
  await wallet.waitFor();
  expect((await shop.admin.claims({ couponId })).nodes).toHaveLength(1);
});
