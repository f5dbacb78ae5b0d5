import { expect, test } from "@jest/globals";
import { once } from "node:events";
import { LIMITS } from "../../src/domain/limits.ts";
import { eventually } from "../support/eventually.ts";
import { whileLocked } from "../support/row-lock.ts";
import { CLAIM } from "../faults/rush.ts";
import { PATIENT, useApp } from "../support/app.ts";
import { send } from "../support/client.ts";
import { SERVICE_KEY } from "../support/credentials.js";
import { firstLine, head, useRawSockets } from "../http/raw-http.ts";
import { untilReady } from "../support/readiness.ts";
import { requires } from "../support/requires.ts";
import { scrape } from "../support/scrape.ts";

requires("postgres");
const IN_FLIGHT = 8;
const QUEUE = 6;
const app = useApp({
  env: {
    COUPOND_MAX_IN_FLIGHT: `${IN_FLIGHT}`,
    ...PATIENT,
    NODE_OPTIONS: "--max-old-space-size=128",
  },
});

const OVERLOADED = {
  status: 503,
  headers: { "retry-after": "1" },
  errors: [{ extensions: { code: "OVERLOADED", retryable: true } }],
};

let users = 0;
const claim = (couponId) => app.service.post(CLAIM, { couponId, userId: `user-${users++}` });
const isFull = async () => (await app.service.post("{ __typename }")).status === 503;
const queued = async () => (await scrape(app)).coupond_queue_depth;

const openSocket = useRawSockets();
const begin = (text, server = app) => openSocket(server, text);

test("a stuck coupon's queue is bounded, and leaves room for other coupons", async () => {
  const [{ id }, free] = [await app.newCoupon(), await app.newCoupon()];
  const pause = () => app.admin.post(`mutation { pauseCoupon(id: "${id}") { __typename } }`);
  const waiting = await whileLocked(app, id, async () => {
    const waiting = [pause()];
    // Past its first, brief wait it waits in a batch of its own, and all who follow must queue.
    await eventually(() =>
      app.count(`pg_stat_activity WHERE wait_event_type = 'Lock' AND datname = current_database()
        AND query_start < now() - interval '600 ms'`),
    );
    waiting.push(...Array.from({ length: QUEUE }, pause));
    await eventually(async () => (await queued()) === QUEUE);
    expect(await pause()).toMatchObject(OVERLOADED);
    expect((await claim(free.id)).data.claimCoupon.claim).toBeDefined();
    return waiting;
  });
  expect(await Promise.all(waiting)).toMatchObject(waiting.map(() => ({ status: 200 })));
});

test("the request after the last that fits is shed, while the probes still answer", async () => {
  const coupons = [await app.newCoupon(), await app.newCoupon()];
  const resume = (n) =>
    app.admin.post(`mutation { resumeCoupon(id: "${coupons[n % 2].id}") { __typename } }`);
  const waiting = await whileLocked(app, coupons[0].id, () =>
    whileLocked(app, coupons[1].id, async () => {
      const sent = Array.from({ length: IN_FLIGHT + 1 }, (_, n) => resume(n));
      const shed = await Promise.race(sent.map((answer, n) => answer.then(() => n)));
      expect(await sent[shed]).toMatchObject(OVERLOADED);
      const waiting = sent.toSpliced(shed, 1);
      expect(await app.service.post("{ __typename }")).toMatchObject(OVERLOADED);
      await untilReady(app);
      return waiting;
    }),
  );
  expect(await Promise.all(waiting)).toMatchObject(waiting.map(() => ({ status: 200 })));
  expect(await isFull()).toBe(false);
});

test("at over ten times its capacity it sheds, and writes only what it admits", async () => {
  const { id } = await app.newCoupon({ quantity: 1_000_000 });
  const shop = async () => {
    const responses = [];
    while (responses.length < 40) responses.push(await claim(id));
    return responses;
  };
  const responses = (await Promise.all(Array.from({ length: 15 * IN_FLIGHT }, shop))).flat();
  const shed = responses.filter(({ data }) => !data?.claimCoupon.claim);

  expect(shed.length).toBeGreaterThan(0);
  expect(shed.length).toBeLessThan(responses.length);
  expect(shed).toMatchObject(shed.map(() => OVERLOADED));
  expect(await app.claimRows(id)).toBe(responses.length - shed.length);
  expect(await isFull()).toBe(false);
});

