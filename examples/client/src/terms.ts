import { code as iso4217 } from "currency-codes";
import type { TermsFragment } from "./operations.generated.ts";

/** Amounts are in ISO 4217's minor units. `Intl` has other digits for HUF, IDR, IQD and more. */
function money(minorUnits: number, currency: string | null): string {
  const digits = iso4217(currency ?? "")?.digits;
  const format = new Intl.NumberFormat(undefined, {
    style: "currency",
    currency: currency ?? undefined,
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
    trailingZeroDisplay: "stripIfInteger",
  });
  return format.format(minorUnits / 10 ** (format.resolvedOptions().maximumFractionDigits ?? 0));
}

export function headline({ percentOff, amountOff, currency, appliesTo }: TermsFragment): string {
  const size = amountOff === null ? `${percentOff}%` : money(amountOff, currency);
  // The stub is narrow, so a line may break after the currency's code.
  return `${size.replace("\u00a0", " ")} off${appliesTo === "SHIPPING" ? " shipping" : ""}`;
}

export function smallPrint(terms: TermsFragment): string {
  const { minSubtotal, maxAmountOff, currency, itemTags, excludedTags } = terms;
  const conditions = [
    minSubtotal ? `On orders of ${money(minSubtotal, currency)} or more` : "On any order",
    itemTags.length > 0 && `for ${itemTags.join(" or ")} only`,
    excludedTags.length > 0 && `not for ${excludedTags.join(" or ")}`,
    maxAmountOff && `up to ${money(maxAmountOff, currency)} off`,
  ];
  return conditions.filter(Boolean).join(", ");
}
