import { describe, expect, test } from "@jest/globals";
import { useApp } from "../support/app.ts";
import { useBrowser } from "../support/browser.ts";
import { send } from "../support/client.ts";
import { ADMIN_KEY, SERVICE_KEY } from "../support/credentials.js";
import { requires } from "../support/requires.ts";
import { button, fill, link, sees } from "./use-console.ts";

const app = useApp();

test("the page forbids outside requests, and only the bundle's files are served", async () => {
  const page = await send(`${app.url}/graphql`, { headers: { accept: "text/html" } });
  expect(page.headers["content-security-policy"]).toContain("default-src 'self'");
  expect((await send(`${app.url}/graphiql/main.js`)).status).toBe(200);
  expect((await send(`${app.url}/graphiql/..%2Fmain.js`)).status).toBe(404);
});

describe("in a browser", () => {
  const open = useBrowser();

  const shown = (page, text) =>
    page.getByRole("region", { name: "Result Window" }).getByText(text).first().waitFor();

  async function run(page, tab, expected) {
    await page.getByRole("button", { name: tab, exact: true }).click();
    await page.getByRole("banner").getByText(tab, { exact: true }).waitFor();
    await page.getByRole("button", { name: "Run operation" }).click();
    await shown(page, expected);
  }

  test("the examples create, claim, conflict, redeem and watch with nothing typed", async () => {
    const { page, problems } = await open(`${app.url}/graphql#key=${ADMIN_KEY}`);
    await run(page, "Create", "cpn_");
    await run(page, "Claim", "clm_");
    await run(page, "Conflict", "VERSION_CONFLICT");
    if (process.env.SCREENSHOTS)
      await page.screenshot({ path: `${process.env.SCREENSHOTS}/graphiql.png` });
    await run(page, "Redeem", "REDEEMED");
    await run(page, "Watch", /"stock":\s99/);

    const [{ coupon_id: couponId }] = await app.sql("SELECT coupon_id FROM claims");
    await app.service.claimCoupon({ couponId, userId: "user-3" });
    await shown(page, /"stock":\s98/);

    expect(page.url()).toBe(`${app.url}/graphql`);
    expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain(ADMIN_KEY);
    expect(problems).toEqual([]);
  });

  test("a key in the headers pane overrides the link's, and is not stored for good", async () => {
    const { page } = await open(`${app.url}/graphql#key=${ADMIN_KEY}`);
    const tools = page.getByRole("region", { name: "Variables and Headers" });
    await tools.getByText("Headers", { exact: true }).click();
    await tools.locator(".monaco-editor:visible").click();
    await page.keyboard.insertText(`{ "Authorization": "Bearer ${SERVICE_KEY}" }`);

    await run(page, "Create", "FORBIDDEN");
    await page.getByRole("button", { name: /^Save/ }).first().click();
    await page.getByRole("dialog").getByRole("button", { name: "Save", exact: true }).click();
    await page.waitForFunction(() => JSON.stringify(localStorage).includes("createCoupon"));
    expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain(SERVICE_KEY);
  });

  test("one sign-in serves every tab and the console, and fetches the schema again", async () => {
    const { page } = await open(`${app.url}/graphql#key=wrong`);
    await sees(page, "Your key was refused");
    await fill(page, { "API key": ADMIN_KEY });
    const schema = page.waitForResponse(
      (response) => response.ok() && response.request().postData()?.includes("__schema"),
    );
    await button(page.getByRole("dialog"), "Sign in").click();
    await schema;
    await run(page, "Create", "cpn_");
    await run(page, "Claim", "clm_");
    await link(page, "← Console").click();
    await sees(page, "Flash sale");
  });

  test("Watch with no key says so", async () => {
    const { page } = await open(`${app.url}/graphql`);
    await button(page, "Continue without a key").click();
    await run(page, "Watch", /refused\.\sSend\sa\skey/);
  });

  describe("across a restart", () => {
    requires("postgres");

    test("Watch says that the connection is lost, and resumes", async () => {
      const server = await app.start();
      const { page } = await open(`${server.url}/graphql#key=${ADMIN_KEY}`);
      await run(page, "Create", "cpn_");
      await run(page, "Watch", /"stock":\s100/);
      await server.kill();
      await shown(page, /connection\sto\sthe\sservice/);

      const couponId = await page.evaluate(() => sessionStorage.getItem("coupond:couponId"));
      await app.service.claimCoupon({ couponId, userId: "user-1" });
      await app.start({ PORT: new URL(server.url).port });
      await shown(page, /"stock":\s99/);
    });
  });
});
