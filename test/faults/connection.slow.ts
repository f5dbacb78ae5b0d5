import { afterAll, expect, test } from "@jest/globals";
import { eventually } from "../support/eventually.ts";
import { useApp } from "../support/app.ts";
import { send } from "../support/client.ts";
import { freshDatabase } from "../support/database.ts";
import { readiness, untilReady } from "../support/readiness.ts";
import { requires } from "../support/requires.ts";
import { CLAIM_WRITE, COMMIT, startProxy } from "./proxy.ts";
import { CLAIM, rushThrough } from "./rush.ts";

requires("postgres");
let proxy;
const app = useApp({
  async env() {
    proxy = await startProxy(await freshDatabase());
    return { DATABASE_URL: proxy.url, COUPOND_DATABASE_TIMEOUT_MS: "1500" };
  },
});
afterAll(() => proxy.close());

test.each([
  ["after", 1],
  ["before", 0],
])("a cut just %s a COMMIT says UNAVAILABLE, and the retry makes one claim", async (when, rows) => {
  const { id: couponId } = await app.newCoupon({ quantity: 1 });
  const claim = () => app.service.post(CLAIM, { couponId, userId: "ann", key: "once" });
  const stored = () => app.claimRows(couponId);

  void proxy.cut(COMMIT, when, CLAIM_WRITE);
  expect(await claim()).toMatchObject({
    status: 503,
    headers: { "retry-after": "1" },
    errors: [{ extensions: { code: "UNAVAILABLE", retryable: true } }],
  });
  expect(await stored()).toBe(rows);

  expect((await claim()).data.claimCoupon).toMatchObject({ replayed: rows === 1 });
  expect(await stored()).toBe(1);
});

test("a redemption whose COMMIT goes unanswered says UNAVAILABLE, then replays", async () => {
  const { claim } = await app.user("ann").claimCoupon({ couponId: (await app.newCoupon()).id });
  const order = { id: "order-1", subtotal: 1000, currency: "USD" };
  const redeem = () => app.service.redeemClaim({ id: claim.id, order });

  void proxy.cut(COMMIT, "after", CLAIM_WRITE);
  await expect(redeem()).rejects.toMatchObject({ code: "UNAVAILABLE" });
  expect(await redeem()).toMatchObject({ replayed: true, claim: { version: 2 } });
});

test("a pooler's own error after a COMMIT says UNAVAILABLE, and the batch is not run again", async () => {
  const { id: couponId } = await app.newCoupon({ quantity: 100, perUserLimit: null });
  // With no key and no limit, nothing would stop a second run from making more claims.
  const claims = Array(8).fill({ couponId, userId: "ann" });

  void proxy.cut(COMMIT, "after", CLAIM_WRITE, "XX000");
  const answers = await Promise.all(claims.map((claim) => app.service.post(CLAIM, claim)));
  const codes = answers.map(({ errors }) => errors?.[0].extensions.code ?? "OK");
  expect(await app.claimRows(couponId)).toBe(8);
  expect(new Set(codes).add("OK")).toEqual(new Set(["UNAVAILABLE", "OK"]));

  void proxy.cut(COMMIT, "after", CLAIM_WRITE, "XX000");
  await expect(app.service.claimCoupons({ claims })).rejects.toMatchObject({ code: "UNAVAILABLE" });
  expect(await app.claimRows(couponId)).toBe(16);
});

test("cuts at each step of a transaction, in mid-rush, lose no claim and double none", async () => {
  const setbacks = await rushThrough(app, async () => {
    await proxy.cut(COMMIT, "after", CLAIM_WRITE);
    await proxy.cut(CLAIM_WRITE, "before");
    await proxy.cut("BEGIN", "after");
    await proxy.cut(COMMIT, "before", CLAIM_WRITE);
  });
  expect(setbacks).toEqual(new Set(["UNAVAILABLE"]));
});

test("a cut while a new connection is being set up does not end the process", async () => {
  // Only a new connection sends this text, and a background task may open one at once.
  let cut = false;
  void proxy.cut("lock_timeout", "after").then(() => (cut = true));
  await app.sql(`SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE datname = current_database() AND pid <> pg_backend_pid()`);
  await eventually(
    async () =>
      (await Promise.all([readiness(app), app.admin.post("{ coupons { __typename } }")])) && cut,
  );
  await untilReady(app);
  expect(await app.newCoupon()).toMatchObject({ version: 1 });
});

test("a database that goes silent gives UNAVAILABLE and not ready, until it is back", async () => {
  const setbacks = await rushThrough(app, async (setbacks) => {
    proxy.silence();
    await eventually(async () => (await readiness(app)) === 503);
    expect((await send(`${app.url}/healthz`)).status).toBe(200);
    await eventually(() => setbacks.size > 0);
    proxy.mend();
  });
  expect(setbacks).toEqual(new Set(["UNAVAILABLE"]));
  await untilReady(app);
});
