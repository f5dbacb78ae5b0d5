import { afterAll, describe, expect, test } from "@jest/globals";
import { createHmac, generateKeyPairSync, sign } from "node:crypto";
import { once } from "node:events";
import { createServer, request } from "node:http";
import { useApp } from "../support/app.ts";
import { send } from "../support/client.ts";
import { JWT_SECRET } from "../support/credentials.js";
import { eventually } from "../support/eventually.ts";

const ISSUER = "https://id.example/";
const SCOPE = { COUPOND_JWT_ISSUER: ISSUER, COUPOND_JWT_AUDIENCE: "coupons" };
const now = () => Math.floor(Date.now() / 1000);

const rsa = generateKeyPairSync("rsa", { modulusLength: 2048 });
const [ec, strangersEc] = [1, 2].map(() => generateKeyPairSync("ec", { namedCurve: "P-256" }));

/** Each of these makes a token from changes to a sound set of claims. */
const signer =
  (header, signature) =>
  (changes = {}) => {
    const claims = { sub: "ann", iss: ISSUER, aud: "coupons", exp: now() + 3600, ...changes };
    const parts = [header, claims].map((part) =>
      Buffer.from(JSON.stringify(part)).toString("base64url"),
    );
    const signed = parts.join(".");
    return `${signed}.${signature(Buffer.from(signed)).toString("base64url")}`;
  };
const withSecret = (secret, bits = 256) =>
  signer({ alg: `HS${bits}`, kid: "rsa" }, (data) =>
    createHmac(`sha${bits}`, secret).update(data).digest(),
  );
const withEc = ({ privateKey: key }, kid = "ec") =>
  signer({ alg: "ES256", kid }, (data) => sign("sha256", data, { key, dsaEncoding: "ieee-p1363" }));
const withRsa = signer({ alg: "RS256", kid: "rsa" }, (data) =>
  sign("sha256", data, rsa.privateKey),
);
const unsigned = signer({ alg: "none" }, () => Buffer.alloc(0));

function checksTokens(app, sound, { accepted, refused }) {
  test.each([
    ["a sound token", sound()],
    ["a token for several audiences", sound({ aud: ["shop", "coupons"] })],
    ["a token with client_id and no aud", sound({ aud: undefined, client_id: "coupons" })],
    ...accepted,
  ])("%s makes its sub the user", async (_, token) => {
    const { id } = await app.newCoupon();
    expect((await app.bearer(token).claimCoupon({ couponId: id })).claim.userId).toBe("ann");
  });

  test("a token may come from a clock that is 20 s ahead, but not be a second past its end", async () => {
    const statusOf = async (claims) =>
      (await app.bearer(sound(claims)).post("{ coupons { __typename } }")).status;
    expect(await statusOf({ nbf: now() + 20 })).toBe(200);
    expect(await statusOf({ exp: now() - 1 })).toBe(401);
  });

  test("a numeric sub is the user with those digits", async () => {
    const { id } = await app.newCoupon();
    const { claim } = await app.bearer(sound({ sub: 42 })).claimCoupon({ couponId: id });
    expect(claim.userId).toBe("42");
  });

  test.each([
    ["has expired", sound({ exp: now() - 60 })],
    ["is for another client", sound({ aud: undefined, client_id: "other" })],
    ["names the client but is for another audience", sound({ aud: "other", client_id: "coupons" })],
    ["has a numeric sub too large to be exact", sound({ sub: 2 ** 53 })],
    ["has a fraction for its sub", sound({ sub: 1.5 })],
    ["has no exp", sound({ exp: undefined })],
    ["has a null exp", sound({ exp: null })],
    ["has text for its exp", sound({ exp: "never" })],
    ["is not valid yet", sound({ nbf: now() + 3000 })],
    ["is for another audience", sound({ aud: "coupons-staging" })],
    ["has no audience", sound({ aud: undefined })],
    ["has a null audience", sound({ aud: null })],
    ["has an empty list of audiences", sound({ aud: [] })],
    ["is from another issuer", sound({ iss: `${ISSUER}other` })],
    ["has no issuer", sound({ iss: undefined })],
    ["has a null issuer", sound({ iss: null })],
    ["has no sub", sound({ sub: undefined })],
    ["has a sub that is no user id", sound({ sub: "a\nb" })],
    ["is unsigned", unsigned()],
    ["has lost its signature", sound().replace(/[^.]+$/, "")],
    [
      "has another token's signature",
      sound({ sub: "bob" }).replace(/[^.]+$/, sound().split(".")[2]),
    ],
    ["is malformed", "eyJ.not.json"],
    ...refused,
  ])("a token that %s is refused", async (_, token) => {
    const { status, errors, text } = await app.bearer(token).post("{ coupons { nodes { id } } }");
    expect([status, errors?.[0].extensions.code]).toEqual([401, "UNAUTHENTICATED"]);
    expect(text).not.toContain(token);
  });
}

