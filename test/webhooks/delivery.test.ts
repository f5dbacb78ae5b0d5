import { afterEach, expect, test } from "@jest/globals";
import { eventually } from "../support/eventually.ts";
import { scrape } from "../support/scrape.ts";
import { SECRET, useWebhooks } from "./receiver.ts";

const { app, receiver, expectWholeFeed, claimMany } = useWebhooks({
  env: { COUPOND_WEBHOOK_TIMEOUT_MS: "3000", COUPOND_LOG_LEVEL: "debug" },
});
afterEach(() => {
  receiver.answer = () => 204;
  receiver.posts.length = 0;
});
const failures = () => app.servers[0].logs.filter(({ msg }) => msg === "webhook failed");
const metrics = (holds) =>
  eventually(async () => {
    const now = await scrape(app);
    return holds(now) && now;
  });

test("a POST is signed, and holds events as the API spells them", async () => {
  const { id } = await app.newCoupon({ name: "Café ☕" });
  await app.user("ann").claimCoupon({ couponId: id });

  const feed = await expectWholeFeed();
  expect(feed.map(({ type }) => type)).toEqual(["coupon.created", "claim.created"]);
  expect(receiver.posts.at(-1)).toMatchObject({
    url: "/in?token=key-in-query",
    headers: {
      "content-type": "application/json",
      authorization: `Basic ${btoa("hook:pass-in-url")}`,
    },
    message: { type: "events", timestamp: feed[1].occurredAt },
  });
});

test("a POST holds at most 500 events and 256 KiB", async () => {
  await claimMany(1000);
  const coupons = await Promise.all(Array.from({ length: 40 }, () => app.newCoupon()));
  const patch = { metadata: "é".repeat(4000) };
  await app.admin.updateCoupons({
    updates: coupons.map(({ id }) => ({ id, match: "ANY", patch })),
  });

  await expectWholeFeed();
  expect(Math.max(...receiver.posts.map(({ message }) => message.events.length))).toBe(500);
  const largest = Math.max(...receiver.posts.map(({ body }) => body.length));
  expect(largest).toBeGreaterThan(230 * 1024);
  expect(largest).toBeLessThanOrEqual(256 * 1024);
});

test("a retry has the same id and bytes, comes ever later, and follows no redirect", async () => {
  const statuses = [500, 307, 410];
  receiver.answer = () => statuses.shift() ?? 200;
  await app.newCoupon();
  await eventually(() => receiver.posts.length > 0);
  await claimMany(5);

  await expectWholeFeed();
  const [first, ...retries] = receiver.posts.slice(0, 4);
  retries.forEach((retry, n) => {
    expect(retry).toMatchObject({ id: first.id, url: first.url, body: first.body });
    expect(retry.at - receiver.posts[n].at).toBeGreaterThanOrEqual(250 * 2 ** n);
  });
  expect(receiver.posts[4].id).not.toBe(first.id);
  expect((await scrape(app))['coupond_webhook_attempts_total{outcome="failed"}']).toBe(3);
});

test("a receiver that hangs holds up no claim, and is timed out", async () => {
  receiver.answer = () => new Promise(() => {});
  const { id } = await app.newCoupon();
  await eventually(() => receiver.posts.length > 0);
  expect((await app.user("ann").claimCoupon({ couponId: id })).claim.userId).toBe("ann");

  receiver.answer = () => 204;
  await expectWholeFeed();
  expect(failures().at(-1).err.message).toBe("No answer came in 3000 ms.");
});

test("a receiver that is down and comes back gets every event, and the lag shows", async () => {
  receiver.stop();
  await claimMany(700);
  await metrics((now) => now.coupond_webhook_lag_events === 701);
  await metrics((now) => now.coupond_webhook_lag_seconds > 1);
  await eventually(() => failures().at(-1).err.message.includes("ECONNREFUSED"));

  await receiver.start();
  await expectWholeFeed();
  const caughtUp = await metrics((now) => now.coupond_webhook_lag_events === 0);
  expect(caughtUp.coupond_webhook_lag_seconds).toBe(0);
});

test("the log names failures without the secret, or the URL's password or query", async () => {
  const statuses = [401];
  receiver.answer = () => statuses.shift() ?? 204;
  await app.newCoupon();
  await expectWholeFeed();

  const log = app.servers[0].lines.join("\n");
  expect(log).toContain("The receiver answered with status 401.");
  for (const secret of [SECRET.slice(6), "pass-in-url", "key-in-query"]) {
    expect(log).not.toContain(secret);
  }
});
