// Counts the pages that a request touches, which unlike its time does not depend on the machine.
import { beforeAll, describe, expect, test } from "@jest/globals";
import { useApp } from "../support/app.ts";
import { eventually } from "../support/eventually.ts";
import { atOnce, outcome } from "../support/outcomes.ts";
import { requires } from "../support/requires.ts";
import { RESTOCKING, statementsDuring } from "../support/statements.ts";

requires("postgres");
// Two connections that never idle out, so the plans made at the start are the ones measured.
const app = useApp({
  env: { COUPOND_POOL_SIZE: "2", COUPOND_DATABASE_TIMEOUT_MS: "600000" },
});
const MANY = 20_000;
let serial = 0;

async function buffersFor(request, expected = "OK") {
  const { buffers } = await statementsDuring(app, async () => {
    expect(outcome(await request())).toBe(expected);
  });
  expect(buffers).toBeGreaterThan(0);
  return buffers;
}

/** Copies a row `count` times. `changes` is SQL for the arguments of jsonb_build_object, given `n`. */
const copy = (table, id, count, changes) =>
  app.sql(
    `INSERT INTO ${table} SELECT made.*
     FROM (SELECT to_jsonb(${table}) AS original FROM ${table} WHERE id = $1 OFFSET 0) one,
       generate_series(1, ${count}) n, md5($1 || n) digest,
       jsonb_populate_record(NULL::${table}, original || jsonb_build_object(
         'id', left($1, 4) || left(digest, 25), 'code', upper(digest), ${changes})) made`,
    [id],
  );

/** Takes a new coupon and claim through every common request, each by way of `run`. */
async function everyRequest(run, hotCoupon) {
  const code = `SALE-${serial++}`;
  const { id: ownCoupon } = await app.newCoupon({ code });
  const { admin, service } = app;
  const couponId = hotCoupon ?? ownCoupon;
  const request = { couponId, userId: code, idempotencyKey: "key" };
  const order = { id: code, subtotal: 1000, currency: "USD" };
  let claim;

  await run("claim", async () => ({ claim } = await service.claimCoupon(request)));
  await run("replay", () => service.claimCoupon(request), "REPLAYED");
  const { id } = claim;
  await run("reserve", () => service.reserveClaim({ id, order }));
  await run("release", () => service.releaseClaim({ id, orderId: code }));
  await run("redeem", () => service.redeemClaim({ id, order }));
  await run("reverse", () => service.reverseRedemption({ id, orderId: code }));
  await run("cancel", () => service.cancelClaim({ id }));
  await run("claim again", () => service.claimCoupon({ couponId, userId: code }));
  await run("exact claim", () =>
    service.claimCoupon({
      couponId: ownCoupon,
      userId: "regular",
      expectedVersion: hotCoupon ? 1 : 4,
    }),
  );
  const typed = (n) => ({ code, userId: `${code}-${n}`, order: { ...order, id: `${code}-${n}` } });
  await run("reserve a code", () => service.reserveCode(typed(1)));
  await run("redeem its hold", () => service.redeemCode(typed(1)));
  await run("redeem a code", () => service.redeemCode(typed(2)));
  await run("check a code", () => service.checkCode({ ...typed(3), userId: "regular" }));
  await run("an order's claims", () => service.claims({ orderId: code }));
  const edit = (id, patch) => ({ id, match: "ANY", patch });
  await run("edit", () => admin.updateCoupon(edit(ownCoupon, { code: `${code}-B` })));
  const { id: second } = await app.newCoupon();
  const updates = [ownCoupon, second].map((id) => edit(id, { name: code }));
  await run("bulk edit", async () => (await admin.updateCoupons({ updates }))[1]);

  const lookUp = (name, read) => run(name, async () => ((await read()) ? {} : { code: "NULL" }));
  await lookUp("coupon", () => service.coupon({ id: couponId }));
  await lookUp("coupon by code", () => service.couponByCode({ code: `${code}-B` }));
  await lookUp("claim by id", () => service.claim({ id }));
  await lookUp("claim by code", () => service.claimByCode({ code: claim.code }));
  await lookUp("wallet", () => app.user(code).claims({ first: 2 }));
}

/** A coupon with every counter. Its limits are near enough for the claims to be counted. */
function newCountedCoupon() {
  return app.newCoupon({
    code: `COUNTED-${serial++}`,
    quantity: 1e6,
    perUserLimit: null,
    handsOutCodes: true,
    periodLimits: [{ max: 1, per: "MONTH", scope: "USER" }],
    budgets: [{ amount: 1e9, currency: "USD" }],
  });
}

