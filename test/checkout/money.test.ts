import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { quote } from "../../src/domain/discount.ts";
import { discount as discountInput } from "../../src/domain/input/discount.ts";
import { amountOffOnPaper } from "../model/auditor/money.ts";
import { useApp } from "../support/app.ts";
import { newClaim, order, ownCheckoutOf } from "./shop.ts";

const app = useApp();
const MAX = Number.MAX_SAFE_INTEGER;

const quoteOf = async (id, subtotal, currency) => {
  const { claim } = await app.service.query(
    `query ($id: ID!, $subtotal: MinorUnits!, $currency: String!) {
      claim(id: $id) {
        discount { quote(subtotal: $subtotal, currency: $currency) { applies reason amountOff total } }
      }
    }`,
    { id, subtotal, currency },
  );
  return claim.discount.quote;
};

/** Quotes and then redeems, and expects both answers and the stored row to show `amountOff`. */
async function expectAmountOff(discount, subtotal, amountOff) {
  const { id } = await newClaim(app, { discount });
  const { currency = "USD" } = discount;
  const due = { amountOff, total: subtotal - amountOff };
  expect(await quoteOf(id, subtotal, currency)).toEqual({ applies: true, reason: null, ...due });

  const { claim } = await app.service.redeemClaim({ id, order: order(id, subtotal, currency) });
  expect(claim.redemption).toMatchObject({ subtotal, currency, ...due });
  expect(await app.service.claim({ id })).toEqual(claim);
  expect(claim.discount).toMatchObject(discount);
}

// Every magnitude equally often, and the very top of the range.
const amount = fc.oneof(
  fc
    .integer({ min: 1, max: 53 })
    .chain((bits) => fc.bigInt(1n, 2n ** BigInt(bits) - 1n).map(Number)),
  fc.nat(10_000).map((below) => MAX - below),
);
const percentOff = fc.integer({ min: 1, max: 10_000 }).map((n) => Number(`${n}e-2`));
const terms = fc
  .tuple(
    fc.oneof({ weight: 3, arbitrary: fc.record({ percentOff }) }, fc.record({ amountOff: amount })),
    fc.record({ maxAmountOff: amount }, { requiredKeys: [] }),
  )
  .map(([off, cap]) => ({ ...off, ...cap, currency: "USD" }));

const onPaper = (given, subtotal) => amountOffOnPaper(given, { subtotal, currency: "USD" });

test("the money rule agrees with long multiplication over the whole range", () => {
  const agrees = fc.property(terms, amount, (given, subtotal) => {
    const { amountOff, total } = quote(discountInput.parse(given), { subtotal, currency: "USD" });
    return amountOff === onPaper(given, subtotal) && total === subtotal - amountOff;
  });
  expect(fc.check(agrees, { seed: 1, numRuns: 20_000 }).counterexample).toBeNull();
});

test("every percentage with two decimals is read exactly", () => {
  const hundredths = Array.from({ length: 10_000 }, (_, n) => n + 1);
  const read = (n) => discountInput.parse({ percentOff: Number(`${n}e-2`) }).basisPoints;
  expect(hundredths.filter((n) => read(n) !== n)).toEqual([]);
});

test("amounts over the whole range are quoted, stored and returned exactly", async () => {
  const exact = fc.asyncProperty(terms, amount, (given, subtotal) =>
    expectAmountOff(given, subtotal, onPaper(given, subtotal)),
  );
  await fc.assert(exact, { seed: 2, numRuns: 60, endOnFailure: true });
});

test.each([
  [{ percentOff: 15 }, 150, 23],
  [{ percentOff: 49.99 }, 1, 0],
  [{ percentOff: 50 }, 1, 1],
  [{ percentOff: 1.15 }, 1000, 12],
  [{ percentOff: 10 }, 0, 0],
  [{ percentOff: 10 }, 30_000_000_000, 3_000_000_000],
  [{ percentOff: 50 }, MAX, 2 ** 52],
  [{ percentOff: 100 }, MAX, MAX],
  [{ percentOff: 50, maxAmountOff: 700, currency: "USD" }, 5000, 700],
  [{ amountOff: 300, currency: "JPY" }, 1000, 300],
  [{ amountOff: 1500, currency: "KWD" }, 2001, 1500],
  [{ amountOff: 2000, currency: "USD" }, 750, 750],
  [{ amountOff: 100, minSubtotal: 750, currency: "USD" }, 750, 100],
])("%j on %d takes off %d", expectAmountOff);

