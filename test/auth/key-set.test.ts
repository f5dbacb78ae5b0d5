import { afterAll, afterEach, beforeEach, expect, jest, test } from "@jest/globals";
import { exportJWK, generateKeyPair, SignJWT } from "jose";
import { once } from "node:events";
import { createServer } from "node:http";
import { createKeySet } from "../../src/auth/key-set.ts";
import { jwksVerifier } from "../../src/auth/tokens.ts";
import { createLog } from "../../src/telemetry/log.ts";

const MINUTE = 60_000;
const [old, next] = await Promise.all(
  ["old", "next"].map(async (kid) => {
    const { publicKey, privateKey } = await generateKeyPair("ES256");
    const token = await new SignJWT({ sub: "ann", iss: "id", aud: "coupons" })
      .setProtectedHeader({ alg: "ES256", kid })
      .setExpirationTime("2 days")
      .sign(privateKey);
    return { token, jwk: { kid, ...(await exportJWK(publicKey)) } };
  }),
);

let provider, verify, now;
const server = createServer((_, response) => {
  provider.fetches += 1;
  if (provider.hangs) return;
  response.writeHead(provider.status).end(JSON.stringify({ keys: provider.keys }));
});
await once(server.listen(0, "127.0.0.1"), "listening");
afterAll(() => server.close().closeAllConnections());

const verdict = ({ token }) =>
  verify(token).then(
    ({ userId }) => userId,
    ({ code }) => code,
  );

beforeEach(() => {
  provider = { status: 200, keys: [old.jwk], fetches: 0 };
  now = Date.now();
  jest.spyOn(Date, "now").mockImplementation(() => now);
  const keySet = createKeySet(`http://127.0.0.1:${server.address().port}`, createLog("silent"));
  verify = jwksVerifier(keySet, { issuer: "id", audience: "coupons" });
});
afterEach(() => void jest.restoreAllMocks());

test("through an outage the old keys serve for six hours, and no longer", async () => {
  expect(await verdict(old)).toBe("ann");
  provider.status = 500;
  now += 11 * MINUTE;
  expect([await verdict(old), await verdict(next)]).toEqual(["ann", "UNAVAILABLE"]);
  now += 348 * MINUTE;
  expect(await verdict(old)).toBe("ann");
  now += 2 * MINUTE;
  expect(await verdict(old)).toBe("UNAVAILABLE");
  provider.status = 200;
  now += 1_000;
  expect(await verdict(old)).toBe("ann");
});

test("while the provider is up, a key that it withdrew stops working after ten minutes", async () => {
  await verdict(old);
  provider.keys = [next.jwk];
  now += 10 * MINUTE;
  expect([await verdict(old), await verdict(next)]).toEqual(["UNAUTHENTICATED", "ann"]);
});

test("a new key is fetched for the first token that names it", async () => {
  await verdict(old);
  provider.keys = [old.jwk, next.jwk];
  now += MINUTE;
  expect(await verdict(next)).toBe("ann");
});

test("a provider that is down is not asked again for each token", async () => {
  provider.status = 500;
  for (let n = 0; n < 10; n++) expect(await verdict(old)).toBe("UNAVAILABLE");
  expect(provider.fetches).toBe(1);
});

test("tokens do not wait for a provider that has just failed", async () => {
  await verdict(old);
  provider.status = 500;
  now += 11 * MINUTE;
  await verdict(old);
  provider.hangs = true;
  now += 31_000;
  const asked = once(server, "request");
  const answer = await verdict(old);
  const [request] = await asked;
  expect([answer, request.socket.destroyed]).toEqual(["ann", false]);
});
