import { describe, expect, test } from "@jest/globals";
import { order } from "../checkout/shop.ts";
import { useApp } from "../support/app.ts";
import { outcome, problemPaths } from "../support/outcomes.ts";
import { cart, eventsOf, expire, historyOf, newPromo, stored, walletClaim } from "./cart.ts";

const app = useApp();
const { service, admin } = app;
const FROM_20_DOLLARS = { percentOff: 10, minSubtotal: 2000, currency: "USD" };

describe("a promo code", () => {
  test("is checked with no change, held, and spent on one claim", async () => {
    const coupon = await newPromo(app);
    const { check, reserve, redeem, orderId } = cart(service, { code: ` ${coupon.code} ` });
    expect(await check()).toMatchObject({
      usable: true,
      reason: null,
      coupon: { id: coupon.id, version: 1 },
      claim: null,
      quote: { applies: true, amountOff: 500, total: 4500 },
    });
    expect(await stored(app, coupon)).toEqual({ stock: 10 });

    const { claim } = await reserve();
    expect(claim).toMatchObject({ status: "RESERVED", reservation: { orderId } });
    expect(await check()).toMatchObject({ usable: true, claim });
    const spent = { id: claim.id, status: "REDEEMED", redemption: { orderId, amountOff: 400 } };
    expect(await redeem(4000)).toMatchObject({ replayed: false, claim: spent });
    expect(await redeem(4000)).toMatchObject({ replayed: true, claim: spent });
    expect(await reserve(4000)).toMatchObject({ replayed: true, claim: spent });
    expect(outcome(await redeem(3000))).toBe("IDEMPOTENCY_KEY_REUSED");
    expect(await stored(app, coupon)).toEqual({ stock: 9, REDEEMED: 1 });
    expect(await historyOf(app, coupon)).toBe("created reserved redeemed");
  });

  test("is spent in one call, with no hold", async () => {
    const coupon = await newPromo(app);
    const { claim } = await cart(service, coupon).redeem();
    expect(await service.claim({ id: claim.id })).toEqual(claim);
    expect(await historyOf(app, coupon)).toBe("created redeemed");
  });

  test.each([
    ["BELOW_MIN_SUBTOTAL", { discount: { ...FROM_20_DOLLARS, minSubtotal: 5001 } }],
    ["CURRENCY_MISMATCH", { discount: { amountOff: 5, currency: "EUR" } }],
    ["SOLD_OUT", { quantity: 0 }],
    ["NOT_STARTED", { startsAt: "2099-01-01T00:00:00Z" }],
    ["ENDED", { endsAt: "2001-01-01T00:00:00Z" }],
  ])("that is refused with %s leaves no claim, and is checked alike", async (code, input) => {
    const coupon = await newPromo(app, input);
    const { check, reserve, redeem } = cart(service, coupon);
    const quote = { applies: false, reason: code, amountOff: 0, total: 5000 };
    expect(await check()).toMatchObject({ usable: false, reason: code, claim: null, quote });
    for (const step of [reserve, redeem]) {
      expect(await step()).toMatchObject({ code, current: { id: coupon.id, version: 1 } });
    }
    expect(await stored(app, coupon)).toEqual({ stock: coupon.quantity });
  });

  test("is checked for all but the money when there is no order", async () => {
    const coupon = await newPromo(app, { discount: FROM_20_DOLLARS });
    const { code } = coupon;
    await cart(service, coupon, "ann").redeem();
    expect(await service.checkCode({ code })).toMatchObject({ usable: true, quote: null });
    expect((await service.checkCode({ code, userId: "ann" })).reason).toBe("USER_LIMIT_REACHED");
  });

  test("takes the coupon's version, until the order holds a claim", async () => {
    const coupon = await newPromo(app);
    await walletClaim(app, coupon);
    const { reserve, redeem } = cart(service, coupon);
    const seen = { expectedVersion: 1, match: "COMPATIBLE" };
    expect(await reserve(5000, { expectedVersion: 1 })).toMatchObject({
      code: "VERSION_CONFLICT",
      current: { id: coupon.id, version: 2 },
    });
    expect(outcome(await reserve(5000, seen))).toBe("OK");
    expect(outcome(await cart(service, coupon).redeem(5000, { expectedVersion: 3 }))).toBe("OK");

    const patch = { discount: { percentOff: 1 } };
    await admin.updateCoupon({ id: coupon.id, match: "ANY", patch });
    expect((await cart(service, coupon).reserve(5000, seen)).changedFields).toEqual(["discount"]);
    expect((await redeem(5000, seen)).claim.redemption.amountOff).toBe(500);
  });

  test("with bad input has every problem named", async () => {
    const bad = { code: "NONE", userId: " ", order: order("", 1.5, "$") };
    const paths = ["order.currency", "order.id", "order.subtotal", "ttlSeconds", "userId"];
    expect(problemPaths(await service.reserveCode({ ...bad, ttlSeconds: 0 }))).toEqual(paths);
    expect(await service.checkCode(bad)).toMatchObject({ usable: false, reason: "INVALID_INPUT" });
    expect(problemPaths(await service.claimCode({ code: "NONE" }))).toEqual(["userId"]);
  });

  test.each(["", "NO-SUCH-CODE", "a\0b", "🎫", "x".repeat(500)])(
    "that is unknown is NOT_FOUND: %#",
    async (code) => {
      const { check, redeem } = cart(service, { code });
      expect(await check()).toMatchObject({ reason: "NOT_FOUND", coupon: null, quote: null });
      expect(await redeem()).toMatchObject({ code: "NOT_FOUND", problems: [{ path: ["code"] }] });
    },
  );
});

