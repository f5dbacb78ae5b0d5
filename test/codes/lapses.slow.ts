import { describe, expect, test } from "@jest/globals";
import { order } from "../checkout/shop.ts";
import { PATIENT, useApp } from "../support/app.ts";
import { eventually } from "../support/eventually.ts";
import { atOnce, outcome, tally } from "../support/outcomes.ts";
import { requires } from "../support/requires.ts";
import { waitingForLocks, whileLocked } from "../support/row-lock.ts";
import { cart, eventsOf, expire, lapse, newPromo, settled, stored, walletClaim } from "./cart.ts";

describe("in the background", () => {
  const app = useApp();
  const untilStock = (coupon, stock) =>
    eventually(async () => (await stored(app, coupon)).stock === stock);

  test("a lapsed hold's unit comes back, with events, and its order can still pay", async () => {
    const coupon = await newPromo(app, { quantity: 1 });
    const { reserve, redeem, orderId } = cart(app.service, coupon);
    const { claim } = await reserve(5000, { ttlSeconds: 1 });
    await untilStock(coupon, 1);
    expect((await eventsOf(app, coupon)).slice(-2)).toMatchObject([
      { type: "claim.released", actor: "system", data: { orderId, lapsed: true } },
      { type: "claim.cancelled", actor: "system", claimId: claim.id },
    ]);
    expect(outcome(await redeem())).toBe("OK");
    expect(await stored(app, coupon)).toEqual({ stock: 0, RETURNED: 1, REDEEMED: 1 });
  });

  test("expired claims come back only under restockExpired, and not while held or spent", async () => {
    const [restocked, plain] = [await newPromo(app), await newPromo(app)];
    for (const coupon of [plain, restocked]) {
      const [unused, held, spent] = await atOnce(4, () => walletClaim(app, coupon));
      await cart(app.service, coupon, held.userId).reserve();
      await cart(app.service, coupon, spent.userId).redeem();
      for (const claim of [unused, held, spent]) await expire(app, claim);
    }
    const patch = { restockExpired: true };
    await app.admin.updateCoupon({ id: restocked.id, match: "ANY", patch });
    await untilStock(restocked, 7);
    const kept = { RESERVED: 1, REDEEMED: 1 };
    expect(await stored(app, restocked)).toEqual({ stock: 7, AVAILABLE: 1, RETURNED: 1, ...kept });
    expect(await stored(app, plain)).toEqual({ stock: 6, AVAILABLE: 2, ...kept });
  });

  test("all 90 who want to pay can, when 300 type a code with a stock of 100", async () => {
    const coupon = await newPromo(app, { quantity: 100 });
    for (let wave = 0; wave < 30; wave++) {
      const carts = Array.from({ length: 10 }, () => cart(app.service, coupon));
      const holds = await Promise.all(carts.map(({ reserve }) => reserve()));
      expect(tally(holds)).toEqual({ OK: 10 });
      await atOnce(10, (n) => (n < 3 ? carts[n].redeem() : lapse(app, holds[n].claim)));
    }
    await untilStock(coupon, 10);
    expect(await stored(app, coupon)).toEqual({ stock: 10, REDEEMED: 90, RETURNED: 210 });
  });
});