/** The same for the requests that read or move a pool, a period's count or a budget. */
async function everyCountedRequest(run, { id: couponId, code }) {
  const { admin, service } = app;
  const name = `${code}-${serial++}`;
  const codes = [0, 1, 2, 3].map((n) => `${name}-${n}`);
  const order = (n) => ({ id: `${name}-${n}`, subtotal: 1000, currency: "USD" });
  const claimFor = (userId) => service.claimCoupon({ couponId, userId });
  let claim;

  await admin.addCodes({ couponId, codes });
  // This one passes over the codes that were used since the last was handed out.
  await claimFor(`${name}-first`);
  await run("type a pool code", () => service.claimCode({ code: codes[3], userId: codes[3] }));
  await run("hand out a code", async () => ({ claim } = await claimFor(name)));
  await run("meet a user's period limit", () => claimFor(name), "PERIOD_LIMIT_REACHED");
  await run("hold from a budget", () => service.reserveClaim({ id: claim.id, order: order(0) }));
  await run("spend a hold", () => service.redeemClaim({ id: claim.id, order: order(0) }));
  // A user's period limit reads that user's claims of the period on every coupon, so this one has few.
  const typed = { code, userId: "returning", order: order(1) };
  await run("spend by code", async () => ({ claim } = await service.redeemCode(typed)));
  await run("refund to a budget", () =>
    service.reverseRedemption({ id: claim.id, orderId: order(1).id }),
  );

  // A recount reads the claims of its own coupon, so this one has few.
  const { id } = await app.newCoupon();
  await service.claimCoupon({ couponId: id, userId: "regular" });
  const patch = {
    periodLimits: [{ max: 1, per: "MONTH" }],
    budgets: [{ amount: 1, currency: "USD" }],
  };
  await run("recount", () => admin.updateCoupon({ id, match: "ANY", patch }));
  const late = { couponId: id, userId: name };
  await run("meet a period limit", () => service.claimCoupon(late), "PERIOD_LIMIT_REACHED");
}

/** What one round of the background search for lapsed holds and expired claims touches. */
async function buffersOfCollector() {
  await statementsDuring(app, () => {});
  const mean = `SELECT (sum(shared_blks_hit + shared_blks_read) / sum(calls))::int AS buffers
    FROM pg_stat_statements JOIN pg_database ON dbid = pg_database.oid
    WHERE datname = current_database() AND calls > 0 AND query ~ $1`;
  return eventually(async () => (await app.sql(mean, [RESTOCKING]))[0].buffers);
}

/** The lesser of two rounds, since a connection's first use of a function also reads the catalog. */
async function measure(requests, coupon?) {
  const buffers = {};
  const run = async (name, request, expected) => {
    buffers[name] = Math.min(await buffersFor(request, expected), buffers[name] ?? Infinity);
  };
  await requests(run, coupon);
  await requests(run, coupon);
  return buffers;
}

function expectGrowthUpTo(pages, empty, full) {
  const grown = Object.keys(full).filter((name) => full[name] > empty[name] + pages);
  expect(grown.map((name) => `${name}: ${empty[name]} to ${full[name]}`)).toEqual([]);
}

/** Gives the coupon many used codes, and many claims of this month, of which two in three are live holds. */
async function fillCounted({ id }) {
  await app.admin.generateCodes({ couponId: id, count: 10_000 });
  await app.sql(
    `WITH used AS (UPDATE pool_codes SET claim_id = key WHERE coupon_id = $1 AND claim_id IS NULL)
     UPDATE coupons SET pool = jsonb_set(pool, '{unused}', '0') WHERE id = $1`,
    [id],
  );
  const inWallet = "SELECT id FROM claims WHERE coupon_id = $1 AND state = 'AVAILABLE'";
  await copy(
    "claims",
    (await app.sql(inWallet, [id]))[0].id,
    MANY / 4,
    `'id', left($1, 20) || left(digest, 9), 'user_id', digest, 'pool_code', digest,
     'state', CASE WHEN n % 3 > 0 THEN 'RESERVED' ELSE 'AVAILABLE' END,
     'order_id', CASE WHEN n % 3 > 0 THEN digest END, 'belongs_to_order', n % 3 = 1,
     'reserved_until', CASE WHEN n % 3 > 0 THEN now() + interval '1 day' END`,
  );
}

