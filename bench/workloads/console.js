// Times the console's pages beside a long history, and a rush with a console open on its coupon.
import { chromium } from "playwright-core";
import { ADMIN_KEY } from "../../test/support/credentials.js";
import { programPath } from "../../test/support/programs.js";
import { measure, warmUp } from "../load/measure.js";
import { hotCoupon } from "../load/scenarios.js";
import { timeCalls } from "../load/timing.js";
import { withProduct } from "../servers/product.js";
import { atSize, history, WALLET } from "./history.js";
import { ratio, target } from "./target.js";

/** Lends `work` a signed-in page, and a function that loads a route in it from scratch. */
async function withConsole(server, work) {
  const browser = await chromium.launch({ executablePath: programPath("chromium") });
  try {
    const page = await browser.newPage();
    const url = new URL("console", server.instances[0].url).href;
    await page.goto(`${url}#key=${ADMIN_KEY}`);
    // A new query makes it a full load, and not a move within the page.
    let loads = 0;
    return await work(page, (route) => page.goto(`${url}?${loads++}#${route}`));
  } finally {
    await browser.close();
  }
}

const shown = (page, selector) => page.locator(selector).first().waitFor();

async function search(page, text) {
  await page.locator("[type=search]").fill(text);
  await page.keyboard.press("Enter");
}

/** Each page's route, and what shows once it can be used. */
const PAGES = [
  { name: "coupons", route: () => "/", ready: "tbody tr" },
  { name: "a search that finds no coupon", route: () => "/", typed: "zebra", ready: ".empty" },
  { name: "a coupon and its charts", route: (id) => `/coupons/${id}`, ready: "canvas" },
  { name: "its claims", route: (id) => `/coupons/${id}/claims`, ready: "tbody tr" },
  { name: "its codes", route: (id) => `/coupons/${id}/codes`, ready: "tbody tr, .empty" },
  { name: "its history", route: (id) => `/coupons/${id}/history`, ready: ".history li" },
  { name: "its form", route: (id) => `/coupons/${id}/edit`, ready: ".receipt" },
  { name: "a search for a user", route: () => "/support", typed: WALLET.userId, ready: "tbody tr" },
  { name: "keys", route: () => "/keys", ready: "tbody tr, .empty" },
];

const probes = PAGES.map(({ name, route, typed, ready }) => ({
  name: `Console: ${name}`,
  run: (server, { couponId }) =>
    withConsole(server, async (page, load) => ({
      table: "latency",
      ...(await timeCalls(async () => {
        await load(route(couponId));
        if (typed) await search(page, typed);
        await shown(page, ready);
      })),
    })),
}));

/** The browser runs in both turns, since it shares the cores, which an operator's would not. */
function rushTurn(name, isWatching) {
  const run = (bench) =>
    withProduct(bench, {}, (server) =>
      withConsole(server, async (page, load) => {
        const rush = await hotCoupon(server);
        await load(`/coupons/${rush.items()[0]}`);
        await shown(page, "canvas");
        if (!isWatching) await page.goto("about:blank");
        await warmUp(bench, server, rush);
        const figure = await measure(bench, server, rush);
        return [{ ...figure, table: "load", label: name, bounded: true }];
      }),
    );
  return { name, run };
}

const watched = rushTurn("One hot coupon, console open", true);
const unwatched = rushTurn("One hot coupon, console closed", false);

export const CONSOLE_WORKLOADS = {
  "console-pages": {
    trials: [history],
    probes,
    targets: ({ claims }) =>
      probes.map(({ name }) => {
        const label = atSize(name, claims);
        return target(`${label}: p50`, (figures) => figures.get(label)?.p50, "under", 1000, " ms");
      }),
  },
  "console-rush": {
    trials: [unwatched, watched],
    targets: [
      target(
        "A rush with the console open, against closed",
        ratio("rate", watched.name, unwatched.name),
        "at least",
        0.95,
      ),
    ],
  },
};
