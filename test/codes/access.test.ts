import { describe, expect, test } from "@jest/globals";
import { order } from "../checkout/shop.ts";
import { useApp } from "../support/app.ts";
import { outcome } from "../support/outcomes.ts";
import { cart, newPromo, walletClaim } from "./cart.ts";

const app = useApp({ env: { COUPOND_WRONG_CODES_PER_MINUTE: "4" } });
const { service } = app;

describe("an end user", () => {
  test.each(["checkCode", "claimCode"])(
    "cannot tell a PRIVATE coupon or another's claim from a wrong code by %s",
    async (field) => {
      const hidden = await newPromo(app, { visibility: "PRIVATE" });
      const others = await walletClaim(app, await app.newCoupon());
      const ask = app.user(field)[field];
      const wrong = await ask({ code: "WRONG" });
      expect(wrong.reason ?? wrong.code).toBe("NOT_FOUND");
      for (const { code } of [hidden, others]) expect(await ask({ code })).toEqual(wrong);
      await expect(ask({ code: "WRONG", userId: "bob" })).rejects.toMatchObject({
        code: "FORBIDDEN",
      });
    },
  );

  test("can check their claim on a PRIVATE coupon, but not take another", async () => {
    const coupon = await newPromo(app, { visibility: "PRIVATE", perUserLimit: 2 });
    const { code } = coupon;
    const { id } = await walletClaim(app, coupon, "ann");
    const ann = app.user("ann");
    expect(await ann.checkCode({ code })).toMatchObject({ usable: true, claim: { id } });
    expect(await ann.claimCode({ code })).toEqual(await ann.claimCode({ code: "WRONG" }));
    await cart(service, coupon, "ann").redeem();
    expect((await ann.checkCode({ code })).reason).toBe("NOT_FOUND");
  });

  test("learns nothing of another user's order by checking a code against it", async () => {
    const [same, other] = [await newPromo(app), await newPromo(app)];
    const [held, refunded] = [cart(service, same), cart(service, same)];
    await held.reserve();
    await refunded.refund((await refunded.redeem()).claim);
    for (const { code } of [same, other]) {
      const check = (id) => app.user("eve").checkCode({ code, order: order(id) });
      const unused = await check("unused");
      expect(unused.usable).toBe(true);
      for (const { orderId } of [held, refunded]) expect(await check(orderId)).toEqual(unused);
    }
  });

  test("is told that their own order has a coupon", async () => {
    const { reserve, orderId } = cart(service, await newPromo(app), "fay");
    const { claim } = await reserve();
    const { check } = cart(app.user("fay"), await newPromo(app), "fay", orderId);
    expect(await check()).toMatchObject({ reason: "ORDER_HAS_COUPON", claim });
  });
});

describe("wrong codes", () => {
  const guess = (client, field, userId, code = "WRONG") =>
    client[field]({ code, userId, order: order(`${userId}-guess`) });
  const FIELDS = ["checkCode", "claimCode", "reserveCode", "redeemCode"];
  const LIMITED = { code: "RATE_LIMITED" };

  test("count against the user, whether a key names them or they ask themselves", async () => {
    const { code } = await newPromo(app);
    for (const field of FIELDS) await guess(service, field, "gus");
    for (const field of FIELDS) {
      await expect(guess(service, field, "gus")).rejects.toMatchObject(LIMITED);
      await expect(guess(service, field, "gus", code)).rejects.toMatchObject(LIMITED);
    }
    await expect(app.user("gus").checkCode({ code })).rejects.toMatchObject(LIMITED);
    expect(outcome(await guess(service, "redeemCode", "hal", code))).toBe("OK");
  });

  test("are the only ones that count", async () => {
    const { redeem } = cart(service, await newPromo(app, { quantity: 0 }));
    for (let n = 0; n < 6; n++) expect(outcome(await redeem())).toBe("SOLD_OUT");
  });

  test("never stop the payment of an order that already holds its claim", async () => {
    const { reserve, redeem, userId, orderId } = cart(service, await newPromo(app));
    await reserve();
    for (const field of FIELDS) await guess(service, field, userId);
    const another = cart(service, await newPromo(app), userId, orderId);
    await expect(another.redeem()).rejects.toMatchObject(LIMITED);
    expect(outcome(await redeem())).toBe("OK");
    expect(outcome(await redeem())).toBe("REPLAYED");
  });
});
