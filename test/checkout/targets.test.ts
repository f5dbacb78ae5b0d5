import { expect, test } from "@jest/globals";
import { randomUUID } from "node:crypto";
import { newPromo, walletClaim } from "../codes/cart.ts";
import { useApp } from "../support/app.ts";
import { outcome, problemPaths } from "../support/outcomes.ts";

const app = useApp();

const line = (amount, ...tags) => ({ amount, tags });
const anOrder = (more?) => ({ id: randomUUID(), subtotal: 5000, currency: "USD", ...more });
const redeem = ({ code }, order) => app.service.redeemCode({ code, userId: order.id, order });
const taken = (result) => result.code ?? result.claim.redemption.amountOff;
const edit = ({ id }, discount) =>
  app.admin.updateCoupon({ id, match: "ANY", patch: { discount } });

const FIXED = {
  amountOff: 500,
  currency: "USD",
  otherCurrencies: [{ currency: "jpy", amountOff: 700, minSubtotal: 3000 }],
};

test("one stock serves each of the discount's currencies, on its own amounts", async () => {
  const coupon = await newPromo(app, { quantity: 2, discount: FIXED });
  const results = [];
  for (const more of [
    { currency: "EUR" },
    { currency: "JPY", subtotal: 2999 },
    { currency: "JPY" },
    {},
    {},
  ]) {
    results.push(taken(await redeem(coupon, anOrder(more))));
  }
  expect(results).toEqual(["CURRENCY_MISMATCH", "BELOW_MIN_SUBTOTAL", 700, 500, "SOLD_OUT"]);
});

test("tags choose the lines, whatever their case, while the minimum tests the whole subtotal", async () => {
  const discount = {
    percentOff: 50,
    currency: "USD",
    minSubtotal: 5000,
    itemTags: ["Kites"],
    excludedTags: ["sale"],
  };
  const coupon = await newPromo(app, { discount });
  const withLines = async (...lines) => taken(await redeem(coupon, anOrder(lines[0] && { lines })));
  expect(await withLines(line(1000, "kites"), line(3000, "kites", "SALE"), line(1000))).toBe(500);
  expect(await withLines(line(5000, "string"))).toBe("NO_ELIGIBLE_ITEMS");
  expect(await withLines()).toBe("NO_ELIGIBLE_ITEMS");
});

test("an order takes one claim on its goods and one on its shipping", async () => {
  const shipping = { percentOff: 100, appliesTo: "SHIPPING" };
  const coupons = await Promise.all(
    [{ discount: shipping }, {}, { discount: shipping }, {}].map((it) => newPromo(app, it)),
  );
  const order = anOrder({ subtotal: 300, shipping: 900 });
  const results = [];
  for (const coupon of [...coupons, coupons[0]]) results.push(await redeem(coupon, order));

  expect(results.map(outcome)).toEqual([
    "OK",
    "OK",
    "ORDER_HAS_COUPON",
    "ORDER_HAS_COUPON",
    "REPLAYED",
  ]);
  expect(results[0].claim.redemption).toMatchObject({ amountOff: 900, total: 300 });
  expect(results[1].claim.redemption).toMatchObject({ amountOff: 30, total: 1170 });
  expect(results[2].current.id).toBe(results[0].claim.id);
});

test("each of an order's two holds is found by its code after the coupon has lost it", async () => {
  const discounts = [{ percentOff: 100, appliesTo: "SHIPPING" }, { percentOff: 10 }];
  const coupons = await Promise.all(discounts.map((discount) => newPromo(app, { discount })));
  const order = anOrder({ shipping: 900 });
  for (const { id, code } of coupons) {
    await app.service.reserveCode({ code, userId: order.id, order });
    await app.admin.updateCoupon({ id, match: "ANY", patch: { code: null } });
  }
  expect((await Promise.all(coupons.map((it) => redeem(it, order)))).map(taken)).toEqual([
    900, 500,
  ]);
});