describe.each(["batch", "optimistic"])("before it is collected, under %s", (strategy) => {
  requires("postgres");
  const app = useApp({ env: { ...PATIENT, COUPOND_STRATEGY: strategy } });
  const { service } = app;

  /** The collector is kept waiting for another coupon's row, so only the requests can collect. */
  async function whileUncollected(work) {
    const decoy = await newPromo(app);
    const { claim } = await cart(service, decoy).reserve();
    await whileLocked(app, decoy.id, async () => {
      await lapse(app, claim);
      await eventually(() => waitingForLocks(app));
      await work();
    });
  }

  async function lapsedCart(input) {
    const coupon = await newPromo(app, input);
    const steps = cart(service, coupon);
    const { claim } = await steps.reserve();
    await lapse(app, claim);
    return { ...steps, coupon, claim };
  }

  test("a lapse costs nobody the stock, their allowance or their order", () =>
    whileUncollected(async () => {
      const other = await newPromo(app);
      const takers = [
        [{ quantity: 1 }, ({ coupon }) => cart(service, coupon)],
        [{ quantity: 5 }, ({ coupon, userId }) => cart(service, coupon, userId)],
        [{ quantity: 1 }, (same) => same],
        [{ quantity: 5, perUserLimit: null }, (same) => same],
        [{ quantity: 5 }, ({ userId, orderId }) => cart(service, other, userId, orderId)],
      ];
      for (const [input, takerOf] of takers) {
        const lapsed = await lapsedCart(input);
        const { check, redeem } = takerOf(lapsed);
        expect((await check()).usable).toBe(true);
        expect((await stored(app, lapsed.coupon)).RESERVED).toBe(1);
        expect(outcome(await redeem())).toBe("OK");
        const { stock, REDEEMED = 0, ...rest } = await stored(app, lapsed.coupon);
        expect([stock + REDEEMED, rest]).toEqual([input.quantity, { RETURNED: 1 }]);
      }

      const { coupon, userId } = await lapsedCart({ quantity: 1 });
      expect(outcome(await service.claimCoupon({ couponId: coupon.id, userId }))).toBe("OK");
      const { orderId } = await lapsedCart({});
      const { id } = await walletClaim(app, other);
      expect(outcome(await service.redeemClaim({ id, order: order(orderId) }))).toBe("OK");

      for (const quantity of [1, 5]) {
        const restocked = await newPromo(app, { quantity, restockExpired: true });
        await expire(app, await walletClaim(app, restocked, "ann"));
        expect(outcome(await cart(service, restocked, "ann").redeem())).toBe("OK");
      }
    }));

  test("a lapsed claim is shown, filtered and refused as cancelled", () =>
    whileUncollected(async () => {
      const { coupon, claim, orderId, release } = await lapsedCart({});
      const { id } = claim;
      const shown = await service.claim({ id });
      expect(shown).toMatchObject({ status: "CANCELLED", reservation: null, version: 2 });
      for (const status of ["AVAILABLE", "RESERVED", "REDEEMED", "CANCELLED", "EXPIRED"]) {
        const { nodes } = await service.claims({ couponId: coupon.id, status });
        expect(nodes).toEqual(status === shown.status ? [shown] : []);
      }
      expect((await service.claims({ orderId })).nodes).toEqual([]);
      expect(outcome(await service.redeemClaim({ id, order: order("B") }))).toBe("CLAIM_CANCELLED");
      expect(outcome(await release(claim))).toBe("REPLAYED");
      expect((await app.admin.revokeClaims({ ids: [id] })).changed).toBe(0);
    }));

  test("a held claim is renewed and redeemed while its coupon's row is locked", async () => {
    const coupon = await newPromo(app);
    const [byCode, byId] = [cart(service, coupon), cart(service, coupon)];
    await byCode.reserve();
    const { id } = (await byId.reserve()).claim;
    const { userId } = await walletClaim(app, coupon);
    const { queued } = await whileLocked(app, coupon.id, async () => {
      const queued = cart(service, coupon).reserve();
      await eventually(() => waitingForLocks(app));
      expect(outcome(await byCode.reserve(6000))).toBe("OK");
      expect(outcome(await byCode.redeem())).toBe("OK");
      expect(outcome(await service.redeemClaim({ id, order: order(byId.orderId) }))).toBe("OK");
      expect(outcome(await cart(service, coupon, userId).redeem())).toBe("OK");
      return { queued };
    });
    expect(outcome(await queued)).toBe("OK");
  });
});

describe("with a locked coupon whose lapses would fill every round", () => {
  requires("postgres");
  const app = useApp({ env: { COUPOND_LOCK_TIMEOUT_MS: "200" } });

  test("the other coupons' lapses are still collected", async () => {
    const locked = await newPromo(app, { quantity: 600 });
    const free = await newPromo(app, { quantity: 1 });
    await atOnce(600, () => settled(cart(app.service, locked).reserve));
    await settled(cart(app.service, free).reserve);
    await whileLocked(app, locked.id, async () => {
      await app.sql("UPDATE claims SET reserved_until = now()");
      await eventually(async () => (await stored(app, free)).stock === 1);
      expect(await stored(app, locked)).toEqual({ stock: 0, RESERVED: 600 });
    });
    await eventually(async () => (await stored(app, locked)).stock === 600);
  });
});