describe("the user's wallet", () => {
  test("is filled by claimCode, once for each idempotency key", async () => {
    const { code } = await newPromo(app);
    const ann = app.user("ann");
    const { claim } = await ann.claimCode({ code, idempotencyKey: "k" });
    expect(claim).toMatchObject({ userId: "ann", status: "AVAILABLE" });
    for (const again of [{ code, idempotencyKey: "k" }, { code: claim.code }]) {
      expect(await ann.claimCode(again)).toMatchObject({ replayed: true, claim });
    }
    expect(outcome(await ann.claimCode({ code }))).toBe("USER_LIMIT_REACHED");
  });

  test.each([null, "pauseCoupon", "archiveCoupon"])(
    "is used on a sold-out coupon (%s), and gets its claim back on release",
    async (stop) => {
      const coupon = await newPromo(app, { quantity: 1 });
      const { id, userId } = await walletClaim(app, coupon);
      if (stop) await admin[stop]({ id: coupon.id });
      const { check, reserve, release, redeem } = cart(service, coupon, userId);
      expect(await check()).toMatchObject({ usable: true, claim: { id } });
      expect((await reserve()).claim.id).toBe(id);
      expect((await release({ id })).claim.status).toBe("AVAILABLE");
      expect((await redeem()).claim.id).toBe(id);
      expect(await stored(app, coupon)).toEqual({ stock: 0, REDEEMED: 1 });
    },
  );

  test("gives a claim that the order qualifies for, the first to expire, and never an expired one", async () => {
    const coupon = await newPromo(app, { perUserLimit: null });
    const claimWith = async (claimLifetimeSeconds, minSubtotal) => {
      const patch = { claimLifetimeSeconds, discount: { minSubtotal, currency: "USD" } };
      await admin.updateCoupon({ id: coupon.id, match: "ANY", patch });
      return walletClaim(app, coupon, "bo");
    };
    await expire(app, await claimWith(100, 0));
    await claimWith(200, 9000);
    const [later, sooner] = [await claimWith(900, 0), await claimWith(600, 0)];
    for (const { id } of [sooner, later]) {
      expect((await cart(service, coupon, "bo").redeem()).claim.id).toBe(id);
    }
  });

  test("is reached by a claim's own code, for its holder alone", async () => {
    const coupon = await app.newCoupon({ visibility: "PRIVATE" });
    const { id, code, userId } = await walletClaim(app, coupon);
    const typed = { code: code.toLowerCase().replace(/.{4}(?!$)/g, "$&-") };
    expect(outcome(await cart(service, typed).redeem())).toBe("NOT_FOUND");
    expect((await cart(service, typed, userId).redeem()).claim.id).toBe(id);
    expect(outcome(await cart(service, typed, userId).redeem())).toBe("ALREADY_REDEEMED");
  });
});