test("other lines or shipping update a hold and a redemption, at the same subtotal", async () => {
  const coupon = await newPromo(app, { discount: { percentOff: 10, itemTags: ["kites"] } });
  const { id } = await walletClaim(app, coupon);
  const order = anOrder({ lines: [line(5000, "kites")] });
  const fewer = { ...order, lines: [line(1000, "kites"), line(4000)] };
  const reserve = async (order) => outcome(await app.service.reserveClaim({ id, order }));
  expect([await reserve(order), await reserve(order), await reserve(fewer)]).toEqual([
    "OK",
    "REPLAYED",
    "OK",
  ]);

  await app.service.redeemClaim({ id, order });
  expect(outcome(await app.service.redeemClaim({ id, order: { ...order, shipping: 1 } }))).toBe(
    "IDEMPOTENCY_KEY_REUSED",
  );
  expect(taken(await app.service.adjustRedemption({ id, order: fewer }))).toBe(100);
  expect(outcome(await app.service.redeemClaim({ id, order }))).toBe("REPLAYED");
});

test("a patch merges the new terms, and a claim keeps those that it was made on", async () => {
  const coupon = await newPromo(app, { discount: { ...FIXED, itemTags: ["kites"] } });
  const claim = await walletClaim(app, coupon);
  await edit(coupon, { percentOff: 5, itemTags: [], appliesTo: "SHIPPING" });

  const terms =
    "discount { appliesTo itemTags otherCurrencies { currency amountOff minSubtotal } }";
  const found = await app.service.query(
    `{ claim(id: "${claim.id}") { ${terms} coupon { ${terms} } } }`,
  );
  const yen = { currency: "JPY", minSubtotal: 3000 };
  expect(found.claim).toEqual({
    discount: {
      appliesTo: "GOODS",
      itemTags: ["kites"],
      otherCurrencies: [{ ...yen, amountOff: 700 }],
    },
    coupon: {
      discount: {
        appliesTo: "SHIPPING",
        itemTags: [],
        otherCurrencies: [{ ...yen, amountOff: null }],
      },
    },
  });
});

test.each([
  [
    { otherCurrencies: [{ currency: "usd", amountOff: 1 }] },
    "otherCurrencies.0.currency",
    "repeats USD",
  ],
  [
    { otherCurrencies: Array(2).fill({ currency: "EUR", amountOff: 1 }) },
    "otherCurrencies.1.currency",
    "repeats EUR",
  ],
  [{ otherCurrencies: [{ currency: "EUR" }] }, "otherCurrencies.0.amountOff", "is required"],
  [{ itemTags: Array(101).fill("a") }, "itemTags", "at most 100 tags"],
  [{ excludedTags: [" "] }, "excludedTags.0", "blank"],
])("the terms %j are refused, with the cause", async (terms, path, cause) => {
  const discount = { ...FIXED, ...terms };
  const made = await app.admin.createCoupon({ input: { name: "Sale", quantity: 1, discount } });
  const edited = await edit(await app.newCoupon({ discount: FIXED }), terms);
  expect([made, edited].flatMap(problemPaths)).toEqual([
    `input.discount.${path}`,
    `patch.discount.${path}`,
  ]);
  expect(made.message).toContain(cause);
});

test.each([
  ["lines that do not add up", { lines: [line(4999)] }, "lines", "add up to 4999"],
  ["too many lines", { lines: Array(1001).fill(line(1)) }, "lines", "at most 1000 lines"],
  [
    "too many tags",
    { lines: [line(5000, ...Array(101).fill("a"))] },
    "lines.0.tags",
    "at most 100",
  ],
  ["a line that is no amount", { lines: [line(0.5)] }, "lines.0.amount", "whole number"],
  ["a total that is too large", { shipping: Number.MAX_SAFE_INTEGER }, "shipping", "at most"],
])("an order with %s is refused, with the cause", async (_name, more, path, cause) => {
  const result = await redeem({ code: "ANY" }, anOrder(more));
  expect(problemPaths(result)).toEqual([`order.${path}`]);
  expect(result.message).toContain(cause);
});
