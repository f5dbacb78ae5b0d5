import { describe, expect, test } from "@jest/globals";
import { newCoupon, useApp } from "../support/app.ts";
import { useBrowser } from "../support/browser.ts";
import { send } from "../support/client.ts";
import { useTempFolders } from "../support/temp-folder.ts";

const SHOP = "https://shop.example";

const preflight = (app, origin) =>
  send(`${app.url}/graphql`, {
    method: "OPTIONS",
    headers: {
      origin,
      "access-control-request-method": "POST",
      "access-control-request-headers": "authorization,content-type,if-match,if-none-match",
    },
  });

async function corsHeadersFor(app, origin) {
  const responses = [
    await preflight(app, origin),
    await app.admin.post("{ __typename }", {}, { origin }),
  ];
  return responses
    .flatMap(({ headers }) => Object.keys(headers))
    .filter((name) => /^access-/.test(name));
}

describe("by default", () => {
  const app = useApp();

  test("no other origin is let in", async () => {
    expect(await corsHeadersFor(app, SHOP)).toEqual([]);
  });
});

describe("with a list of origins", () => {
  const app = useApp({ env: { COUPOND_CORS_ORIGINS: `http://localhost:5173, ${SHOP}/` } });

  test.each([SHOP, "http://localhost:5173"])("%s may send conditional requests", async (origin) => {
    const { status, headers } = await preflight(app, origin);
    expect(status).toBe(204);
    expect(headers["access-control-allow-origin"]).toBe(origin);
    expect(headers["access-control-allow-methods"]).toContain("POST");
    expect(headers["access-control-allow-headers"]).toMatch(
      /authorization.*if-match.*if-none-match/i,
    );
    expect(headers["access-control-allow-credentials"]).toBeUndefined();
  });

  test("a listed origin can read the ETag, and errors too", async () => {
    const { id } = await app.newCoupon();
    const read = (caller) => caller.get(`{ coupon(id: "${id}") { id } }`, {}, { origin: SHOP });
    const responses = [await read(app.admin), await read(app.bearer("wrong"))];
    expect(responses.map(({ status }) => status)).toEqual([200, 401]);
    for (const { headers } of responses) {
      expect(headers["access-control-allow-origin"]).toBe(SHOP);
      expect(headers["access-control-expose-headers"]).toMatch(/ETag.*Retry-After.*X-Request-Id/);
      expect(headers.vary).toContain("Origin");
    }
  });

  test.each([`${SHOP}.other.example`, "http://shop.example", "http://localhost:5174", "null"])(
    "%s is not let in",
    async (origin) => {
      expect(await corsHeadersFor(app, origin)).toEqual([]);
    },
  );
});

describe("in a browser", () => {
  const open = useBrowser();
  const app = useApp();
  const tempFolder = useTempFolders();

  test("a page on a listed origin reads an ETag and sends it back, and no other can", async () => {
    const api = await app.start({ COUPOND_CORS_ORIGINS: app.url, COUPOND_DATA_DIR: tempFolder() });
    const { id } = await newCoupon(app.on(api).admin);
    const readThenPauseTwice = async ({ url, token, id }) => {
      const post = (query, headers = {}) =>
        fetch(`${url}/graphql`, {
          method: "POST",
          headers: {
            authorization: `Bearer ${token}`,
            "content-type": "application/json",
            ...headers,
          },
          body: JSON.stringify({ query }),
        });
      const etag = (await post(`{ coupon(id: "${id}") { id } }`)).headers.get("etag");
      const pause = () =>
        post(`mutation { pauseCoupon(id: "${id}") { __typename } }`, { "if-match": etag });
      return [(await pause()).status, (await pause()).status];
    };
    const callFrom = async (origin, url) => {
      const { page } = await open(`${origin}/healthz`);
      return page.evaluate(readThenPauseTwice, { url, token: app.admin.token, id });
    };
    expect(await callFrom(app.url, api.url)).toEqual([200, 412]);
    await expect(callFrom(api.url, app.url)).rejects.toThrow("Failed to fetch");
  });
});