describe("a user at the limit", () => {
  test.each([10, 1])("is told which order holds their claim, with a quantity of %d", async (n) => {
    const coupon = await newPromo(app, { quantity: n });
    const [first, second] = [cart(service, coupon, "cy"), cart(service, coupon, "cy")];
    const { claim } = await first.reserve();
    expect(await second.check()).toMatchObject({ reason: "ALREADY_RESERVED", claim });
    expect(await second.reserve()).toMatchObject({
      code: "ALREADY_RESERVED",
      current: { id: claim.id },
    });
    await first.release(claim);
    expect(outcome(await second.redeem())).toBe("OK");
    expect(outcome(await first.reserve())).toBe(n === 1 ? "SOLD_OUT" : "USER_LIMIT_REACHED");
  });

  test("is not what a user with allowance left is told on a sold-out coupon", async () => {
    const coupon = await newPromo(app, { quantity: 1, perUserLimit: 2 });
    await cart(service, coupon, "cy").reserve();
    expect(outcome(await cart(service, coupon, "cy").reserve())).toBe("SOLD_OUT");
  });
});

describe("a claim that was issued for an order", () => {
  test("goes back to stock on release, and the order can start again", async () => {
    const coupon = await newPromo(app, { quantity: 1 });
    const { reserve, release, redeem } = cart(service, coupon);
    const { claim } = await reserve();
    expect((await release(claim)).claim).toMatchObject({
      status: "CANCELLED",
      countsAsIssued: false,
    });
    expect(await historyOf(app, coupon)).toBe("created reserved released cancelled");
    const again = (await reserve()).claim;
    expect(outcome(await release(claim))).toBe("REPLAYED");
    expect((await redeem()).claim.id).toBe(again.id);
    expect(await stored(app, coupon)).toEqual({ stock: 0, RETURNED: 1, REDEEMED: 1 });
  });

  test.each([
    ["redeem", true, { stock: 10, RETURNED: 1 }, "OK"],
    ["redeem", false, { stock: 9, VOIDED: 1 }, "USER_LIMIT_REACHED"],
    ["reserve", true, { stock: 10, RETURNED: 1 }, "OK"],
    ["reserve", false, { stock: 9, VOIDED: 1 }, "USER_LIMIT_REACHED"],
  ])("bars its order after %s and a refund with restore: %s", async (step, restore, rows, next) => {
    const coupon = await newPromo(app);
    const first = cart(service, coupon);
    const { claim } = await first[step]();
    expect((await first.refund(claim, { restore })).claim).toMatchObject({
      status: "CANCELLED",
      countsAsIssued: !restore,
    });
    expect(outcome(await first.refund(claim))).toBe("REPLAYED");
    expect((await first.check()).reason).toBe("ORDER_REVERSED");
    expect(outcome(await first.reserve())).toBe("ORDER_REVERSED");
    expect(outcome(await first.redeem())).toBe("ORDER_REVERSED");
    expect(await stored(app, coupon)).toEqual(rows);
    expect(outcome(await cart(service, coupon, first.userId).redeem())).toBe(next);
  });

  test("stays with its order when a guest signs in", async () => {
    const coupon = await newPromo(app);
    const guest = cart(service, coupon);
    const { claim } = await guest.reserve();
    expect((await cart(service, coupon, "di", guest.orderId).redeem()).claim).toMatchObject({
      id: claim.id,
      userId: guest.userId,
    });
  });
});

describe("a hold", () => {
  test("is updated by another length or cart, and an exact repeat is a replay", async () => {
    const coupon = await newPromo(app, { discount: FROM_20_DOLLARS });
    const { reserve } = cart(service, coupon);
    const aDay = { ttlSeconds: 86_400 };
    const { id } = (await reserve(5000, { ttlSeconds: 20 })).claim;
    const { claim } = await reserve(5000, aDay);
    const { occurredAt } = (await eventsOf(app, coupon)).at(-1);
    expect(Date.parse(claim.reservation.expiresAt) - Date.parse(occurredAt)).toBe(86_400_000);
    expect(await reserve(5000, aDay)).toMatchObject({ replayed: true, claim });
    expect(await reserve(6000, aDay)).toMatchObject({ replayed: false, claim: { id, version: 4 } });
    expect(outcome(await reserve(1999, aDay))).toBe("BELOW_MIN_SUBTOTAL");
    expect(await stored(app, coupon)).toEqual({ stock: 9, RESERVED: 1 });
  });

  test("on a wallet claim is shortened and extended by reserveClaim", async () => {
    const { id } = await walletClaim(app, await app.newCoupon());
    const until = async (ttlSeconds) =>
      (await service.reserveClaim({ id, order: order(id), ttlSeconds })).claim.reservation
        .expiresAt;
    const [first, longer, shorter] = [await until(600), await until(86_400), await until(60)];
    expect([first, longer, shorter].sort()).toEqual([shorter, first, longer]);
    expect(new Set([first, longer, shorter]).size).toBe(3);
  });
});

