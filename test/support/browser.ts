import { afterAll, afterEach, beforeAll } from "@jest/globals";
import { chromium } from "playwright-core";
import { programPath } from "./programs.js";
import { requires } from "./requires.ts";

/**
 * Returns a function that opens a URL in a fresh profile of Chromium, and resolves with the page
 * and its `problems`: script errors, console errors, and requests to any host but loopback.
 */
export function useBrowser() {
  requires("chromium");
  let browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: programPath("chromium") });
  });
  afterEach(() => Promise.all(browser.contexts().map((context) => context.close())));
  afterAll(() => browser?.close());

  return async (url, options = {}) => {
    const page = await browser.newPage({ viewport: { width: 1280, height: 720 }, ...options });
    const problems = [];
    page.on("pageerror", (error) => problems.push(error.message));
    page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
    page.on("request", (request) => {
      if (/^https?:\/\/(?!127\.0\.0\.1:)/.test(request.url())) problems.push(request.url());
    });
    await page.goto(url);
    return { page, problems };
  };
}
