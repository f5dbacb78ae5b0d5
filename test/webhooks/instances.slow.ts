import { describe, expect, test } from "@jest/globals";
import { eventually } from "../support/eventually.ts";
import { whileOutboxIsHeld } from "../support/row-lock.ts";
import { scrape } from "../support/scrape.ts";
import { useWebhooks } from "./receiver.ts";

describe("two instances", () => {
  const { app, receiver, expectWholeFeed } = useWebhooks({ instances: 2 });

  test("a rush through both reaches the receiver once and in order", async () => {
    const { id } = await app.newCoupon({ quantity: 1500 });
    await Promise.all(
      Array.from({ length: 1600 }, (_, n) => app.user(`u${n}`).claimCoupon({ couponId: id })),
    );

    expect(await app.count("claims")).toBe(1500);
    expect(await expectWholeFeed()).toHaveLength(1501);
    expect(new Set(receiver.posts.map(({ id }) => id)).size).toBe(receiver.posts.length);
  });

  test("the lag counts events that have no place in the feed yet", async () => {
    await whileOutboxIsHeld(app, async () => {
      await app.newCoupon();
      await eventually(async () => {
        const now = await scrape(app);
        return now.coupond_webhook_lag_events === 1 && now.coupond_webhook_lag_seconds > 0;
      });
      expect(await app.count("pending_events")).toBe(1);
    });
    await expectWholeFeed();
  });
});

describe("restarts", () => {
  const { app, receiver, expectWholeFeed, claimMany } = useWebhooks({
    env: { COUPOND_WEBHOOK_TIMEOUT_MS: "3000" },
  });

  test("a killed sender's lease lapses, and its successor sends the same message", async () => {
    receiver.answer = () => new Promise(() => {});
    await app.newCoupon();
    await eventually(() => receiver.posts.length > 0);
    await claimMany(20);
    await app.servers[0].kill();
    const sentBefore = receiver.posts.length;

    receiver.answer = () => 204;
    app.servers[0] = await app.start();
    await expectWholeFeed();
    const [{ id, body }] = receiver.posts;
    expect(receiver.posts[sentBefore]).toMatchObject({ id, body });
  });

  test("SIGTERM lets a POST finish, so that it is not sent again", async () => {
    const [server] = app.servers;
    const sentBefore = receiver.posts.length;
    const isStopping = () => server.logs.some(({ msg }) => msg === "stopping");
    receiver.answer = () => eventually(isStopping).then(() => 204);
    await app.newCoupon();
    await eventually(() => receiver.posts.length > sentBefore);
    expect(await server.stop()).toEqual({ code: 0, signal: null });

    app.servers[0] = await app.start();
    await app.newCoupon();
    await expectWholeFeed();
  });

  test("events from while webhooks were off are sent once they are on", async () => {
    await app.servers[0].stop();
    app.servers[0] = await app.start({ COUPOND_WEBHOOK_URL: "", COUPOND_WEBHOOK_SECRET: "" });
    const acceptedBefore = receiver.events.length;
    await claimMany(3);
    await app.servers[0].stop();
    expect(receiver.events).toHaveLength(acceptedBefore);

    app.servers[0] = await app.start();
    expect(await expectWholeFeed()).toHaveLength(acceptedBefore + 4);
  });
});

describe("the embedded database", () => {
  const { expectWholeFeed, claimMany } = useWebhooks({ env: { DATABASE_URL: "" } });

  test("its events are delivered too", async () => {
    await claimMany(600);
    expect(await expectWholeFeed()).toHaveLength(601);
  });
});
