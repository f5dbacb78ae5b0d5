import currencies from "currency-codes";
import { parseDecimal, toDecimal, toTyped } from "./numbers.ts";

export const CURRENCIES: string[] = currencies.codes();

const MINOR_DIGITS = new Map(currencies.data.map(({ code, digits }) => [code, digits]));

/** ISO 4217's minor units. `Intl` has other digits for HUF, IDR, COP, PKR, IQD and more. */
function minorDigits(currency: string): number {
  return MINOR_DIGITS.get(currency) ?? 2;
}

const formats = new Map<string, Intl.NumberFormat>();

function formatOf(currency: string, isShort: boolean): Intl.NumberFormat {
  const name = `${currency} ${isShort}`;
  const format =
    formats.get(name) ??
    new Intl.NumberFormat(undefined, {
      style: "currency",
      currency,
      minimumFractionDigits: minorDigits(currency),
      maximumFractionDigits: minorDigits(currency),
      trailingZeroDisplay: isShort ? "stripIfInteger" : "auto",
    });
  formats.set(name, format);
  return format;
}

export function formatMoney(units: number, currency: string): string {
  return formatOf(currency, false).format(toDecimal(units, minorDigits(currency)));
}

/** For sentences: "$10", not "$10.00". */
export function shortMoney(units: number, currency: string): string {
  return formatOf(currency, true).format(toDecimal(units, minorDigits(currency)));
}

export function typedMoney(units: number, currency: string, locale?: string): string {
  return toTyped(units, minorDigits(currency), locale);
}

/** Gives minor units. The currency's own code or symbol may come with the number, and no other. */
export function parseMoney(typed: string, currency: string, locale?: string): number {
  const signs = (["code", "symbol", "narrowSymbol"] as const).map(
    (currencyDisplay) =>
      new Intl.NumberFormat(locale, { style: "currency", currency, currencyDisplay })
        .formatToParts(1)
        .find(({ type }) => type === "currency")?.value ?? currency,
  );
  const plain = (text: string): string => text.normalize("NFKC").trim().toUpperCase();
  const text = plain(typed);
  const sign = signs.map(plain).find((sign) => text.startsWith(sign) || text.endsWith(sign));
  return parseDecimal(text.replace(sign ?? "", ""), minorDigits(currency), locale);
}
