import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { order } from "../checkout/shop.ts";
import { readToEnd } from "../events/follow.ts";
import { newCoupon } from "../support/app.ts";
import { createClient } from "../support/client.ts";
import { ADMIN_KEY, CREDENTIALS } from "../support/credentials.js";
import { freshDatabase } from "../support/database.ts";
import { eventually } from "../support/eventually.ts";
import { buildFirstRelease, startFirstRelease } from "../support/first-release.js";
import { operations } from "../support/operations.ts";
import { sql } from "../support/postgres.js";
import { requires } from "../support/requires.ts";
import { runCli, startServer } from "../support/server.js";

requires("postgres");

const ROUNDS_PER_PHASE = 300;
const servers = [];
beforeAll(buildFirstRelease, 600_000);
afterAll(() => Promise.all(servers.map((server) => server.kill())));

/** Today's documents ask for these, and 0.1.0 lacks them. */
const NEWER_FIELDS =
  /\b(redemptionsPaused|restockExpired|countsAsIssued|available|timeZone|handsOutCodes|poolCode|retryAt)\b|\b(periodLimits|budgets|pool) \{.*?\}/g;
const NEWER_FILTERS = /,\$?(claimId|userId|types|newestFirst): [^,)]+/g;

function firstReleaseAdmin(server) {
  const { query } = createClient(() => server.url, ADMIN_KEY);
  const methods = Object.entries(operations).map(([name, document]) => {
    const known = name === "events" ? document.replace(NEWER_FILTERS, "") : document;
    const older = known.replace(NEWER_FIELDS, "");
    return [name, async (variables) => (await query(older, variables))[name]];
  });
  return Object.fromEntries(methods);
}

/** Claims, checks out, edits and reads the feed until stopped, and notes what it was told. */
function startLoad(admin, couponId, name) {
  const load = { rounds: 0, claimed: [], spent: [], cancelled: [], events: [], failures: [] };
  let [running, users, cursor] = [true, 0, undefined];

  async function shop() {
    const n = users++;
    const userId = `${name}-${n}`;
    const { claim } = await admin.claimCoupon({ couponId, userId, idempotencyKey: userId });
    if (!claim) return;
    const { id } = claim;
    load.claimed.push(id);
    if (n % 3 === 0 && (await admin.cancelClaim({ id })).claim) load.cancelled.push(id);
    if (n % 3 !== 1) return;
    await admin.reserveClaim({ id, order: order(userId) });
    if ((await admin.redeemClaim({ id, order: order(userId) })).claim) load.spent.push(id);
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
  const oldAdmin = firstReleaseAdmin(servers[0]);
  const { id: couponId } = await newCoupon(oldAdmin, { quantity: 1_000_000 });
  const old = startLoad(oldAdmin, couponId, "old");
  await old.goOn();

  servers.push(...(await Promise.all([startServer(env), startServer(env)])));
  const current = startLoad(
    createClient(() => servers[1].url, ADMIN_KEY),
    couponId,
    "new",
  );
  await Promise.all([old.goOn(), current.goOn()]);
  await Promise.all([old.stop(), current.stop()]);

  // Its checkout would ignore the rule of one claim for each order, so only its claims go on.
  const { id } = (await oldAdmin.claimCoupon({ couponId, userId: "late" })).claim;
  for (const step of ["reserveClaim", "redeemClaim", "cancelClaim"]) {
    const answer = oldAdmin[step]({ id, order: order("late") });
    await expect(answer).rejects.toMatchObject({ code: "UNAVAILABLE" });
  }

  expect(old.failures.filter((code) => code !== "UNAVAILABLE")).toEqual([]);
  expect(current.failures).toEqual([]);
  const rows = await sql(env.DATABASE_URL, "SELECT id, state FROM claims");
  const states = new Map(rows.map(({ id, state }) => [id, state]));
  const admin = createClient(() => servers[2].url, ADMIN_KEY);
  const { events: feed } = await readToEnd(admin);
  for (const { claimed, spent, cancelled, events } of [old, current]) {
    expect(Math.min(spent.length, cancelled.length, events.length)).toBeGreaterThan(0);
    expect(claimed.filter((id) => !states.has(id))).toEqual([]);
    expect(spent.filter((id) => states.get(id) !== "REDEEMED")).toEqual([]);
    expect(cancelled.filter((id) => states.get(id) !== "RETURNED")).toEqual([]);
    expect(events).toEqual(feed.slice(0, events.length));
  }
  expect(await admin.redeemClaim({ id, order: order("late") })).toMatchObject({
    claim: { version: 2 },
  });
  expect(await runCli(["verify"], env)).toMatchObject({ code: 0 });
});

