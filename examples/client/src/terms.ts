import type { TermsFragment } from "./operations.generated.ts";

/** Amounts come in the currency's smallest unit, and not every currency has hundredths. */
function money(minorUnits: number, currency: string | null): string {
  const format = new Intl.NumberFormat(undefined, {
    style: "currency",
    currency: currency ?? undefined,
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
