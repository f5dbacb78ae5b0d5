// The promise that data stored by one release opens in every later one. See fixtures/make.js.
import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { createClient } from "../support/client.ts";
import { ADMIN_KEY } from "../support/credentials.js";
import { freshDatabase } from "../support/database.ts";
import { eventually } from "../support/eventually.ts";
import { requires } from "../support/requires.ts";
import { runCli, startServer } from "../support/server.js";
import { useTempFolders } from "../support/temp-folder.ts";
import { loadFirstRelease, unpackFirstRelease } from "./released-data.ts";

const tempFolder = useTempFolders();

const RESTORE = {
  async postgres(folder) {
    const DATABASE_URL = await freshDatabase();
    const expected = await loadFirstRelease(DATABASE_URL, folder);
    return { expected, env: { DATABASE_URL, COUPOND_ADMIN_KEYS: ADMIN_KEY }, key: ADMIN_KEY };
  },
  // If this no longer starts, PGlite has a new PostgreSQL major, and folders must be carried over.
  embedded: (folder) => ({
    expected: unpackFirstRelease("embedded", folder),
    env: { COUPOND_DATA_DIR: join(folder, "data") },
    key: readFileSync(join(folder, "data/admin-key"), "utf8").trim(),
  }),
};

describe.each(Object.keys(RESTORE))("what 0.1.0 stored (%s)", (storage) => {
  if (storage === "postgres") requires("postgres");
  const posts = [];
  const receiver = createServer(async (request, response) => {
    posts.push({ id: request.headers["webhook-id"], events: (await json(request)).events });
    response.writeHead(204).end();
  });
  let expected, env, server, admin;

  beforeAll(async () => {
    const restored = await RESTORE[storage](tempFolder());
    ({ expected, env } = restored);
    await once(receiver.listen(0, "127.0.0.1"), "listening");
    server = await startServer({
      ...env,
      COUPOND_WEBHOOK_URL: `http://127.0.0.1:${receiver.address().port}`,
      COUPOND_WEBHOOK_SECRET: `whsec_${Buffer.alloc(32).toString("base64")}`,
    });
    admin = createClient(() => server.url, restored.key);
  });
  afterAll(async () => {
    await server?.kill();
    receiver.close();
  });

  test("every list, look-up, cursor, replay and refusal gets the answer that 0.1.0 gave", async () => {
    expect(expected.answers.length).toBeGreaterThan(50);
    for (const { query, answer } of expected.answers) {
      const [today] = Object.values(await admin.query(query));
      expect({ query, answer: today }).toEqual({ query, answer });
    }
  });

  test("webhooks resume with the message that was refused, and skip no event", async () => {
    const { accepted, refused } = expected.webhook;
    const due = (await admin.events({ first: 1000 })).nodes.slice(accepted).map(({ id }) => id);
    const delivered = () => posts.flatMap(({ events }) => events.map(({ id }) => id));
    await eventually(() => delivered().length >= due.length);
    expect(posts[0]).toMatchObject(refused);
    expect(delivered()).toEqual(due);
  });

  test("an order with several claims keeps them, is found by its id, and takes no more", async () => {
    const ofOrder = async (orderId) => (await admin.claims({ orderId })).nodes;
    const shared = await ofOrder("shared");
    expect(shared.map(({ redemption }) => redemption.amountOff)).toEqual([333, 600, 600]);
    expect(await ofOrder("restored")).toMatchObject([{ userId: "restored", status: "AVAILABLE" }]);
    expect(await ofOrder("voided")).toMatchObject([{ userId: "voided", status: "CANCELLED" }]);

    const order = { id: "shared", subtotal: 1000, currency: "USD" };
    const { id } = (await admin.claims({ userId: "released" })).nodes[0];
    expect(await admin.redeemClaim({ id, order })).toMatchObject({ code: "ORDER_HAS_COUPON" });
    expect(await admin.redeemCode({ code: "six", userId: "bob", order })).toMatchObject({
      replayed: true,
    });
    expect(await ofOrder("shared")).toEqual(shared);
  });

  test("an order that was refunded cannot start again by code", async () => {
    const order = { id: "voided", subtotal: 1000, currency: "USD" };
    expect(await admin.redeemCode({ code: "spring-10", userId: "voided", order })).toMatchObject({
      code: "ORDER_REVERSED",
    });
  });

  test("old claims go on through checkout, new ones join them, and verify is clean", async () => {
    const claimOf = async (userId) => (await admin.claims({ userId })).nodes[0];
    const redeem = ({ id }, orderId) =>
      admin.redeemClaim({ id, order: { id: orderId, subtotal: 1000, currency: "USD" } });
    const [held, lapsed, shared] = await Promise.all(["held", "lapsed", "bob"].map(claimOf));
    const results = [
      await redeem(held, "held"),
      await redeem(lapsed, "another"),
      await admin.reverseRedemption({ id: shared.id, orderId: "shared" }),
      await admin.claimCoupon({ couponId: held.coupon.id, userId: "cancelled" }),
    ];

    expect(results.map(({ claim }) => [claim?.status, claim?.redemption?.amountOff])).toEqual([
      ["REDEEMED", 333],
      ["REDEEMED", 333],
      ["AVAILABLE", undefined],
      ["AVAILABLE", undefined],
    ]);
    expect(await runCli(["verify"], env)).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/^Checked 9 coupons, 19 claims, 5 redemptions .*no mismatches/),
    });
  });
});

test("a folder that another PostgreSQL major made is refused, with both versions named", async () => {
  const { COUPOND_DATA_DIR: dataDir } = RESTORE.embedded(tempFolder()).env;
  writeFileSync(join(dataDir, "database/PG_VERSION"), "17\n");
  const { code, stderr } = await runCli(["serve"], { COUPOND_DATA_DIR: dataDir, PORT: "0" });
  expect(code).toBe(1);
  expect(stderr).toMatch(
    /^coupond: .*made by PostgreSQL 17, and this coupond embeds PostgreSQL \d+/,
  );
});