test.each([
  ["CURRENCY_MISMATCH", { amountOff: 300, currency: "USD" }, 1000, "JPY"],
  ["CURRENCY_MISMATCH", { percentOff: 5, minSubtotal: 2000, currency: "USD" }, 1000, "JPY"],
  ["BELOW_MIN_SUBTOTAL", { percentOff: 5, minSubtotal: MAX, currency: "USD" }, MAX - 1, "USD"],
])(
  "%s is quoted and refused alike, and consumes nothing: %j",
  async (reason, discount, ...rest) => {
    const { id } = await newClaim(app, { discount });
    const unchanged = { applies: false, reason, amountOff: 0, total: rest[0] };
    expect(await quoteOf(id, ...rest)).toEqual(unchanged);
    for (const step of [app.service.reserveClaim, app.service.redeemClaim]) {
      expect(await step({ id, order: order(id, ...rest) })).toMatchObject({ code: reason });
    }
    expect(await app.service.claim({ id })).toMatchObject({ status: "AVAILABLE", version: 1 });
  },
);

test("a currency is read whatever its case and padding", async () => {
  const { id } = await newClaim(app, { discount: { amountOff: 300, currency: "jpy" } });
  expect((await quoteOf(id, 1000, "Jpy")).total).toBe(700);
  const { claim } = await app.service.redeemClaim({ id, order: order(id, 1000, " jpy\n") });
  expect(claim.redemption).toMatchObject({ currency: "JPY", total: 700 });
});

test.each([
  ...[19.99, -1, MAX + 1, 1e300, "1999", "1,999", true, [5]].map((n) => ["subtotal", n, "USD"]),
  ...["$", "US", "dollar", "ABC", ""].map((code) => ["currency", 1999, code]),
])("a bad %s is named, never guessed at: %j %j", async (field, subtotal, currency) => {
  const { id } = await newClaim(app);
  expect(await app.service.redeemClaim({ id, order: order(id, subtotal, currency) })).toMatchObject(
    {
      code: "INVALID_INPUT",
      problems: [{ path: ["order", field] }],
    },
  );
  await expect(quoteOf(id, subtotal, currency)).rejects.toThrow(`${field} must be`);
});

test("an amount written in the query itself is exact, and refused past the range", async () => {
  const { id } = await newClaim(app);
  const totalOf = (subtotal) =>
    app.service.query(`{
      claim(id: "${id}") { discount { quote(subtotal: ${subtotal}, currency: "USD") { total } } }
    }`);
  expect((await totalOf("9007199254740991")).claim.discount.quote.total).toBe(8106479329266892);
  await expect(totalOf("9007199254740993")).rejects.toThrow("subtotal must be");
});

test("a claim keeps its terms, and a redemption its amounts, when the coupon is edited", async () => {
  const off = (amountOff) => ({ discount: { amountOff, currency: "USD" } });
  const spent = await newClaim(app, off(500));
  const { couponId } = spent;
  const claim = async (userId) => (await app.service.claimCoupon({ couponId, userId })).claim;
  const redeem = async ({ id }) =>
    (await ownCheckoutOf(app.service, id).redeem("A")).claim.redemption;
  const unspent = await claim("early");
  await redeem(spent);
  await app.admin.updateCoupon({ id: couponId, match: "ANY", patch: off(100) });

  expect((await app.service.claim({ id: spent.id })).redemption.amountOff).toBe(500);
  expect((await redeem(unspent)).amountOff).toBe(500);
  expect((await redeem(await claim("late"))).amountOff).toBe(100);
});

test("101 percent and an end before the start are both reported in one answer", async () => {
  const times = { startsAt: "2099-02-01T00:00:00Z", endsAt: "2099-01-01T00:00:00Z" };
  const input = { name: "Sale", quantity: 1, discount: { percentOff: 101 }, ...times };
  const { problems } = await app.admin.createCoupon({ input });
  expect(problems.map(({ path }) => path.join("."))).toEqual([
    "input.discount.percentOff",
    "input.endsAt",
  ]);
});
