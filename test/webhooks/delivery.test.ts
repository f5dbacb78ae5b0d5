import { afterEach, expect, test } from "@jest/globals";
import { SECRET, useWebhooks } from "./receiver.ts";

const { app, receiver, expectWholeFeed, claimMany } = useWebhooks({
  env: { COUPOND_LOG_LEVEL: "debug" },
});
afterEach(() => {
  receiver.answer = () => 204;
  receiver.posts.length = 0;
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
