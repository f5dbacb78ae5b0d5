import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { quote } from "../../src/domain/discount.ts";
import { PROPERTY_SETTINGS } from "./builders.ts";

const MOST = Number.MAX_SAFE_INTEGER;
const amount = fc.oneof(fc.integer({ min: 1, max: 5000 }), fc.integer({ min: 1, max: MOST }));
const tags = fc.subarray(["a", "b", "c"]);
const someTags = fc.subarray(["a", "b", "c"], { minLength: 1 });

const discounts = fc.boolean().chain((isFixed) => {
  const termsIn = (currency) =>
    fc.record(
      {
        currency: fc.constant(currency),
        maxAmountOff: amount,
        ...(isFixed && { amountOff: amount }),
      },
      { requiredKeys: isFixed ? ["currency", "amountOff"] : ["currency"] },
    );
  const rest = fc.record(
    { appliesTo: fc.constant("SHIPPING"), itemTags: someTags, excludedTags: someTags },
    { requiredKeys: [] },
  );
  return fc
    .tuple(termsIn("USD"), termsIn("JPY"), rest, fc.integer({ min: 1, max: 10_000 }))
    .map(([main, other, rest, basisPoints]) => ({
      ...main,
      ...rest,
      ...(!isFixed && { basisPoints }),
      otherCurrencies: [other],
    }));
});

/** Shipping and three lines, cut from a whole that can be the largest amount. */
const purchases = fc
  .tuple(
    fc.array(amount, { minLength: 3, maxLength: 3 }),
    fc.oneof(amount, fc.constant(MOST)),
    fc.tuple(tags, tags, tags),
    fc.constantFrom("USD", "JPY"),
  )
  .map(([cuts, whole, tagLists, currency]) => {
    const marks = [0, ...cuts, whole].sort((a, b) => a - b);
    const lines = tagLists.map((tags, n) => ({ tags, amount: marks[n + 1] - marks[n] }));
    return { currency, lines, subtotal: marks[3], shipping: marks[4] - marks[3] };
  });

test("a discount is exact, and never exceeds what it applies to, in any currency", () => {
  fc.assert(
    fc.property(discounts, purchases, (discount, purchase) => {
      const { itemTags, excludedTags = [], basisPoints, appliesTo } = discount;
      const lines = purchase.lines.filter(
        ({ tags }) =>
          (itemTags?.some((tag) => tags.includes(tag)) ?? true) &&
          !excludedTags.some((tag) => tags.includes(tag)),
      );
      const base = appliesTo
        ? BigInt(purchase.shipping)
        : lines.reduce((sum, it) => sum + BigInt(it.amount), 0n);
      const terms = purchase.currency === "USD" ? discount : discount.otherCurrencies[0];
      const asked = basisPoints
        ? (2n * base * BigInt(basisPoints) + 10_000n) / 20_000n
        : BigInt(terms.amountOff);
      const due = [asked, base, BigInt(terms.maxAmountOff ?? MOST)].reduce((a, b) =>
        a < b ? a : b,
      );

      const { reason, amountOff, total } = quote(discount, purchase);
      expect([reason, BigInt(amountOff)]).toEqual(
        lines.length > 0 ? [null, due] : ["NO_ELIGIBLE_ITEMS", 0n],
      );
      expect(BigInt(total) + BigInt(amountOff)).toBe(
        BigInt(purchase.subtotal) + BigInt(purchase.shipping),
      );
    }),
    { ...PROPERTY_SETTINGS, numRuns: 10 * PROPERTY_SETTINGS.numRuns },
  );
});
