/** The money rule by long multiplication on decimal digits, as it would be done on paper. */
export function amountOffOnPaper(terms, subtotal) {
  const amount = terms.amountOff ?? percentageOf(subtotal, terms.percentOff);
  return [amount, terms.maxAmountOff ?? subtotal, subtotal].reduce((a, b) => (a < b ? a : b));
}

/** Why the order does not qualify, if it does not. */
export function obstacleOnPaper(terms, { subtotal, currency }) {
  if ((terms.currency ?? currency) !== currency) return "CURRENCY_MISMATCH";
  return subtotal < terms.minSubtotal ? "BELOW_MIN_SUBTOTAL" : null;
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
