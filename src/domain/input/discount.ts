import { z } from "zod";
import { discountProblems, mergeDiscount, type DiscountPatch } from "../discount.ts";
import { currency, minorUnits, whole } from "./values.ts";

const percent = z
  .number()
  .refine((value) => value > 0 && value <= 100, { error: "must be above 0 and at most 100" })
  .refine((value) => Math.round(value * 100) / 100 === value, {
    error: "must have at most two decimals",
  });

const positiveAmount = whole(1, Number.MAX_SAFE_INTEGER);

/** Checks a rule across fields even if a field is bad, so that all problems come at once. */
export const evenIfFieldsFail = { when: ({ value }: { value: unknown }): boolean => value != null };

const terms = z.object(
  {
    percentOff: percent.nullish(),
    amountOff: positiveAmount.nullish(),
    currency: currency.nullish(),
    maxAmountOff: positiveAmount.nullish(),
    minSubtotal: minorUnits.nullish(),
  },
  { error: "must not be null" },
);

function toPatch({ percentOff, ...amounts }: z.output<typeof terms>): DiscountPatch {
  if (percentOff === undefined) return amounts;
  return { basisPoints: percentOff && Math.round(percentOff * 100), ...amounts };
}

export const discount = terms
  .superRefine((given, context) => {
    for (const problem of discountProblems({ ...given, basisPoints: given.percentOff })) {
      context.addIssue({ code: "custom", ...problem });
    }
  }, evenIfFieldsFail)
  .transform((given) => mergeDiscount({}, toPatch(given)));

/** The rules across terms are checked once it is merged with the stored discount. */
export const discountPatch = terms.transform(toPatch);

export const purchase = z.object({ subtotal: minorUnits, currency });