test("with more waiting than its heap could hold, it sheds and keeps to its heap", async () => {
  const { id: couponId } = await app.newCoupon({ quantity: 1000 });
  // About 3 MB once parsed, and kept while the claim waits: 100 of them are over twice the heap.
  const ballast = { list: Array(50_000).fill({}) };
  const statuses = [];
  const claims = await whileLocked(app, couponId, async () => {
    const claims = Array.from({ length: 100 }, (_, n) =>
      app.service.post(CLAIM, { couponId, userId: `heavy-${n}`, ballast }).then(
        ({ status }) => statuses.push(status),
        ({ code }) => statuses.push(code),
      ),
    );
    await eventually(() => statuses.length >= claims.length - IN_FLIGHT);
    return claims;
  });
  await Promise.all(claims);
  expect(new Set(statuses)).toEqual(new Set([200, 503]));
});

test("a body with no stated length is refused as it passes the limit", async () => {
  const size = LIMITS.userBodyBytes + 1;
  const socket = await begin(
    `${head(["Transfer-Encoding: chunked"])}${size.toString(16)}\r\n${" ".repeat(size)}\r\n`,
  );
  expect(await firstLine(socket)).toContain(" 413 ");
  socket.destroy();
});

test("headers over 16 KiB are refused", async () => {
  const status = async (size) =>
    (await send(`${app.url}/healthz`, { headers: { pad: "x".repeat(size) } })).status;
  expect([await status(16_000), await status(16_400)]).toEqual([200, 431]);
});

test("slow clients take no capacity, may finish late, and are dropped in the end", async () => {
  const server = await app.start({ COUPOND_CLIENT_TIMEOUT_MS: "4000" });
  const body = '{"query":"{__typename}"}';
  const start = head([`Content-Length: ${body.length}`]);
  const [late, ...stalled] = await Promise.all(
    Array.from({ length: 4 * IN_FLIGHT }, (_, n) =>
      begin(n % 2 ? start.slice(0, 30) : start, server),
    ),
  );
  const verdicts = Promise.all(stalled.map(firstLine));
  expect((await app.on(server).service.post("{ __typename }")).status).toBe(200);
  late.write(body);
  expect(await firstLine(late)).toContain(" 200 ");
  late.destroy();
  expect(new Set(await verdicts)).toEqual(new Set(["HTTP/1.1 408 Request Timeout"]));
});

test("large answers that nobody reads count against the capacity until their clients go or time out", async () => {
  const { id } = await app.newCoupon({ quantity: 1000, metadata: "x".repeat(8_000) });
  await app.service.claimCoupons({
    claims: Array.from({ length: 1000 }, (_, n) => ({ couponId: id, userId: `reader-${n}` })),
  });
  const body = JSON.stringify({
    query: `{ claims(couponId: "${id}", first: 1000) { nodes { coupon { metadata } } } }`,
  });
  const request =
    head([`Authorization: Bearer ${SERVICE_KEY}`, `Content-Length: ${body.length}`]) + body;
  const readers = [];
  while (!(await isFull())) {
    expect(readers.length).toBeLessThan(IN_FLIGHT);
    readers.push(await begin(request));
    await once(readers.at(-1), "readable");
  }
  for (const reader of readers) reader.destroy();
  await eventually(async () => !(await isFull()));

  const server = await app.start({ COUPOND_CLIENT_TIMEOUT_MS: "2000" });
  const reader = await begin(request, server);
  await once(reader, "readable");
  expect(String(reader.read(15))).toBe("HTTP/1.1 200 OK");
  // A client that does not read learns of the drop only as it writes.
  await eventually(() => reader.destroyed || void reader.write("\r\n"));
});