describe("with a shared secret", () => {
  const app = useApp({ env: SCOPE });

  checksTokens(app, withSecret(JWT_SECRET), {
    accepted: [["an HS512 token", withSecret(JWT_SECRET, 512)()]],
    refused: [
      ["is signed with another secret", withSecret("x".repeat(48))()],
      ["is signed with RS256", withRsa()],
    ],
  });

  test("`coupond token` makes one that is accepted", async () => {
    const token = (await app.cli(["token", "bob"])).stdout.trim();
    const { id } = await app.newCoupon();
    expect((await app.bearer(token).claimCoupon({ couponId: id })).claim.userId).toBe("bob");
  });
});

describe("with a key set", () => {
  const keys = Object.entries({ rsa, ec }).map(([kid, { publicKey }]) => {
    return { kid, ...publicKey.export({ format: "jwk" }) };
  });
  const state = { fetches: 0, status: 200, onFetch: undefined };
  const provider = createServer(async (_, response) => {
    state.fetches += 1;
    await state.onFetch?.();
    response.writeHead(state.status, { connection: "close" }).end(JSON.stringify({ keys }));
  });
  afterAll(() => void provider.close());

  const app = useApp({
    async env() {
      await once(provider.listen(0, "127.0.0.1"), "listening");
      const COUPOND_JWKS_URL = `http://127.0.0.1:${provider.address().port}/keys`;
      return { ...SCOPE, COUPOND_JWKS_URL, COUPOND_JWT_SECRET: undefined };
    },
  });

  checksTokens(app, withRsa, {
    accepted: [["an ES256 token", withEc(ec)()]],
    refused: [
      ["is signed with a stranger's key", withEc(strangersEc)()],
      ["names an unknown key", withEc(strangersEc, "unknown")()],
      [
        "uses the public key as an HMAC secret",
        withSecret(rsa.publicKey.export({ type: "spki", format: "pem" }))(),
      ],
    ],
  });

  test("tokens that name unknown keys do not each cause a fetch", async () => {
    const before = state.fetches;
    for (let n = 0; n < 10; n++) await app.bearer(withEc(ec, `k${n}`)()).post("{ __typename }");
    expect(state.fetches - before).toBeLessThanOrEqual(1);
  });

  test("a client that leaves while the keys are fetched does not keep the server from stopping", async () => {
    await app.servers[0].stop();
    const server = await app.start();
    const headers = { authorization: `Bearer ${withRsa()}`, "content-type": "application/json" };
    const leaver = request(`${server.url}/graphql`, { method: "POST", headers });
    state.onFetch = async () => {
      state.onFetch = undefined;
      leaver.destroy();
      await send(`${server.url}/healthz`);
    };
    await once(leaver.end("{}"), "error");
    await app.on(server).bearer(withRsa()).coupons({});
    expect(await server.stop()).toMatchObject({ code: 0 });
    expect(server.logs.at(-1).msg).toBe("stopped");
  });

  test("a provider that is down is a retryable fault, and keys work meanwhile", async () => {
    await app.servers[0].stop();
    state.status = 500;
    app.servers = [await app.start()];
    const user = app.bearer(withRsa());
    await expect(user.coupons({})).rejects.toMatchObject({
      code: "UNAVAILABLE",
      response: { status: 503 },
    });
    await app.newCoupon();
    state.status = 200;
    await eventually(async () => (await user.post("{ __typename }")).status === 200);
    expect((await user.coupons({ first: 1 })).nodes).toHaveLength(1);
  });
});
