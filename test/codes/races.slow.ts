import { describe, expect, test } from "@jest/globals";
import { setTimeout as sleep } from "node:timers/promises";
import { order } from "../checkout/shop.ts";
import { useApp } from "../support/app.ts";
import { eventually } from "../support/eventually.ts";
import { atOnce, outcome, tally } from "../support/outcomes.ts";
import { pausedWrites, whilePaused } from "../support/pause.ts";
import { waitingForLocks, whileHolding } from "../support/row-lock.ts";
import { cart, eventsOf, newPromo, settled, stored, walletClaim } from "./cart.ts";

const untilNoHolds = (app, coupon) => eventually(async () => !(await stored(app, coupon)).RESERVED);

/** Each unit that came back has one event, and moved the coupon's version once. */
async function expectEachReturnOnce(app, coupon) {
  const { stock, RETURNED = 0, REDEEMED = 0 } = await stored(app, coupon);
  const events = await eventsOf(app, coupon);
  const returns = events.filter(({ type }) => type === "claim.cancelled");
  expect(stock + REDEEMED).toBe(coupon.quantity);
  expect(returns).toHaveLength(RETURNED);
  expect(new Set(returns.map(({ claimId }) => claimId)).size).toBe(RETURNED);
  expect((await app.service.coupon({ id: coupon.id })).version).toBe(1 + 2 * RETURNED + REDEEMED);
}

