// Counts the pages that a request touches, which unlike its time does not depend on the machine.
import { beforeAll, describe, expect, test } from "@jest/globals";
import { useApp } from "../support/app.ts";
import { atOnce, outcome } from "../support/outcomes.ts";
import { requires } from "../support/requires.ts";
import { statementsDuring } from "../support/statements.ts";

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

async function measureEveryRequest(hotCoupon?) {
  const buffers = {};
  await everyRequest(async (name, request, expected) => {
    buffers[name] = await buffersFor(request, expected);
  }, hotCoupon);
  return buffers;
}

test("plans made on empty tables touch few more pages once the tables are full", async () => {
  await app.sql(`
    ALTER TABLE coupons SET (autovacuum_enabled = off);
    ALTER TABLE claims SET (autovacuum_enabled = off);
    ANALYZE`);
  await atOnce(4, async () => {
    await app.service.claim({ id: `clm_${"0".repeat(25)}` });
    await app.service.claimByCode({ code: "0".repeat(12) });
    await app.service.coupon({ id: `cpn_${"0".repeat(25)}` });
    await app.service.couponByCode({ code: "NONE" });
  });
  await atOnce(4, () => everyRequest((_, request) => request()));
  const empty = await measureEveryRequest();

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
  const full = await measureEveryRequest(hot);

  // Each index has grown from one level to two or three. A scan of any would add over 100 pages.
  const grown = Object.keys(full).filter((name) => full[name] > empty[name] + 50);
  expect(grown.map((name) => `${name}: ${empty[name]} to ${full[name]}`)).toEqual([]);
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