describe("adjustRedemption", () => {
  test("records a partial refund, and a late repeat of the payment does not undo it", async () => {
    const coupon = await newPromo(app);
    const { redeem, adjust, refund, orderId } = cart(service, coupon);
    const { claim } = await redeem(3000);
    const adjusted = (await adjust(claim, 2000)).claim;
    expect(adjusted).toMatchObject({
      status: "REDEEMED",
      redemption: { ...claim.redemption, subtotal: 2000, amountOff: 200, total: 1800 },
    });
    expect((await eventsOf(app, coupon)).at(-1)).toMatchObject({
      type: "claim.adjusted",
      data: { orderId, subtotal: 2000, amountOff: 200, refunded: 100 },
    });
    expect(await adjust(claim, 2000)).toMatchObject({ replayed: true, claim: adjusted });
    await adjust(claim, 1000);
    const late = await redeem(3000);
    expect(late).toMatchObject({ replayed: true, claim: { redemption: { amountOff: 100 } } });

    await refund(claim);
    expect((await eventsOf(app, coupon)).at(-2).data.amountOff).toBe(100);
    expect(outcome(await adjust(claim, 500))).toBe("ORDER_REVERSED");
  });

  test("uses the frozen terms after expiry, and gives zero to an order that no longer qualifies", async () => {
    const coupon = await newPromo(app, { discount: FROM_20_DOLLARS });
    const { redeem, adjust } = cart(service, coupon);
    const { claim } = await redeem(3000);
    const patch = { discount: { percentOff: 90 } };
    await admin.updateCoupon({ id: coupon.id, match: "ANY", patch });
    await admin.pauseCoupon({ id: coupon.id, redemptions: true });
    await expire(app, claim);
    expect((await adjust(claim, 1999)).claim.redemption).toMatchObject({ amountOff: 0 });
    expect((await adjust(claim, 4000)).claim.redemption).toMatchObject({ amountOff: 400 });
    expect(await stored(app, coupon)).toEqual({ stock: 9, REDEEMED: 1 });
  });

  test("refuses a hold, another order, another currency and a stale version", async () => {
    const coupon = await newPromo(app);
    const { reserve, redeem, adjust, orderId } = cart(service, coupon);
    const { claim } = await reserve();
    expect(outcome(await adjust(claim, 1000))).toBe("NOT_REDEEMED");
    const spent = (await redeem()).claim;
    expect(outcome(await cart(service, coupon).adjust(claim, 1000))).toBe("NOT_REDEEMED");
    const inEuros = { order: order(orderId, 1000, "EUR") };
    expect(outcome(await adjust(claim, 1000, inEuros))).toBe("CURRENCY_MISMATCH");
    expect(outcome(await adjust(claim, 1000, { expectedVersion: 2 }))).toBe("VERSION_CONFLICT");
    expect(await service.claim({ id: claim.id })).toEqual(spent);
  });
});

