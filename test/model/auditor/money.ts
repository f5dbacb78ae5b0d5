/** The money rule by long multiplication on decimal digits, as it would be done on paper. */
export function amountOffOnPaper(discount, order) {
  const { amountOff, maxAmountOff } = termsFor(discount, order);
  const base = baseOf(discount, order);
  const amount = amountOff ?? percentageOf(base, discount.percentOff);
  return [amount, maxAmountOff ?? base, base].reduce((a, b) => (a < b ? a : b));
}

/** Why the order does not qualify, if it does not. */
export function obstacleOnPaper(discount, order) {
  const terms = termsFor(discount, order);
  if (!terms) return "CURRENCY_MISMATCH";
  if (order.subtotal < terms.minSubtotal) return "BELOW_MIN_SUBTOTAL";
  return linesFor(discount, order)?.length === 0 ? "NO_ELIGIBLE_ITEMS" : null;
}

/** What a claim records of an order. One that does not qualify gets nothing off. */
export function saleOnPaper(discount, order) {
  const { subtotal, currency, shipping = 0 } = order;
  const amountOff = obstacleOnPaper(discount, order) ? 0 : amountOffOnPaper(discount, order);
  return { subtotal, currency, shipping, amountOff };
}

/** An order takes one claim on its goods and one on its shipping. */
export const isSameTarget = (a, b) => a.discount.appliesTo === b.discount.appliesTo;

const termsFor = (discount, { currency }) =>
  [discount, ...(discount.otherCurrencies ?? [])].find(
    (terms) => (terms.currency ?? currency) === currency,
  );

/** Undefined for a discount that has no tags. */
function linesFor({ itemTags, excludedTags }, { lines = [] }) {
  if (!itemTags && !excludedTags) return undefined;
  const hasAny = (line, tags) => line.tags.some((tag) => tags.includes(tag.toLowerCase()));
  return lines.filter(
    (line) => (!itemTags || hasAny(line, itemTags)) && !hasAny(line, excludedTags ?? []),
  );
}

function baseOf(discount, order) {
  if (discount.appliesTo === "SHIPPING") return order.shipping ?? 0;
  return linesFor(discount, order)?.reduce((sum, { amount }) => sum + amount, 0) ?? order.subtotal;
}

function percentageOf(subtotal, percent) {
  const hundredths = Number(percent.toFixed(2).replace(".", ""));
  let [product, carry] = ["", 0];
  for (const digit of [...`00000${subtotal}`].reverse()) {
    carry += Number(digit) * hundredths;
    product = `${carry % 10}${product}`;
    carry = Math.floor(carry / 10);
  }
  return Number(product.slice(0, -4)) + (product.at(-4) >= "5" ? 1 : 0);
}
