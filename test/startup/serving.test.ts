import { expect, test } from "@jest/globals";
import { newCoupon, PATIENT, useApp } from "../support/app.ts";
import { CREDENTIALS, userToken } from "../support/credentials.js";
import { eventually } from "../support/eventually.ts";
import { outcome } from "../support/outcomes.ts";
import { freePort } from "../support/process.js";
import { useRawSockets } from "../http/raw-http.ts";
import { requires } from "../support/requires.ts";
import { waitingForLocks, whileLocked } from "../support/row-lock.ts";

requires("postgres");
const app = useApp();
const begin = useRawSockets();

test("the defaults are loopback and the batch strategy, and a blank setting is unset", async () => {
  const { logs, url } = await app.start({ HOST: "", COUPOND_STRATEGY: " " });
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
  expect(logs.at(-1)).toMatchObject({ strategy: "batch", storage: "postgresql" });
});

test("with no secret and no key set, no token is accepted", async () => {
  const { bearer } = app.on(await app.start({ COUPOND_JWT_SECRET: undefined }));
  for (const token of [userToken("ann"), userToken("ann", {}, "")]) {
    await expect(bearer(token).coupons({})).rejects.toMatchObject({ code: "UNAUTHENTICATED" });
  }
});

test("a port that is in use is refused in plain words", async () => {
  const { port } = new URL(app.url);
  const { code, stderr } = await app.cli(["serve"], { PORT: port });
  expect(code).toBe(1);
  expect(stderr).toMatch(new RegExp(`^coupond: .*${port}.*\n$`));
});

test("SIGTERM finishes the claim that is in flight", async () => {
  const server = await app.start(PATIENT);
  const { id } = await app.newCoupon();
  const [claimed] = await whileLocked(app, id, async () => {
    const pending = app.on(server).user("ann").claimCoupon({ couponId: id });
    await eventually(() => waitingForLocks(app));
    void server.stop();
    await eventually(() => server.logs.some(({ msg }) => msg === "stopping"));
    return [pending];
  });
  expect(outcome(await claimed)).toBe("OK");
  expect(await server.exited).toEqual({ code: 0, signal: null });
});

test("SIGTERM does not wait for connections that have sent no whole request", async () => {
  const server = await app.start();
  await begin(server);
  await begin(server, "GET /healthz HTTP/1.1\r\nHo");
  await app.on(server).admin.post("{ __typename }");
  expect(await server.stop()).toEqual({ code: 0, signal: null });
  // Past this, it has waited out the 20 s that requests in flight are given.
  const timeOf = (text) => server.logs.find(({ msg }) => msg === text).time;
  expect(timeOf("stopped") - timeOf("stopping")).toBeLessThan(9_000);
});

test("the log is JSON lines, and holds no key, token, password or code", async () => {
  const REDIS_URL = `redis://:redis-password@127.0.0.1:${await freePort()}`;
  const server = await app.start({ COUPOND_LOG_LEVEL: "debug", REDIS_URL });
  const { admin, service, user, bearer } = app.on(server);
  const { id, code } = await app.newCoupon({ code: "SECRET-PROMO" });
  const [ann, expired] = [user("ann"), user("ann", { exp: 1 })];
  const { claim } = await ann.claimCoupon({ couponId: id });
  await admin.pauseCoupon({ id, expectedVersion: 1 });
  for (const caller of [expired, bearer("a-mistyped-key")]) await caller.post("{ __typename }");

  // PostgreSQL quotes the whole row when it fails a check.
  await app.sql("ALTER TABLE coupons ADD CHECK (stock <> 8)");
  await expect(service.claimCoupon({ couponId: id, userId: "bob" })).rejects.toThrow("500");
  await server.stop();

  expect(server.logs).toHaveLength(server.lines.length);
  expect(server.logs.map(({ msg }) => msg)).toEqual(
    expect.arrayContaining(["redis unreachable", "conflict", "request failed", "stopped"]),
  );
  const secrets = [
    ...Object.values(CREDENTIALS),
    ...[ann.token, expired.token, "a-mistyped-key", "redis-password", code, claim.code],
    new URL(app.env.DATABASE_URL).password,
  ];
  expect(secrets.filter((secret) => server.lines.join().includes(secret))).toEqual([]);
});

test("the tables can live in a schema other than public", async () => {
  await app.sql("CREATE SCHEMA shop");
  const DATABASE_URL = `${app.env.DATABASE_URL}?options=-csearch_path=shop`;
  const { admin } = app.on(await app.start({ DATABASE_URL }));
  const { id: couponId } = await newCoupon(admin);
  expect(outcome(await admin.claimCoupon({ couponId, userId: "ann" }))).toBe("OK");
  expect(await app.count("shop.claims")).toBe(1);
  expect(await app.cli(["verify"], { DATABASE_URL })).toMatchObject({ code: 0 });
});