test("an order's several holds from 0.1.0 can each finish, and it takes no further claim", async () => {
  const env = { ...CREDENTIALS, DATABASE_URL: await freshDatabase() };
  const first = await startFirstRelease(env);
  servers.push(first);
  const oldAdmin = firstReleaseAdmin(first);
  const { id: couponId } = await newCoupon(oldAdmin, { perUserLimit: null });
  const claim = async () => (await oldAdmin.claimCoupon({ couponId, userId: "ann" })).claim.id;
  const ids = await Promise.all(Array.from({ length: 5 }, claim));
  const [paid, alsoPaid, released, refunded, further] = ids;
  const cart = order("shared");
  for (const id of [paid, alsoPaid, released]) await oldAdmin.reserveClaim({ id, order: cart });
  await oldAdmin.redeemClaim({ id: refunded, order: cart });
  await oldAdmin.reverseRedemption({ id: refunded, orderId: cart.id });
  await first.stop();

  const server = await startServer(env);
  servers.push(server);
  const admin = createClient(() => server.url, ADMIN_KEY);
  const ofOrder = async () =>
    (await admin.claims({ orderId: cart.id })).nodes.map(({ id }) => id).sort();
  expect(await ofOrder()).toEqual([paid, alsoPaid, released, refunded].sort());
  expect(await runCli(["verify"], env)).toMatchObject({ code: 0 });

  const answers = [
    await admin.reserveClaim({ id: paid, order: cart, ttlSeconds: 60 }),
    await admin.redeemClaim({ id: paid, order: cart }),
    await admin.redeemClaim({ id: alsoPaid, order: cart }),
    await admin.adjustRedemption({ id: alsoPaid, order: order(cart.id, 500) }),
    await admin.releaseClaim({ id: released, orderId: cart.id }),
    await admin.reserveClaim({ id: released, order: cart }),
    await admin.redeemClaim({ id: further, order: cart }),
  ];
  expect(answers.map(({ claim, code }) => code ?? claim.status)).toEqual([
    ...["RESERVED", "REDEEMED", "REDEEMED", "REDEEMED", "AVAILABLE"],
    ...["ORDER_HAS_COUPON", "ORDER_HAS_COUPON"],
  ]);
  expect(await runCli(["verify"], env)).toMatchObject({ code: 0 });
});

test("0.1.0 neither issues nor edits a coupon whose settings it does not know", async () => {
  const env = { ...CREDENTIALS, DATABASE_URL: await freshDatabase() };
  const first = await startFirstRelease(env);
  servers.push(first);
  const server = await startServer(env);
  servers.push(server);
  const [oldAdmin, admin] = [firstReleaseAdmin(first), createClient(() => server.url, ADMIN_KEY)];
  const inEuros = { currency: "EUR", amountOff: 4 };
  const coupons = await Promise.all(
    [
      { periodLimits: [{ max: 1, per: "DAY" }] },
      { periodLimits: [{ max: 1, per: "DAY", scope: "USER" }] },
      { budgets: [{ amount: 100, currency: "USD" }] },
      { handsOutCodes: true },
      { discount: { amountOff: 5, currency: "USD", otherCurrencies: [inEuros] } },
      { discount: { percentOff: 100, appliesTo: "SHIPPING" } },
      { discount: { percentOff: 10, itemTags: ["shoes"] } },
      { discount: { percentOff: 10, excludedTags: ["sale"] } },
    ].map((input) => newCoupon(admin, input)),
  );

  for (const { id } of coupons) {
    const claim = { couponId: id, userId: "ann" };
    for (const call of [
      () => oldAdmin.claimCoupon(claim),
      () => oldAdmin.claimCoupon({ ...claim, expectedVersion: 1 }),
      () => oldAdmin.updateCoupon({ id, match: "ANY", patch: { discount: { percentOff: 1 } } }),
    ]) {
      await expect(call()).rejects.toMatchObject({ code: "UNAVAILABLE" });
    }
  }
  const written = "SELECT id FROM claims UNION ALL SELECT id FROM coupons WHERE version > 1";
  expect(await sql(env.DATABASE_URL, written)).toEqual([]);
  expect((await admin.events({ first: 100 })).nodes).toHaveLength(coupons.length);

  const { id: couponId } = await newCoupon(admin);
  expect(await oldAdmin.claimCoupon({ couponId, userId: "ann" })).toHaveProperty("claim.id");
});
