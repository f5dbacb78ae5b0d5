import { afterAll, beforeAll } from "@jest/globals";
import { useBrowser } from "../support/browser.ts";
import { createClient } from "../support/client.ts";
import { eventually } from "../support/eventually.ts";
import { startProcess } from "../support/process.js";

/** Runs the example for the tests of this file. */
export function useShop() {
  const open = useBrowser();
  const shop = {
    /** Opens the page. `prepare` gets it before it loads. */
    async open(shopper, { prepare = undefined, ...options } = {}) {
      const { page, problems } = await open("about:blank", { locale: "en-US", ...options });
      await page.clock.install();
      await prepare?.(page);
      await page.goto(`${shop.url}?shopper=${shopper}`);
      return { page, problems, ...partsOf(page) };
    },
    /** The same, and waits until it is live. */
    async visit(shopper, options?) {
      const tab = await shop.open(shopper, options);
      await tab.says("Live");
      return tab;
    },
  };

  beforeAll(async () => {
    shop.demo = await startProcess(process.execPath, ["examples/client/demo/main.js"], {
      isReady: (line) => line.includes("Ctrl-C"),
    });
    const links = shop.demo.lines.join("\n").match(/http:\S+/g);
    const { origin, hash } = new URL(links.at(-1));
    [shop.url, shop.apiUrl] = [links[0], origin];
    shop.admin = createClient(() => origin, hash.slice("#key=".length));
  });
  afterAll(() => shop.demo?.stop());
  return shop;
}

function partsOf(page) {
  return {
    wallet: page.getByRole("listitem"),
    says: (text) => page.getByText(text, { exact: true }).waitFor(),
    /** Waits for the locator while the page's clock runs fast, to spare waiting for polls and timeouts. */
    async soon(locator) {
      await eventually(async () => {
        await page.clock.runFor(250);
        return locator.isVisible();
      });
    },
    offer(name) {
      const card = page.getByRole("article", { name, exact: true });
      return {
        card,
        press: (label) => card.getByRole("button", { name: label }).click(),
        shows: (text) => card.getByText(text).waitFor(),
      };
    },
    /** Handles the page's requests for one operation, and leaves the others alone. */
    intercept: (name, handle) =>
      page.route("**/graphql", (route) => {
        const { operationName, variables } = route.request().postDataJSON();
        return operationName === name ? handle(route, variables) : route.fallback();
      }),
  };
}
