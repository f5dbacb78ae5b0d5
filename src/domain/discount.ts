import type { ConflictCode, Problem } from "./result.ts";

/** A discount's amounts in one currency, in minor units. */
interface CurrencyTerms {
  currency: string;
  amountOff?: number;
  maxAmountOff?: number;
  minSubtotal?: number;
}

/** Exactly one of `basisPoints` and `amountOff` is set. A term at its default is left out. */
export interface Discount extends Partial<CurrencyTerms> {
  /** Hundredths of a percent. */
  basisPoints?: number;
  otherCurrencies?: CurrencyTerms[];
  /** By default it applies to the goods. */
  appliesTo?: "SHIPPING";
  itemTags?: string[];
  excludedTags?: string[];
}

export interface Purchase {
  subtotal: number;
  currency: string;
  shipping?: number | null;
  lines?: { amount: number; tags: string[] }[] | null;
}

export interface Quote {
  reason: ConflictCode | null;
  amountOff: number;
  total: number;
}

/** The one money rule, for quotes and redemptions alike. */
export function quote(discount: Discount, purchase: Purchase): Quote {
  const terms = termsIn(discount, purchase.currency);
  if (!terms) return refusedQuote("CURRENCY_MISMATCH", purchase);
  if (purchase.subtotal < (terms.minSubtotal ?? 0)) {
    return refusedQuote("BELOW_MIN_SUBTOTAL", purchase);
  }
  const eligible = eligibleAmount(discount, purchase);
  if (eligible === null) return refusedQuote("NO_ELIGIBLE_ITEMS", purchase);

  const uncapped = terms.amountOff ?? shareOf(eligible, discount.basisPoints ?? 0);
  const amountOff = Math.min(uncapped, terms.maxAmountOff ?? Infinity, eligible);
  return { reason: null, amountOff, total: totalOf(purchase, amountOff) };
}

export function refusedQuote(reason: ConflictCode, purchase: Purchase): Quote {
  return { reason, amountOff: 0, total: totalOf(purchase, 0) };
}

export function totalOf({ subtotal, shipping }: Purchase, amountOff: number): number {
  return subtotal + (shipping ?? 0) - amountOff;
}

function termsIn(discount: Discount, currency: string): Partial<CurrencyTerms> | undefined {
  if ((discount.currency ?? currency) === currency) return discount;
  return discount.otherCurrencies?.find((terms) => terms.currency === currency);
}

export function targetOf({ appliesTo }: Discount): "GOODS" | "SHIPPING" {
  return appliesTo ?? "GOODS";
}

export function hasTags({ itemTags, excludedTags }: Discount): boolean {
  return itemTags !== undefined || excludedTags !== undefined;
}

/** What the discount is taken from, or null if it has tags and no line passes them. */
export function eligibleAmount(discount: Discount, purchase: Purchase): number | null {
  const shipping = discount.appliesTo === "SHIPPING" ? (purchase.shipping ?? 0) : null;
  if (!hasTags(discount)) return shipping ?? purchase.subtotal;

  const wanted = discount.itemTags && new Set(discount.itemTags.map(tagKey));
  const excluded = new Set(discount.excludedTags?.map(tagKey));
  const lines = (purchase.lines ?? []).filter(({ tags }) => {
    const keys = tags.map(tagKey);
    return (!wanted || keys.some((key) => wanted.has(key))) && !keys.some((it) => excluded.has(it));
  });
  if (lines.length === 0) return null;
  return shipping ?? lines.reduce((sum, { amount }) => sum + amount, 0);
}

function tagKey(tag: string): string {
  return tag.toLowerCase().normalize();
}

/** Rounds half up. The product can pass 2^53, so it is a BigInt. */
function shareOf(amount: number, basisPoints: number): number {
  return Number((BigInt(amount) * BigInt(basisPoints) + 5_000n) / 10_000n);
}

type Given<Terms> = { [Term in keyof Terms]?: Terms[Term] | null };

/** Terms to set, or with null to clear. */
export type DiscountPatch = Given<Discount>;

/** Absent terms are kept. A percentage clears the fixed amounts, and a fixed amount the percentage. */
export function mergeDiscount(discount: Discount, patch: DiscountPatch): Discount {
  const terms: DiscountPatch = { ...discount };
  if (patch.amountOff) terms.basisPoints = null;
  if (patch.basisPoints) {
    terms.amountOff = null;
    terms.otherCurrencies = discount.otherCurrencies?.map(({ amountOff, ...rest }) => rest);
  }
  return withoutNulls({ ...terms, ...patch });
}

function withoutNulls<Terms extends object>(
  terms: Terms,
): { [Term in keyof Terms]: NonNullable<Terms[Term]> } {
  return Object.fromEntries(Object.entries(terms).filter(([, value]) => value != null)) as never;
}

/** The rules across terms. A term that is itself bad still counts as given. */
export function discountProblems(terms: { [Term in keyof Discount]?: unknown }): Problem[] {
  const has = (term: keyof Discount): boolean => terms[term] != null;
  const problems: Problem[] = [];
  if (has("basisPoints") === has("amountOff")) {
    problems.push({ path: [], message: "must have exactly one of percentOff and amountOff" });
  }
  const others = (terms.otherCurrencies ?? []) as CurrencyTerms[];
  if (!has("currency") && (has("amountOff") || has("maxAmountOff") || has("minSubtotal"))) {
    problems.push({ path: ["currency"], message: "is required with any amount" });
  } else if (!has("currency") && others.length > 0) {
    problems.push({ path: ["currency"], message: "is required with otherCurrencies" });
  }
  others.forEach(({ currency, amountOff }, n) => {
    const at = (term: string): string[] => ["otherCurrencies", String(n), term];
    if (currency === terms.currency) {
      problems.push({ path: at("currency"), message: `repeats ${currency}` });
    }
    if (has("amountOff") && amountOff == null) {
      problems.push({ path: at("amountOff"), message: "is required with a fixed amount" });
    } else if (!has("amountOff") && amountOff != null) {
      problems.push({ path: at("amountOff"), message: "cannot go with a percentage" });
    }
  });
  return problems;
}

/** A discount, or a patch of one, in the API's own words. */
type DiscountInput = Given<Omit<Discount, "basisPoints" | "appliesTo" | "otherCurrencies">> &
  Given<{
    percentOff: number;
    appliesTo: "GOODS" | "SHIPPING";
    otherCurrencies: (Given<CurrencyTerms> & { currency: string })[];
  }>;

/** The default target and an empty list clear their terms, as null does. */
export function toDiscountPatch(given: DiscountInput): DiscountPatch {
  const { percentOff, appliesTo, otherCurrencies, ...rest } = given;
  const patch: DiscountPatch = rest;
  if (percentOff !== undefined) patch.basisPoints = percentOff && Math.round(percentOff * 100);
  if (appliesTo !== undefined) patch.appliesTo = appliesTo === "SHIPPING" ? appliesTo : null;
  if (otherCurrencies !== undefined) {
    patch.otherCurrencies = otherCurrencies && otherCurrencies.map((it) => withoutNulls(it));
  }
  for (const term of ["otherCurrencies", "itemTags", "excludedTags"] as const) {
    if (patch[term]?.length === 0) patch[term] = null;
  }
  return patch;
}

/** The terms in the API's own words. */
export function describeDiscount({ basisPoints, ...rest }: Discount): object {
  return basisPoints === undefined ? rest : { percentOff: basisPoints / 100, ...rest };
}
