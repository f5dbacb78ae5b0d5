import { afterAll, expect } from "@jest/globals";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { Webhook } from "standardwebhooks";
import { readToEnd } from "../events/follow.ts";
import { useApp } from "../support/app.ts";
import { eventually } from "../support/eventually.ts";
import { freePort } from "../support/process.js";

export const SECRET = `whsec_${randomBytes(32).toString("base64")}`;

/**
 * An app whose webhooks go to a receiver that verifies each. A test sets `receiver.answer` to give
 * a status or `[status, headers]`, or a promise of either. `posts` is every request, and `events`
 * what it accepted.
 */
export function useWebhooks({ instances = 1, env = {} } = {}) {
  const server = createServer(async (request, response) => {
    const { url, headers } = request;
    const body = await buffer(request);
    const message = new Webhook(SECRET).verify(body, headers);
    const post = { url, headers, body, message, id: headers["webhook-id"], at: performance.now() };
    receiver.posts.push(Object.assign(post, { isOpen: () => !response.destroyed }));
    const [status, extraHeaders] = [await receiver.answer(post)].flat();
    if (status < 300) receiver.events.push(...message.events);
    response.writeHead(status, { location: "/elsewhere", ...extraHeaders }).end();
  });
  let port;
  const receiver = {
    posts: [],
    events: [],
    answer: (_post) => 204,
    start: () => once(server.listen(port, "127.0.0.1"), "listening"),
    stop: () => server.close().closeAllConnections(),
  };
  afterAll(receiver.stop);

  const app = useApp({
    instances,
    async env() {
      port = await freePort();
      await receiver.start();
      return {
        COUPOND_WEBHOOK_URL: `http://hook:pass-in-url@127.0.0.1:${port}/in?token=key-in-query`,
        COUPOND_WEBHOOK_SECRET: SECRET,
        ...env,
      };
    },
  });

  /** Waits until the receiver has accepted the API's whole feed: each event once, in order. */
  async function expectWholeFeed() {
    const { events: feed } = await readToEnd(app.service);
    await eventually(() => receiver.events.length >= feed.length);
    expect(receiver.events).toEqual(feed);
    return feed;
  }

  /** Makes `count` claims on a new coupon, in one request. */
  async function claimMany(count) {
    const { id: couponId } = await app.newCoupon({ quantity: count });
    const claims = Array.from({ length: count }, (_, n) => ({ couponId, userId: `u${n}` }));
    await app.service.claimCoupons({ claims });
  }

  return { app, receiver, expectWholeFeed, claimMany };
}