describe("an order", () => {
  const SIX_DOLLARS = { discount: { amountOff: 600, currency: "USD" } };

  test.each(["reserve", "redeem"])("takes no second claim after %s", async (step) => {
    const [one, two] = [await newPromo(app, SIX_DOLLARS), await newPromo(app, SIX_DOLLARS)];
    const first = cart(service, one);
    const second = cart(service, two, first.userId, first.orderId);
    const { claim } = await first[step](1000);
    const { id } = await walletClaim(app, two);
    const refusal = { code: "ORDER_HAS_COUPON", current: { id: claim.id } };
    expect(await second.check(1000)).toMatchObject({ reason: refusal.code, claim });
    for (const call of [second.reserve, second.redeem]) {
      expect(await call(1000)).toMatchObject(refusal);
    }
    for (const call of [service.reserveClaim, service.redeemClaim]) {
      expect(await call({ id, order: order(first.orderId, 1000) })).toMatchObject(refusal);
    }
    expect(await stored(app, two)).toEqual({ stock: 9, AVAILABLE: 1 });

    await (step === "reserve" ? first.release(claim) : first.refund(claim));
    expect((await second.redeem(1000)).claim.redemption.total).toBe(400);
  });

  test("is refused a second claim by the database itself", async () => {
    const coupon = await newPromo(app);
    const { redeem, orderId } = cart(service, coupon);
    await redeem();
    const { id } = await walletClaim(app, coupon);
    const hold = `UPDATE claims SET state = 'RESERVED', order_id = $2, reserved_until = now()`;
    await expect(app.sql(`${hold} WHERE id = $1`, [id, orderId])).rejects.toThrow(
      "claims_order_target_key",
    );
  });

  test("lists what it holds, spent or had reversed, with the other filters and in pages", async () => {
    const orderId = "listed";
    const lives = { released: "release", reversed: "refund", reused: "refund", held: null };
    const claims = {};
    for (const [name, end] of Object.entries(lives)) {
      const coupon = await newPromo(app);
      if (name === "reused") await walletClaim(app, coupon, name);
      const steps = cart(service, coupon, name, orderId);
      claims[name] = (await steps.reserve()).claim;
      if (end) await steps[end](claims[name]);
      if (name === "reused") await cart(service, coupon, name).redeem();
    }
    const list = async (filter, client = service) =>
      (await client.claims({ orderId, ...filter })).nodes.map(({ userId }) => userId);

    expect(await list({})).toEqual(["held", "reused", "reversed"]);
    expect(await list({ status: "CANCELLED" })).toEqual(["reversed"]);
    expect(await list({ userId: "reused" })).toEqual(["reused"]);
    expect(await list({ couponId: claims.reused.coupon.id })).toEqual(["reused"]);
    expect(await list({ couponId: claims.reused.coupon.id, userId: "held" })).toEqual([]);
    expect(await list({ orderId: "other" })).toEqual([]);
    expect(await list({}, app.user("held"))).toEqual(["held"]);
    expect(await list({}, app.user("stranger"))).toEqual([]);
    const { pageInfo } = await service.claims({ orderId, first: 2 });
    expect(pageInfo.hasNextPage).toBe(true);
    expect(await list({ after: pageInfo.endCursor })).toEqual(["reversed"]);
  });
});

describe("when the promo code has changed since the order used it", () => {
  const change = ({ id }, code) => app.admin.updateCoupon({ id, match: "ANY", patch: { code } });

  test("the order's payment and its retry still reach its claim, and no other order's does", async () => {
    const coupon = await newPromo(app);
    const { reserve, redeem, check } = cart(app.service, coupon);
    const { claim } = await reserve();
    await change(coupon, null);
    expect(outcome(await cart(app.service, coupon).reserve())).toBe("NOT_FOUND");
    expect(await check()).toMatchObject({ usable: true, claim: { id: claim.id } });
    expect(await redeem()).toMatchObject({ replayed: false, claim: { id: claim.id } });
    expect(await redeem()).toMatchObject({ replayed: true, claim: { id: claim.id } });
  });

  test("a late payment notice does not spend the coupon that has the code now", async () => {
    const old = await newPromo(app);
    const [paid, refunded] = [cart(app.service, old), cart(app.service, old)];
    await paid.redeem();
    await refunded.refund((await refunded.redeem()).claim);
    await app.admin.archiveCoupon({ id: old.id });
    const next = await app.newCoupon({ code: old.code });

    expect((await cart(app.service, old).redeem()).claim.coupon.id).toBe(next.id);
    expect(outcome(await paid.redeem())).toBe("REPLAYED");
    expect(outcome(await refunded.redeem())).toBe("ORDER_REVERSED");
    expect((await app.admin.coupon({ id: next.id })).issued).toBe(1);
  });

  test("claimCode and checkCode follow the code to its new coupon", async () => {
    for (const field of ["claimCode", "checkCode"]) {
      const [first, second] = [await newPromo(app), await app.newCoupon()];
      const couponOf = async (userId) => {
        const { claim, coupon } = await app.service[field]({ code: first.code, userId });
        return (coupon ?? claim.coupon).id;
      };
      expect(await couponOf("ann")).toBe(first.id);
      await change(first, null);
      await change(second, first.code);
      expect(await couponOf("bob")).toBe(second.id);
    }
  });
});

test("of a large wallet, the claim that expires first is used", async () => {
  const coupon = await newPromo(app, { quantity: 100, perUserLimit: null });
  const claims = Array(50).fill({ couponId: coupon.id, userId: "collector" });
  await app.service.claimCoupons({ claims });
  const patch = { claimLifetimeSeconds: 600 };
  await app.admin.updateCoupon({ id: coupon.id, match: "ANY", patch });
  const { id } = await walletClaim(app, coupon, "collector");
  expect((await cart(app.service, coupon, "collector").redeem()).claim.id).toBe(id);
});
