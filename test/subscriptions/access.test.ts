import { expect, test } from "@jest/globals";
import { useApp } from "../support/app.ts";
import { userToken } from "../support/credentials.js";
import { useSockets } from "./sockets.ts";

const app = useApp({
  env: { COUPOND_CORS_ORIGINS: "https://shop.example", COUPOND_CLIENT_TIMEOUT_MS: "6000" },
});
const { open, connect } = useSockets();
const inSeconds = (seconds) => Math.floor(Date.now() / 1000) + seconds;

test.each(["authorization", "Authorization", "AUTHORIZATION"])(
  "the credential may be in connectionParams as %s",
  async (key) => {
    const connection = await open(app);
    expect(await connection.init({ [key]: `Bearer ${app.service.token}` })).toBe("acknowledged");
  },
);

test("the credential may be in the upgrade's Authorization header", async () => {
  const connection = await open(app, { headers: { authorization: `Bearer ${app.admin.token}` } });
  expect(await connection.init()).toBe("acknowledged");
});

test.each([
  ["no credential", undefined, "Send a key or a token"],
  ["a credential that is not text", { a: 1 }, "Send a key or a token"],
  ["an unknown key", "Bearer 0123456789abcdef", "neither a key nor a token"],
  ["a token signed with another secret", `Bearer ${userToken("ann", {}, "other")}`, "refused"],
  ["an expired token", `Bearer ${userToken("ann", { exp: 1 })}`, "expired"],
])("%s closes the socket with the reason", async (_, authorization, reason) => {
  const outcome = await (await open(app)).init({ authorization });
  expect(outcome).toEqual({ code: 4403, reason: expect.stringContaining(reason) });
});

test("subscribing before signing in closes the socket", async () => {
  const { id } = await app.newCoupon();
  const connection = await open(app);
  connection.watch(id);
  expect((await connection.closed).code).toBe(4401);
});

test("a socket that never signs in is closed", async () => {
  expect((await (await open(app)).closed).code).toBe(4408);
});

test("a socket ends when its token does, and a token of a year lasts", async () => {
  const { id } = await app.newCoupon();
  const lasting = await connect(app, app.user("ann", { exp: inSeconds(365 * 86_400) }));
  const exp = inSeconds(5);
  const brief = await connect(app, app.user("ann", { exp }));

  expect(await brief.closed).toEqual({ code: 4403, reason: "The token has expired." });
  expect(Date.now()).toBeGreaterThanOrEqual(exp * 1000);
  await lasting.watch(id).sees({ stock: 10 });
  expect(app.servers[0].lines.join()).not.toContain("TimeoutOverflowWarning");
});

test("a browser may connect only from the server's own origin or a listed one", async () => {
  await connect(app, app.service, { origin: app.url });
  await connect(app, app.service, { origin: "https://shop.example" });
  for (const origin of ["https://other.example", "http://shop.example", "null"]) {
    await expect(open(app, { origin })).rejects.toThrow("403");
  }
});

test("only /graphql takes a socket", async () => {
  await expect(open(app, { path: "/metrics" })).rejects.toThrow("400");
});

test("a request that offers an upgrade to HTTP/2 is answered as usual", async () => {
  const offer = { connection: "Upgrade, HTTP2-Settings", upgrade: "h2c", "http2-settings": "" };
  expect(await app.service.query("{ __typename }", {}, offer)).toEqual({ __typename: "Query" });
});