describe.each(["batch", "row-lock"])("on two instances, under %s", (strategy) => {
  // The callers take the two instances in turn.
  const app = useApp({ instances: 2, env: { COUPOND_STRATEGY: strategy } });
  const { service } = app;

  test("100 uses go to exactly 100 paid orders, out of thousands", async () => {
    const coupon = await newPromo(app, { quantity: 100 });
    const paid = new Set();
    const ends = { released: 0, abandoned: 0 };
    let started = 0;
    await atOnce(32, async () => {
      while (started < 2000 || paid.size < 100) {
        const fate = started++ % 10;
        const { reserve, release, redeem, orderId } = cart(service, coupon);
        const isPaying = fate < 2;
        const held = await settled(() => reserve(5000, { ttlSeconds: fate === 0 ? 600 : 1 }));
        expect(["OK", "SOLD_OUT"]).toContain(outcome(held));
        if (!held.claim) await sleep(10);
        else if (isPaying) {
          // This one pays at about the time that its hold lapses.
          if (fate === 1) await sleep(950);
          const payment = await settled(redeem);
          expect(fate === 0 ? ["OK"] : ["OK", "SOLD_OUT"]).toContain(outcome(payment));
          if (payment.claim) paid.add(orderId);
        } else if (fate < 8) {
          expect((await settled(() => release(held.claim))).code).toBeUndefined();
          ends.released += 1;
        } else ends.abandoned += 1;
      }
    });

    expect(Math.min(ends.released, ends.abandoned)).toBeGreaterThan(50);
    expect(await stored(app, coupon)).toEqual({
      stock: 0,
      REDEEMED: 100,
      RETURNED: expect.any(Number),
    });
    const spent = "SELECT order_id FROM claims WHERE coupon_id = $1 AND state = 'REDEEMED'";
    expect(new Set((await app.sql(spent, [coupon.id])).map((row) => row.order_id))).toEqual(paid);
    await expectEachReturnOnce(app, coupon);
  }, 120_000);

  test("ten coupons that race for one order have one winner", async () => {
    const coupons = await atOnce(10, () => newPromo(app, { quantity: 100 }));
    for (let round = 0; round < 10; round++) {
      const [userId, orderId] = [`user-${round}`, `order-${round}`];
      await atOnce(4, (n) => walletClaim(app, coupons[n], userId));
      const results = await atOnce(10, (n) =>
        settled(cart(service, coupons[n], userId, orderId)[n % 3 ? "redeem" : "reserve"]),
      );
      expect(tally(results)).toEqual({ OK: 1, ORDER_HAS_COUPON: 9 });
      expect(await app.count("claims WHERE order_id = $1", [orderId])).toBe(1);
      const isFromWallet = results.findIndex(({ claim }) => claim) < 4;
      expect(await app.count("claims WHERE user_id = $1", [userId])).toBe(isFromWallet ? 4 : 5);
    }
  });

  test("one payment, sent ten times at once, takes one unit", async () => {
    const coupon = await newPromo(app, { perUserLimit: null });
    for (let round = 0; round < 5; round++) {
      const { redeem } = cart(service, coupon);
      expect(tally(await atOnce(10, () => settled(redeem)))).toEqual({ OK: 1, REPLAYED: 9 });
    }
    expect(await stored(app, coupon)).toEqual({ stock: 5, REDEEMED: 5 });
  });

  test("a lapse that races its own late payment frees no unit twice", async () => {
    const coupon = await newPromo(app, { quantity: 60 });
    const carts = Array.from({ length: 60 }, () => cart(service, coupon));
    const holds = await atOnce(60, (n) => settled(carts[n].reserve));
    const ids = holds.map(({ claim }) => claim.id);
    // Half of the payments are decided on a live hold, and are still to be written when it lapses.
    const lock = "SELECT FROM claims WHERE id = ANY($1) FOR NO KEY UPDATE";
    await app.sql("UPDATE claims SET reserved_until = now() + '500 ms' WHERE id = ANY($1)", [ids]);
    const pay = ({ redeem }) => settled(redeem);
    const calls = await whileHolding(app, lock, [ids], async () => {
      const early = carts.slice(0, 30).map(pay);
      await sleep(1600);
      const others = Array.from({ length: 20 }, () => cart(service, coupon));
      return [...early, ...others.map(pay), ...carts.slice(30).map(pay)];
    });

    expect(tally(await Promise.all(calls))).toEqual({ OK: 60, SOLD_OUT: 20 });
    await untilNoHolds(app, coupon);
    await expectEachReturnOnce(app, coupon);
    expect((await stored(app, coupon)).REDEEMED).toBe(60);
  });

  /** Stalls the next write to a claim for an order, after it has been decided, until `work` ends. */
  async function whileStalled(orderId, step, work) {
    const trigger = `BEFORE INSERT OR UPDATE ON claims FOR EACH ROW WHEN (NEW.order_id = '${orderId}')`;
    const [stalled] = await whilePaused(app, { trigger, count: 1 }, async () => {
      const stalled = step();
      await eventually(() => pausedWrites(app));
      await work();
      return [stalled];
    });
    return stalled;
  }

  test.each([
    ["reserveClaim", true],
    ["redeemClaim", true],
    ["redeemCode", true],
    ["redeemCode", false],
  ])("%s (wallet: %s) never commits after a pause has been answered", async (field, inWallet) => {
    const coupon = await newPromo(app);
    const { userId, orderId } = cart(service, coupon);
    const claim = inWallet && (await walletClaim(app, coupon, userId));
    const given = { id: claim.id, code: coupon.code, userId, order: order(orderId) };
    const rowsOfOrder = () => app.count("claims WHERE order_id = $1", [orderId]);

    let rowsAtPause;
    await whileStalled(
      orderId,
      () => app.on(0).service[field](given),
      async () => {
        const pause = () => app.on(1).admin.pauseCoupon({ id: coupon.id, redemptions: true });
        rowsAtPause = settled(pause).then(rowsOfOrder);
        await Promise.race([rowsAtPause, sleep(700)]);
      },
    );
    expect(await rowsAtPause).toBe(await rowsOfOrder());
    expect((await service.coupon({ id: coupon.id })).redemptionsPaused).toBe(true);
  });

  test("a redemption that was decided before a pause, and is written after it, is refused", async () => {
    const coupon = await newPromo(app);
    const { id } = await walletClaim(app, coupon);
    // The pause takes its lock, and then waits at the table until the redemption has been decided.
    const calls = await whileHolding(app, "LOCK coupons IN SHARE MODE", [], async () => {
      const pause = settled(() =>
        app.on(1).admin.pauseCoupon({ id: coupon.id, redemptions: true }),
      );
      await eventually(() => waitingForLocks(app));
      let isAnswered = false;
      const redeem = () => app.on(0).service.redeemClaim({ id, order: order(id) });
      const redemption = settled(redeem).finally(() => (isAnswered = true));
      await eventually(async () => isAnswered || (await waitingForLocks(app)) > 1);
      return [pause, redemption];
    });
    await Promise.all(calls);
    const types = (await eventsOf(app, coupon)).map(({ type }) => type);
    expect(types.at(-1)).toBe("coupon.paused");
  });

  test("a copy of a payment that is overtaken by the payment and its refund spends nothing", async () => {
    const coupon = await newPromo(app, { perUserLimit: null });
    const { userId, orderId } = cart(service, coupon);
    const wallet = await atOnce(2, () => walletClaim(app, coupon, userId));
    const [first, second] = wallet.map(({ id }) => id);
    const copy = await whileStalled(
      orderId,
      () => settled(cart(app.on(0).service, coupon, userId, orderId).redeem),
      async () => {
        const free = "claims WHERE id = ANY($1) FOR NO KEY UPDATE SKIP LOCKED";
        const [{ id }] = await app.sql(`SELECT id FROM ${free}`, [[first, second]]);
        const { service } = app.on(1);
        expect(outcome(await service.redeemClaim({ id, order: order(orderId) }))).toBe("OK");
        expect(outcome(await service.reverseRedemption({ id, orderId }))).toBe("OK");
      },
    );
    expect(outcome(copy)).toBe("ORDER_REVERSED");
    expect(await stored(app, coupon)).toEqual({ stock: 8, AVAILABLE: 2 });
  });

  test("copies of payments that race their refunds leave no order discounted", async () => {
    const coupon = await newPromo(app, { quantity: 100, perUserLimit: null });
    await atOnce(30, async () => {
      const { redeem, refund } = cart(service, coupon);
      const copies = [0, 5, 20, 50].map((ms) => sleep(ms).then(() => settled(redeem)));
      const { claim } = await Promise.race(copies);
      expect(outcome(await settled(() => refund(claim)))).toBe("OK");
      expect(tally(await Promise.all(copies)).OK).toBe(1);
    });
    expect(await stored(app, coupon)).toEqual({ stock: 100, RETURNED: 30 });
  });
});

