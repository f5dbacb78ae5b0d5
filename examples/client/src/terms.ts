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

export function headline({ percentOff, amountOff, currency }: TermsFragment): string {
  return `${amountOff === null ? `${percentOff}%` : money(amountOff, currency)} off`;
}

export function smallPrint({ minSubtotal, maxAmountOff, currency }: TermsFragment): string {
  const orders = minSubtotal ? `orders of ${money(minSubtotal, currency)} or more` : "any order";
  return `On ${orders}${maxAmountOff ? `, up to ${money(maxAmountOff, currency)} off` : ""}`;
}
