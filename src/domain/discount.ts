/** Amounts are minor units. Exactly one of `basisPoints` and `amountOff` is set. */
export interface Discount {
  /** Hundredths of a percent. */
  basisPoints?: number;
  amountOff?: number;
  currency?: string;
  maxAmountOff?: number;
  minSubtotal?: number;
}

export interface Purchase {
  subtotal: number;
  currency: string;
}

export interface Quote {
  reason: "CURRENCY_MISMATCH" | "BELOW_MIN_SUBTOTAL" | null;
  amountOff: number;
  total: number;
}

/** The one money rule, for quotes and redemptions alike. */
export function quote(discount: Discount, purchase: Purchase): Quote {
  const { subtotal } = purchase;
  const reason = obstacle(discount, purchase);
  if (reason) return { reason, amountOff: 0, total: subtotal };

  const uncapped = discount.amountOff ?? shareOf(subtotal, discount.basisPoints ?? 0);
  const amountOff = Math.min(uncapped, discount.maxAmountOff ?? Infinity, subtotal);
  return { reason, amountOff, total: subtotal - amountOff };
}

function obstacle(discount: Discount, { subtotal, currency }: Purchase): Quote["reason"] {
  if (discount.currency && discount.currency !== currency) return "CURRENCY_MISMATCH";
  return subtotal < (discount.minSubtotal ?? 0) ? "BELOW_MIN_SUBTOTAL" : null;
}

/** Rounds half up. The product can pass 2^53, so it is a BigInt. */
function shareOf(amount: number, basisPoints: number): number {
  return Number((BigInt(amount) * BigInt(basisPoints) + 5_000n) / 10_000n);
}

/** The terms in the API's own words. */
export function describeDiscount({ basisPoints, ...rest }: Discount): object {
  return basisPoints === undefined ? rest : { percentOff: basisPoints / 100, ...rest };
}