test("plans made on empty tables touch few more pages once the tables are full", async () => {
  await app.sql(`
    ALTER TABLE coupons SET (autovacuum_enabled = off);
    ALTER TABLE claims SET (autovacuum_enabled = off);
    ALTER TABLE pool_codes SET (autovacuum_enabled = off);
    ANALYZE`);
  await atOnce(4, async () => {
    await app.service.claim({ id: `clm_${"0".repeat(25)}` });
    await app.service.claimByCode({ code: "0".repeat(12) });
    await app.service.coupon({ id: `cpn_${"0".repeat(25)}` });
    await app.service.couponByCode({ code: "NONE" });
  });
  await atOnce(4, () => everyRequest((_, request) => request()));
  await atOnce(4, async () => everyCountedRequest((_, send) => send(), await newCountedCoupon()));
  const counted = await newCountedCoupon();
  const emptyCounted = await measure(everyCountedRequest, counted);
  const emptyCollector = await buffersOfCollector();
  const empty = await measure(everyRequest);

  const { id: hot } = await app.newCoupon({ quantity: 1e6 });
  const { claim } = await app.service.claimCoupon({
    couponId: hot,
    userId: "regular",
    idempotencyKey: "key",
  });
  await copy("coupons", hot, MANY, "'code_key', upper(digest), 'idempotency_key', digest");
  // Half are on the hot coupon, and half are one user's. A third are given back, and a third held.
  await copy(
    "claims",
    claim.id,
    MANY,
    `'state', CASE n % 3 WHEN 0 THEN 'RETURNED' WHEN 1 THEN 'RESERVED' ELSE 'AVAILABLE' END,
     'order_id', CASE n % 3 WHEN 1 THEN digest END, 'belongs_to_order', n % 3 = 1,
     'reserved_until', CASE n % 3 WHEN 1 THEN now() + interval '1 day' END,
     CASE n % 2 WHEN 0 THEN 'user_id' ELSE 'coupon_id' END,
     CASE n % 2 WHEN 0 THEN digest ELSE 'cpn_' || left(md5('${hot}' || n), 25) END`,
  );

  // Each index has grown from one level to two or three. A scan of any would add over 100 pages.
  expectGrowthUpTo(50, empty, await measure(everyRequest, hot));
  await fillCounted(counted);
  // These use more indexes.
  expectGrowthUpTo(70, emptyCounted, await measure(everyCountedRequest, counted));
  // It walks the index of orders' live holds, and must read neither their rows nor any other.
  const holds = await app.count("claims WHERE state = 'RESERVED' AND belongs_to_order");
  expect(await buffersOfCollector()).toBeLessThan(emptyCollector + 20 + holds / 80);
});

describe(`a user with ${MANY} claims touches no more pages than a user with one`, () => {
  const coupons = {};
  const claim = (userId) => app.service.claimCoupon({ couponId: coupons[userId], userId });
  const setLimit = (userId, perUserLimit) =>
    app.admin.updateCoupon({ id: coupons[userId], match: "ANY", patch: { perUserLimit } });

  beforeAll(async () => {
    for (const userId of ["light", "heavy"]) {
      coupons[userId] = (await app.newCoupon({ quantity: 1e6, perUserLimit: 1e6 })).id;
    }
    await claim("light");
    await copy("claims", (await claim("heavy")).claim.id, MANY - 1, "'slot', n + 1");
  });

  /** The least of three, since now and then an insert splits a page. */
  async function expectNoMore(expected) {
    const least = { light: Infinity, heavy: Infinity };
    for (const userId of Array(3).fill(["light", "heavy"]).flat()) {
      least[userId] = Math.min(least[userId], await buffersFor(() => claim(userId), expected));
    }
    expect(least.heavy).toBeLessThanOrEqual(least.light + 5);
  }

  test("at the limit", async () => {
    await setLimit("light", 1);
    await setLimit("heavy", MANY);
    await expectNoMore("USER_LIMIT_REACHED");
  });

  test("far from the limit, with claims that were made under no limit", async () => {
    for (const userId of ["light", "heavy"]) await setLimit(userId, null);
    await copy("claims", (await claim("heavy")).claim.id, MANY, "'slot', NULL");
    for (const userId of ["light", "heavy"]) await setLimit(userId, 1e6);
    await expectNoMore("OK");
  });

  test("far from the limit", async () => {
    for (const userId of ["light", "heavy"]) await setLimit(userId, 1e6);
    await expectNoMore("OK");
  });
});

test(`a user who has given back ${MANY} claims costs no more than one who has given back one`, async () => {
  const buffers = {};
  for (const [userId, copies] of Object.entries({ light: 0, heavy: MANY })) {
    const code = `CHURN-${userId}`;
    const { id: couponId } = await app.newCoupon({ code, perUserLimit: 2 });
    const claim = async () => (await app.service.claimCoupon({ couponId, userId })).claim;
    const [{ id }, kept] = [await claim(), await claim()];
    await app.service.cancelClaim({ id });
    await copy("claims", id, copies, "'slot', 1");
    await app.service.redeemClaim({
      id: kept.id,
      order: { id: code, subtotal: 1, currency: "USD" },
    });
    buffers[userId] = await buffersFor(() => app.service.checkCode({ code, userId }));
  }
  expect(buffers.heavy).toBeLessThanOrEqual(buffers.light + 10);
});
