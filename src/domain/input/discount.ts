import { z } from "zod";
import { discountProblems, mergeDiscount, toDiscountPatch } from "../discount.ts";
import { LIMITS } from "../limits.ts";
import { currency, distinct, list, minorUnits, prose, whole } from "./values.ts";

const percent = z
  .number()
  .refine((value) => value > 0 && value <= 100, { error: "must be above 0 and at most 100" })
  .refine((value) => Math.round(value * 100) / 100 === value, {
    error: "must have at most two decimals",
  });

const positiveAmount = whole(1, Number.MAX_SAFE_INTEGER);

/** Checks a rule across fields even if a field is bad, so that all problems come at once. */
export const evenIfFieldsFail = { when: ({ value }: { value: unknown }): boolean => value != null };

export const tags = list(
  prose(LIMITS.tagLength).min(1, { error: "must not be blank" }),
  LIMITS.tags,
  "tags",
);

const amounts = {
  amountOff: positiveAmount.nullish(),
  maxAmountOff: positiveAmount.nullish(),
  minSubtotal: minorUnits.nullish(),
};

/** A list of one item for each currency. */
export function byCurrency<Item extends { currency: string }>(
  item: z.ZodType<Item>,
): z.ZodType<Item[]> {
  return list(item, LIMITS.currencies, "currencies").superRefine(
    distinct("currency", (it) => it.currency),
  );
}

const terms = z.object(
  {
    percentOff: percent.nullish(),
    currency: currency.nullish(),
    ...amounts,
    otherCurrencies: byCurrency(z.object({ currency, ...amounts })).nullish(),
    appliesTo: z.enum(["GOODS", "SHIPPING"]).nullish(),
    itemTags: tags.nullish(),
    excludedTags: tags.nullish(),
  },
  { error: "must not be null" },
);

export const discount = terms
  .superRefine((given, context) => {
    for (const problem of discountProblems({ ...given, basisPoints: given.percentOff })) {
      context.addIssue({ code: "custom", ...problem });
    }
  }, evenIfFieldsFail)
  .transform((given) => mergeDiscount({}, toDiscountPatch(given)));

/** The rules across terms are checked once it is merged with the stored discount. */
export const discountPatch = terms.transform(toDiscountPatch);
