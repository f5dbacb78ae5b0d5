import { describe, expect, test } from "@jest/globals";
import { randomUUID } from "node:crypto";
import { cart, lapse, stored, walletClaim } from "../codes/cart.ts";
import { useApp } from "../support/app.ts";
import { outcome, tally } from "../support/outcomes.ts";
import { poolOf } from "./pool.ts";

const app = useApp();

/** A private coupon and the codes of its pool. */
async function newPool(count, input = {}) {
  const coupon = await app.newCoupon({ visibility: "PRIVATE", ...input });
  const prefix = randomUUID().slice(0, 8);
  const codes = Array.from({ length: count }, (_, n) => `Kite-O${prefix}-${n}`);
  await app.admin.addCodes({ couponId: coupon.id, codes });
  return { ...coupon, codes };
}

describe("a typed pool code", () => {
  test("lets an end user claim a private coupon, however it is typed, and only once", async () => {
    const coupon = await newPool(2);
    const [code] = coupon.codes;
    const ann = app.user("ann");
    expect(await ann.checkCode({ code })).toMatchObject({
      usable: true,
      coupon: { id: coupon.id },
    });

    const first = await ann.claimCode({ code: ` ${code.replaceAll("-", " ").toLowerCase()} ` });
    expect(first).toMatchObject({ replayed: false, claim: { poolCode: code, userId: "ann" } });
    expect(await ann.claimCode({ code })).toMatchObject({ replayed: true, claim: first.claim });
    expect(await app.user("bob").claimCode({ code })).toMatchObject({
      code: "CODE_USED",
      current: null,
    });
    expect(await app.user("bob").checkCode({ code })).toMatchObject({
      reason: "CODE_USED",
      coupon: null,
      claim: null,
    });
    expect(await poolOf(app.admin, coupon)).toEqual({ total: 2, unused: 1 });
  });

  test("finds its coupon, and then its claim, for those who may see them", async () => {
    const { id, codes } = await newPool(1);
    const [code, ann, bob] = [codes[0], app.user("cy"), app.user("di")];
    const lookUp = async (client) =>
      [await client.couponByCode({ code }), await client.claimByCode({ code })].map((it) => it?.id);
    expect(await lookUp(bob)).toEqual([id, undefined]);
    const { claim } = await ann.claimCode({ code });
    expect(await lookUp(ann)).toEqual([id, claim.id]);
    expect(await lookUp(bob)).toEqual([undefined, undefined]);
  });

  test("is not found with a zero for its O", async () => {
    const { codes } = await newPool(1);
    expect((await app.service.checkCode({ code: codes[0].replace("O", "0") })).reason).toBe(
      "NOT_FOUND",
    );
  });

  test("competes for the stock, and stays unused if it is refused", async () => {
    const coupon = await newPool(2, {
      quantity: 1,
      discount: { amountOff: 5, currency: "USD", minSubtotal: 10 },
    });
    const [first, second] = coupon.codes.map((code) => cart(app.service, { code }));
    expect(outcome(await first.redeem(9))).toBe("BELOW_MIN_SUBTOTAL");
    expect(
      [await first.redeem(), await first.redeem(), await second.redeem()].map(outcome),
    ).toEqual(["OK", "REPLAYED", "SOLD_OUT"]);
    expect(await poolOf(app.admin, coupon)).toEqual({ total: 2, unused: 1 });
  });

  test.each([
    ["a release", (shopper, claim) => shopper.release(claim)],
    ["a refund", (shopper, claim) => shopper.refund(claim)],
    ["a lapse", (_shopper, claim) => lapse(app, claim)],
  ])("comes back after %s", async (_name, letGo) => {
    const coupon = await newPool(1, { quantity: 1 });
    const [first, second] = [1, 2].map(() => cart(app.service, { code: coupon.codes[0] }));
    const { claim } = await first.reserve();
    expect(await second.reserve()).toMatchObject({ code: "CODE_USED", current: { id: claim.id } });

    await letGo(first, claim);
    expect(outcome(await second.redeem())).toBe("OK");
    expect(await stored(app, coupon)).toEqual({ stock: 0, RETURNED: 1, REDEEMED: 1 });
    expect(await poolOf(app.admin, coupon)).toEqual({ total: 1, unused: 0 });
  });

  test("still bars a refunded order after another user has taken it", async () => {
    const { codes } = await newPool(1);
    const [first, second] = [1, 2].map(() => cart(app.service, { code: codes[0] }));
    await first.refund((await first.redeem()).claim);
    await second.redeem();
    expect(outcome(await first.redeem())).toBe("ORDER_REVERSED");
  });

  test("that is revoked while it is held lets the hold finish, or else never comes back", async () => {
    const coupon = await newPool(3);
    const [paying, leaving, late] = coupon.codes.map((code) => cart(app.service, { code }));
    await paying.reserve();
    const { claim } = await leaving.reserve();
    await app.admin.revokeCodes({ couponId: coupon.id, codes: coupon.codes });
    await leaving.release(claim);

    const results = [await paying.redeem(), await leaving.reserve(), await late.reserve()];
    expect(results.map(outcome)).toEqual(["OK", "CODE_REVOKED", "CODE_REVOKED"]);
    expect(await poolOf(app.admin, coupon)).toEqual({ total: 3, unused: 0 });
  });
});

describe("a coupon that hands out codes", () => {
  test("gives them in order, past the revoked and the typed, until it is out of them", async () => {
    const coupon = await newPool(5, { handsOutCodes: true });
    const { id: couponId, codes } = coupon;
    await app.admin.revokeCodes({ couponId, codes: [codes[1]] });
    await app.service.claimCode({ code: codes[2], userId: "typist" });
    expect((await app.admin.coupon({ id: couponId })).available).toBe(3);

    const claims = ["a", "b", "c", "d"].map((userId) => ({ couponId, userId }));
    const results = await app.service.claimCoupons({ claims });
    expect(results.map((it) => it.code ?? it.claim.poolCode)).toEqual([
      codes[0],
      codes[3],
      codes[4],
      "OUT_OF_CODES",
    ]);

    await app.admin.addCodes({ couponId, codes: [`${codes[0]}-more`] });
    expect((await walletClaim(app, coupon)).poolCode).toBe(`${codes[0]}-more`);
  });

  test("never hands out a code that it has shown", async () => {
    const coupon = await newPool(2, { handsOutCodes: true });
    await app.service.cancelClaim({ id: (await walletClaim(app, coupon)).id });
    const claims = ["a", "b"].map((userId) => ({ couponId: coupon.id, userId }));
    const results = await app.service.claimCoupons({ claims });
    expect(tally(results)).toEqual({ OK: 1, OUT_OF_CODES: 1 });
    expect(results[0].claim.poolCode).toBe(coupon.codes[1]);
  });

  test("takes a code through updateMany too, and none for an atomic call that is refused", async () => {
    const coupon = await newPool(2, { handsOutCodes: true });
    const claims = ["a", "a"].map((userId) => ({ couponId: coupon.id, userId }));
    await app.service.claimCoupons({ claims, atomic: true });
    const { claim } = await app.service.claimCoupon({ ...claims[0], expectedVersion: 2 });
    expect(claim.poolCode).toBe(coupon.codes[0]);
    expect(await poolOf(app.admin, coupon)).toEqual({ total: 2, unused: 1 });
  });

  test("is out of codes before it has a pool", async () => {
    const { id: couponId, available } = await app.newCoupon({ handsOutCodes: true });
    const result = await app.service.claimCoupon({ couponId, userId: "a" });
    expect([available, outcome(result)]).toEqual([0, "OUT_OF_CODES"]);
  });
});
