import { createClient } from "graphql-ws";
import WebSocket from "ws";
import { measure, warmUp } from "../load/measure.js";
import { hotCoupon } from "../load/scenarios.js";
import { secondsOf, until } from "../load/timing.js";
import { COUPON, WATCH } from "../operations.js";
import { SERVICE_KEY } from "../../test/support/credentials.js";
import { withProduct } from "../servers/product.js";

// More at once would overflow the listen queue, and time the kernel's retries.
const JOINING_AT_ONCE = 200;

function subscribe(url, id) {
  const client = createClient({
    url: url.replace("http", "ws"),
    webSocketImpl: WebSocket,
    connectionParams: { authorization: `Bearer ${SERVICE_KEY}` },
    retryAttempts: 0,
  });
  const subscriber = { client };
  client.subscribe(
    { query: WATCH, variables: { id } },
    {
      next({ data, errors }) {
        subscriber.fault ??= errors;
        subscriber.stock = data?.couponUpdated.stock;
        subscriber.heardAt = performance.now();
      },
      error: (error) => (subscriber.fault ??= error.reason ?? error.message ?? error),
      complete: () => (subscriber.fault ??= "the server ended it"),
    },
  );
  return subscriber;
}

async function allSeeStock(server, subscribers, id) {
  const { stock } = await server.call(COUPON, { id });
  const isCurrent = (subscriber) => {
    if (subscriber.fault) throw new Error(`A subscriber: ${JSON.stringify(subscriber.fault)}`);
    return subscriber.stock === stock;
  };
  await until(() => subscribers.every(isCurrent), "every subscriber to see the stock");
}

async function watchRush(bench, server, count, name) {
  const load = await hotCoupon(server);
  const [id] = load.items();
  const subscribers = [];
  await warmUp(bench, server, load);
  await server.settle();
  try {
    const joining = await secondsOf(async () => {
      while (subscribers.length < count) {
        const length = Math.min(JOINING_AT_ONCE, count - subscribers.length);
        subscribers.push(...Array.from({ length }, () => subscribe(server.instances[0].url, id)));
        await allSeeStock(server, subscribers, id);
      }
    });
    const rush = await measure(bench, server, load);
    await allSeeStock(server, subscribers, id);
    const lag = Math.max(0, ...subscribers.map(({ heardAt }) => heardAt - rush.endedAt)) / 1000;
    return [
      { ...rush, table: "load", label: `One hot coupon, ${name}`, bounded: true },
      { table: "job", label: `${name}: connect and get the stock`, count, seconds: joining },
      { table: "job", label: `${name}: last update after a rush`, seconds: lag },
    ];
  } finally {
    await Promise.allSettled(subscribers.map(({ client }) => client.dispose()));
  }
}

function trial(count) {
  const name = `${count.toLocaleString("en")} subscribers`;
  const run = (bench) => withProduct(bench, {}, (server) => watchRush(bench, server, count, name));
  return { name, run };
}

export const SUBSCRIBERS = { trials: [trial(10), trial(2000)] };
