import { afterEach, expect, test } from "@jest/globals";
import { eventually } from "../support/eventually.ts";
import { scrape } from "../support/scrape.ts";
import { useWebhooks } from "./receiver.ts";

const { app, receiver, expectWholeFeed, claimMany } = useWebhooks({
  env: { COUPOND_WEBHOOK_TIMEOUT_MS: "3000" },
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
  const failedBefore = failures().length;
  const { id } = await app.newCoupon();
  await eventually(() => receiver.posts.length > 0);
  expect((await app.user("ann").claimCoupon({ couponId: id })).claim.userId).toBe("ann");
  // The POST that hung before the claim was sent is hanging still.
  expect(receiver.posts.map(({ isOpen }) => isOpen())).toEqual([true]);

  receiver.answer = () => 204;
  await expectWholeFeed();
  expect(failures()[failedBefore].err.message).toBe("No answer came in 3000 ms.");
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
