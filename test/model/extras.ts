/** Makes up the period limits, budgets, richer discounts and carts that part of the workload has. */
export function createExtras({ between, percent, pick }) {
  const inYen = (terms) => ({ currency: "USD", otherCurrencies: [{ currency: "JPY", ...terms }] });
  const limit = (scope, max) => ({ max, per: pick(["MINUTE", "HOUR", "DAY"]), scope });
  const budget = (currency) => ({ currency, amount: 50 * between(1, 30) });
  const choices = {
    periodLimits: () =>
      pick([
        [],
        [limit("COUPON", between(1, 8))],
        [limit("USER", between(1, 2))],
        [limit("COUPON", between(3, 8)), limit("USER", 1)],
      ]),
    timeZone: () => pick(["UTC", "Asia/Kathmandu", "America/New_York"]),
    budgets: () => pick([[], [budget("USD")], [budget("USD")], [budget("JPY"), budget("USD")]]),
    discount: () => ({
      ...pick([
        { amountOff: 50 * between(1, 8), ...inYen({ amountOff: 300, minSubtotal: 200 }) },
        { percentOff: between(1, 40), maxAmountOff: 700, ...inYen({ maxAmountOff: 100 }) },
      ]),
      ...(percent(35) && { appliesTo: "SHIPPING" }),
      ...(percent(25) && { itemTags: ["shoes", "hats"] }),
      ...(percent(25) && { excludedTags: ["sale"] }),
    }),
  };
  const choose = (fields) => Object.fromEntries(fields.map((field) => [field, choices[field]()]));
  const line = (amount) => ({ amount, tags: pick([[], ["Shoes"], ["hats"], ["hats", "SALE"]]) });

  return {
    settings: () => ({ ...choose(Object.keys(choices)), handsOutCodes: percent(25) }),
    patch: () =>
      percent(85)
        ? choose([pick(Object.keys(choices))])
        : { discount: { appliesTo: null, itemTags: null, otherCurrencies: null } },
    cart: () => ({
      subtotal: 1999,
      currency: percent(75) ? "USD" : "JPY",
      shipping: pick([0, 120, 499]),
      ...(percent(85) && { lines: [line(1500), line(499)] }),
    }),
  };
}
