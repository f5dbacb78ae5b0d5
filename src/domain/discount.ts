import type { ConflictCode, Problem } from "./result.ts";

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
  reason: ConflictCode | null;
  amountOff: number;
  total: number;
}

/** The one money rule, for quotes and redemptions alike. */
export function quote(discount: Discount, purchase: Purchase): Quote {
  const { subtotal } = purchase;
  const reason = obstacle(discount, purchase);
  if (reason) return refusedQuote(reason, purchase);

  const uncapped = discount.amountOff ?? shareOf(subtotal, discount.basisPoints ?? 0);
  const amountOff = Math.min(uncapped, discount.maxAmountOff ?? Infinity, subtotal);
  return { reason, amountOff, total: subtotal - amountOff };
}

export function refusedQuote(reason: ConflictCode, { subtotal }: Purchase): Quote {
  return { reason, amountOff: 0, total: subtotal };
}

function obstacle(discount: Discount, { subtotal, currency }: Purchase): Quote["reason"] {
  if (discount.currency && discount.currency !== currency) return "CURRENCY_MISMATCH";
  return subtotal < (discount.minSubtotal ?? 0) ? "BELOW_MIN_SUBTOTAL" : null;
}

/** Rounds half up. The product can pass 2^53, so it is a BigInt. */
function shareOf(amount: number, basisPoints: number): number {
  return Number((BigInt(amount) * BigInt(basisPoints) + 5_000n) / 10_000n);
}

/** Terms to set, or with null to clear. */
export type DiscountPatch = { [Term in keyof Discount]?: Discount[Term] | null };

/** Absent terms are kept. A percentage clears a fixed amount, and a fixed amount a percentage. */
export function mergeDiscount(discount: Discount, patch: DiscountPatch): Discount {
  const isNewKind = (patch.basisPoints ?? patch.amountOff ?? null) !== null;
  const terms = { ...discount, ...(isNewKind && { basisPoints: null, amountOff: null }), ...patch };
  return Object.fromEntries(Object.entries(terms).filter(([, value]) => value !== null));
}

/** The rules across terms. A term that is itself bad still counts as given. */
export function discountProblems(terms: { [Term in keyof Discount]?: unknown }): Problem[] {
  const has = (term: keyof Discount): boolean => (terms[term] ?? null) !== null;
  const problems: Problem[] = [];
  if (has("basisPoints") === has("amountOff")) {
    problems.push({ path: [], message: "must have exactly one of percentOff and amountOff" });
  }
  if (!has("currency") && (has("amountOff") || has("maxAmountOff") || has("minSubtotal"))) {
    problems.push({ path: ["currency"], message: "is required with any amount" });
  }
  return problems;
}

/** The terms in the API's own words. */
export function describeDiscount({ basisPoints, ...rest }: Discount): object {
  return basisPoints === undefined ? rest : { percentOff: basisPoints / 100, ...rest };
}
