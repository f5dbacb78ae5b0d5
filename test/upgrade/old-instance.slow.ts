import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { newCoupon } from "../support/app.ts";
import { createClient } from "../support/client.ts";
import { ADMIN_KEY, CREDENTIALS } from "../support/credentials.js";
import { freshDatabase } from "../support/database.ts";
import { eventually } from "../support/eventually.ts";
import { buildFirstRelease, startFirstRelease } from "../support/first-release.js";
import { sql } from "../support/postgres.js";
import { requires } from "../support/requires.ts";
import { runCli, startServer } from "../support/server.js";

requires("postgres");

const ROUNDS_PER_PHASE = 300;
const servers = [];
beforeAll(buildFirstRelease, 600_000);
afterAll(() => Promise.all(servers.map((server) => server.kill())));

/** Claims, checks out, edits and reads the feed until stopped, and notes what it was told. */
function startLoad(server, couponId, name) {
  const admin = createClient(() => server.url, ADMIN_KEY);
  const load = { rounds: 0, claimed: [], spent: [], cancelled: [], events: [], failures: [] };
  let [running, users, cursor] = [true, 0, undefined];

  async function shop() {
    const n = users++;
    const userId = `${name}-${n}`;
    const { claim } = await admin.claimCoupon({ couponId, userId, idempotencyKey: userId });
    if (!claim) return;
    const { id } = claim;
    load.claimed.push(id);
    const order = { id: userId, subtotal: 1000, currency: "USD" };
    if (n % 3 === 0 && (await admin.cancelClaim({ id })).claim) load.cancelled.push(id);
    if (n % 3 !== 1) return;
    await admin.reserveClaim({ id, order });
    if ((await admin.redeemClaim({ id, order })).claim) load.spent.push(id);
  }
  async function operate() {
    await admin.updateCoupon({ id: couponId, match: "ANY", patch: { name: `${name} ${users}` } });
    const { nodes, pageInfo } = await admin.events({ first: 1000, after: cursor });
    load.events.push(...nodes);
    cursor = pageInfo.endCursor ?? cursor;
  }
  const loops = [operate, ...Array(8).fill(shop)].map(async (step) => {
    for (; running; load.rounds++) {
      await step().catch((error) => load.failures.push(error.code ?? error.message));
    }
  });
  return Object.assign(load, {
    async goOn() {
      const target = load.rounds + ROUNDS_PER_PHASE;
      await eventually(() => load.rounds >= target);
    },
    stop: () => ((running = false), Promise.all(loops)),
  });
}

test("0.1.0 under load, during and after the upgrade, works correctly or fails cleanly", async () => {
  const env = { ...CREDENTIALS, DATABASE_URL: await freshDatabase() };
  servers.push(await startFirstRelease(env));
  const oldAdmin = createClient(() => servers[0].url, ADMIN_KEY);
  const { id: couponId } = await newCoupon(oldAdmin, { quantity: 1_000_000 });
  const old = startLoad(servers[0], couponId, "old");
  await old.goOn();

  servers.push(...(await Promise.all([startServer(env), startServer(env)])));
  const current = startLoad(servers[1], couponId, "new");
  await Promise.all([old.goOn(), current.goOn()]);
  await Promise.all([old.stop(), current.stop()]);

  expect(old.failures.filter((code) => code !== "UNAVAILABLE")).toEqual([]);
  expect(current.failures).toEqual([]);
  const rows = await sql(env.DATABASE_URL, "SELECT id, state FROM claims");
  const states = new Map(rows.map(({ id, state }) => [id, state]));
  const admin = createClient(() => servers[2].url, ADMIN_KEY);
  const feed = [];
  for (let page; page?.pageInfo.hasNextPage !== false; feed.push(...page.nodes)) {
    page = await admin.events({ first: 1000, after: page?.pageInfo.endCursor });
  }
  for (const { claimed, spent, cancelled, events } of [old, current]) {
    expect(Math.min(spent.length, cancelled.length, events.length)).toBeGreaterThan(0);
    expect(claimed.filter((id) => !states.has(id))).toEqual([]);
    expect(spent.filter((id) => states.get(id) !== "REDEEMED")).toEqual([]);
    expect(cancelled.filter((id) => states.get(id) !== "RETURNED")).toEqual([]);
    expect(events).toEqual(feed.slice(0, events.length));
  }
  expect(await runCli(["verify"], env)).toMatchObject({ code: 0 });
});
