import { useApp } from "../support/app.ts";
import { useBrowser } from "../support/browser.ts";
import { ADMIN_KEY } from "../support/credentials.js";

/** One server and one browser for the file. `open` gives a page that is signed in, at a route. */
export function useConsole() {
  const app = useApp();
  const openUrl = useBrowser();

  async function open(route = "/", { key = ADMIN_KEY, url = app.url, ...options } = {}) {
    const place = { locale: "en-US", timezoneId: "Europe/Paris" };
    const opened = await openUrl(`${url}/console#key=${key}`, { ...place, ...options });
    opened.page.setDefaultTimeout(25_000);
    await goTo(opened.page, route);
    return opened;
  }
  const newKey = (name, role) => app.admin.createKey({ name, role });
  return { app, open, openUrl, newKey };
}

export const goTo = (page, route) => page.evaluate((route) => (location.hash = route), route);
export const button = (scope, name) => scope.getByRole("button", { name, exact: true });
export const link = (scope, name) => scope.getByRole("link", { name, exact: true });
export const field = (scope, label) => scope.getByLabel(label, { exact: true });
export const sees = (scope, text) => scope.getByText(text).first().waitFor();
export const dialog = (page) => page.getByRole("dialog");

export async function fill(scope, values) {
  for (const [label, value] of Object.entries(values)) {
    const control = field(scope, label);
    const isSelect = await control.evaluate(({ tagName }) => tagName === "SELECT");
    await (isSelect ? control.selectOption(value) : control.fill(value));
  }
}

export async function choose(page, menu, item) {
  await page.getByRole("button", { name: menu }).first().click();
  await page.getByRole("menuitem", { name: item, exact: true }).click();
}

export async function search(page, text) {
  await page.getByRole("searchbox", { name: "User ID, order ID or code" }).fill(text);
  await page.keyboard.press("Enter");
}

/** The variables of each request for the operation, as the page sends them. */
export function record(page, operation) {
  const sent = [];
  page.on("request", (request) => {
    if (isOperation(request, operation)) sent.push(request.postDataJSON().variables);
  });
  return sent;
}

const isOperation = (request, name) =>
  new RegExp(`(query|mutation) ${name}\\b`).test(request.postData() ?? "");

/** Lets the nth request for the operation reach the server, and loses its answer. */
export function loseAnswer(page, operation, nth = 1) {
  let seen = 0;
  return page.route("**/graphql", async (route) => {
    if (!isOperation(route.request(), operation) || ++seen !== nth) return route.fallback();
    await route.fetch();
    await route.abort();
  });
}

/**
 * Presses a button that writes in both ways that could write twice: two clicks at once, and then the
 * second click of a slow double click, on whatever has come under the pointer since.
 */
export async function doubleClick(page, target, outcome) {
  await target.hover();
  await target.evaluate((element) => [element.click(), element.click()]);
  await sees(page, outcome);
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
}