describe("with thousands of claims", () => {
  const app = useApp({ instances: 2 });

  test("kill -9 while lapses are being collected loses nothing", async () => {
    const coupon = await newPromo(app, { quantity: 1500 });
    await atOnce(100, async () => {
      for (let n = 0; n < 15; n++) await settled(cart(app.service, coupon).reserve);
    });
    // The first round commits. The kill comes between a later round's write and its commit.
    const trigger = "AFTER UPDATE OF version ON claims";
    await whilePaused(app, { trigger, skip: 1 }, async () => {
      await app.sql("UPDATE claims SET reserved_until = now() WHERE state = 'RESERVED'");
      await eventually(async () => (await stored(app, coupon)).RETURNED && pausedWrites(app));
      await Promise.all(app.servers.map((server) => server.kill()));
      expect((await stored(app, coupon)).RESERVED).toBeGreaterThan(0);
    });

    app.servers = await atOnce(2, () => app.start());
    await untilNoHolds(app, coupon);
    expect(await stored(app, coupon)).toEqual({ stock: 1500, RETURNED: 1500 });
    await expectEachReturnOnce(app, coupon);
  });

  test("extendClaims and revokeClaims say hasMore until all are done", async () => {
    const settings = { quantity: 10_010, perUserLimit: null, claimLifetimeSeconds: 600 };
    const coupon = await app.newCoupon(settings);
    const couponId = coupon.id;
    const claims = Array(910).fill({ couponId, userId: "ann" });
    const claimAll =
      "mutation ($claims: [ClaimRequest!]!) { claimCoupons(claims: $claims) { __typename } }";
    for (let n = 0; n < 11; n++) await app.service.query(claimAll, { claims });

    for (const change of [app.admin.extendClaims, app.admin.revokeClaims]) {
      const call = () => change({ couponId, expiresAt: "2099-01-01T00:00:00Z" });
      expect(await call()).toMatchObject({ changed: 10_000, hasMore: true });
      expect(await call()).toMatchObject({ changed: 10, hasMore: false });
    }
    expect(await stored(app, coupon)).toEqual({ stock: 0, VOIDED: 10_010 });
  });
});
