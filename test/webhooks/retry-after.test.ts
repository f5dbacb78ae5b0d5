import { afterEach, expect, test } from "@jest/globals";
import { eventually } from "../support/eventually.ts";
import { useWebhooks } from "./receiver.ts";

const { app, receiver, expectWholeFeed } = useWebhooks();

afterEach(async () => {
  await app.sql("UPDATE webhook_cursor SET leased_until = NULL WHERE failures > 0");
  await expectWholeFeed();
  await eventually(() => app.count("webhook_cursor WHERE batch_size IS NULL"));
});

/** Has the receiver refuse one message. */
async function refuseOnce(status, retryAfter) {
  const answers = [[status, { "retry-after": retryAfter }]];
  receiver.posts.length = 0;
  receiver.answer = () => answers.shift() ?? 204;
  await app.newCoupon();
}

/** The seconds until any instance may send again, once the refusal is stored. */
async function storedPause() {
  const { seconds } = await eventually(async () => {
    const rows =
      await app.sql(`SELECT date_part('epoch', leased_until - clock_timestamp()) AS seconds
                                FROM webhook_cursor WHERE failures > 0`);
    return rows[0];
  });
  return seconds;
}

test("a retry waits for as long as a 429 asks", async () => {
  await refuseOnce(429, "1");
  await expectWholeFeed();
  const [refused, retry] = receiver.posts;
  expect(retry.at - refused.at).toBeGreaterThanOrEqual(999);
});

test.each([
  ["seconds", 429, () => "60", 60],
  ["a date", 503, () => new Date(Date.now() + 300_000).toUTCString(), 300],
  ["more than 15 minutes", 429, () => "9".repeat(400), 900],
])("Retry-After as %s sets the pause of every instance", async (_, status, header, seconds) => {
  await refuseOnce(status, header());
  const pause = await storedPause();
  expect(pause).toBeGreaterThan(seconds - 30);
  expect(pause).toBeLessThanOrEqual(seconds + 0.001);
});

test.each([
  ["is nonsense", 429, "soon"],
  ["is in the past", 503, new Date(0).toUTCString()],
  ["comes with another status", 500, "60"],
])("a Retry-After that %s leaves the usual back-off", async (_, status, header) => {
  const failures = () => app.servers[0].logs.filter(({ msg }) => msg === "webhook failed");
  const before = failures().length;
  await refuseOnce(status, header);
  const { retryInMs } = await eventually(() => failures()[before]);
  expect(retryInMs).toBeGreaterThanOrEqual(250);
  expect(retryInMs).toBeLessThanOrEqual(500);
});
