import { z } from "zod";
import type { Discount } from "../discount.ts";
import { currency, minorUnits, whole } from "./values.ts";

const percent = z
  .number()
  .refine((value) => value > 0 && value <= 100, { error: "must be above 0 and at most 100" })
  .refine((value) => Math.round(value * 100) / 100 === value, {
    error: "must have at most two decimals",
  });

const positiveAmount = whole(1, Number.MAX_SAFE_INTEGER);

const isSet = (value: unknown): boolean => value !== null && value !== undefined;

/** Checks a rule across fields even if a field is bad, so that all problems come at once. */
export const evenIfFieldsFail = { when: ({ value }: { value: unknown }): boolean => isSet(value) };

export const discount = z
  .object(
    {
      percentOff: percent.nullish(),
      amountOff: positiveAmount.nullish(),
      currency: currency.nullish(),
      maxAmountOff: positiveAmount.nullish(),
      minSubtotal: minorUnits.nullish(),
    },
    { error: "must not be null" },
  )
  .refine((terms) => isSet(terms.percentOff) !== isSet(terms.amountOff), {
    error: "must have exactly one of percentOff and amountOff",
    ...evenIfFieldsFail,
  })
  .refine(
    (terms) =>
      isSet(terms.currency) ||
      ![terms.amountOff, terms.maxAmountOff, terms.minSubtotal].some(isSet),
    { error: "is required with any amount", path: ["currency"], ...evenIfFieldsFail },
  )
  .transform(({ percentOff, ...amounts }): Discount => {
    const terms = { basisPoints: percentOff && Math.round(percentOff * 100), ...amounts };
    return Object.fromEntries(Object.entries(terms).filter(([, value]) => isSet(value)));
  });

export const purchase = z.object({ subtotal: minorUnits, currency });
