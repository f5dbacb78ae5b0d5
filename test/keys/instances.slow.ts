import { afterAll, describe, expect, test } from "@jest/globals";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { request } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { startProxy } from "../faults/proxy.ts";
import { useSockets } from "../subscriptions/sockets.ts";
import { useApp } from "../support/app.ts";
import { eventually } from "../support/eventually.ts";
import { atOnce } from "../support/outcomes.ts";
import { useWebhooks } from "../webhooks/receiver.ts";

const PROMISED_MS = 5000;
const sockets = useSockets();
const statusOf = async (caller) => (await caller.post("{ viewer { role } }")).status;

describe("on two instances", () => {
  const app = useApp({ instances: 2 });
  const create = () => app.on(0).admin.createKey({ name: "Till", role: "SERVICE" });
  const revoke = ({ id }) => app.on(0).admin.revokeKey({ id });

  /** How often the keys were read during the work, and how many seconds it took. */
  async function readsDuring(work) {
    await app.sql("CREATE EXTENSION IF NOT EXISTS pg_stat_statements");
    const reads = async () =>
      (
        await app.sql(`SELECT coalesce(sum(calls), 0)::int AS calls FROM pg_stat_statements
          WHERE query ~ 'digest FROM api_' AND dbid = (SELECT oid FROM pg_database WHERE datname = current_database())`)
      )[0].calls;
    const start = performance.now();
    const before = await reads();
    await work();
    return { reads: (await reads()) - before, seconds: (performance.now() - start) / 1000 };
  }

  test("a new key works on the other at its first request, which then reads no more for it", async () => {
    const caller = app.on(1).bearer((await create()).secret);
    expect(await statusOf(caller)).toBe(200);
    const { reads, seconds } = await readsDuring(async () => {
      for (let n = 0; n < 200; n++) expect(await statusOf(caller)).toBe(200);
    });
    expect(reads).toBeLessThanOrEqual(2 * (seconds + 1));
  });

  test("wrong keys share their reads", async () => {
    const wrong = () => app.on(1).bearer(`coupond_${randomBytes(32).toString("hex")}`);
    const { reads, seconds } = await readsDuring(async () => {
      expect(new Set(await atOnce(500, () => statusOf(wrong())))).toEqual(new Set([401]));
    });
    expect(reads).toBeGreaterThan(0);
    expect(reads).toBeLessThanOrEqual(12 * seconds + 2);
  });

  test("a revoked key loses its socket on the other, and a request whose body was yet to come", async () => {
    const { key, secret } = await create();
    const socket = await sockets.connect(app.servers[1], { token: secret });
    const headers = { authorization: `Bearer ${secret}`, "content-type": "application/json" };
    const slow = request(`${app.servers[1].url}/graphql`, { method: "POST", headers });
    slow.write('{"query":');
    await socket.watch((await app.newCoupon()).id).sees({ version: 1 });

    await revoke(key);
    expect((await socket.closed).code).toBe(4403);
    expect(await statusOf(app.on(1).bearer(secret))).toBe(401);
    const [response] = await once(slow.end('"{ viewer { role } }"}'), "response");
    expect(response.resume().statusCode).toBe(401);
  });

  describe("one of which has lost the database", () => {
    let proxy;
    afterAll(() => proxy?.close());

    test("stored keys stop there within the five seconds, and those not revoked come back", async () => {
      proxy = await startProxy(app.env.DATABASE_URL);
      const server = await app.start({
        DATABASE_URL: proxy.url,
        COUPOND_DATABASE_TIMEOUT_MS: "1000",
      });
      const [revoked, kept] = [await create(), await create()];
      const callers = [revoked, kept].map(({ secret }) => app.on(server).bearer(secret));
      const socket = await sockets.connect(server, callers[0]);

      proxy.silence();
      await revoke(revoked.key);
      await sleep(PROMISED_MS);
      expect(await Promise.all([...callers, app.on(server).admin].map(statusOf))).toEqual([
        503, 503, 200,
      ]);
      expect((await socket.closed).code).toBe(1013);

      proxy.mend();
      await eventually(async () => (await statusOf(callers[1])) === 200);
      expect(await statusOf(callers[0])).toBe(401);
    });
  });
});

describe("webhooks", () => {
  const { app, receiver } = useWebhooks();

  test("name the stored key behind an event", async () => {
    const name = 'Zoë "the editor"';
    const { key, secret } = await app.admin.createKey({ name, role: "EDITOR" });
    await app.bearer(secret).pauseCoupon({ id: (await app.newCoupon()).id });
    await eventually(() => receiver.events.length === 2);
    expect(receiver.events[0]).not.toHaveProperty("actorName");
    expect(receiver.events[1]).toMatchObject({ actor: `editor:${key.id}`, actorName: name });
  });
});
