/** Thrown for text that cannot be read. Its message tells the person who typed it why. */
export class Unreadable extends Error {}

export function formatCount(count: number): string {
  return count.toLocaleString();
}

/** For example "1 claim" and "2,000 claims". */
export function counted(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

function decimalMark(locale?: string): string {
  return (0.5).toLocaleString(locale).includes(",") ? "," : ".";
}

/** Exactly, with a point: 123450 with two decimals is "1234.50". */
export function toDecimal(units: number, decimals: number): `${number}` {
  const digits = String(Math.abs(units)).padStart(decimals + 1, "0");
  const point = digits.length - decimals;
  const fraction = decimals > 0 ? `.${digits.slice(point)}` : "";
  return `${units < 0 ? "-" : ""}${digits.slice(0, point)}${fraction}` as `${number}`;
}

/** As a person would type it, in a form that `parseDecimal` reads back. */
export function toTyped(units: number, decimals: number, locale?: string): string {
  return toDecimal(units, decimals).replace(/\.0+$/, "").replace(".", decimalMark(locale));
}

/** In threes, or as in India, where 12,34,567 is 1,234,567. */
const GROUPED = /^(\d+|[1-9]\d{0,2}([ .,])\d{3}(\2\d{3})*|[1-9]\d?(,\d\d)+,\d{3})$/;

/** Reads 1,234.50, 1.234,50 or 1 234 as a whole number of units, each 10^-decimals. */
export function parseDecimal(typed: string, decimals: number, locale?: string): number {
  const text = typed
    .normalize("NFKC")
    .trim()
    .replace(/[\s'’]+/g, " ");
  if (/^[-−]/.test(text)) throw new Unreadable("It cannot be negative.");
  if (!/^[\d .,]*\d$/.test(text)) {
    throw new Unreadable(
      `Enter a number, such as ${toTyped(1250, Math.min(decimals, 2), locale)}.`,
    );
  }
  const [whole, fraction] = splitAtDecimalMark(text, decimals, locale);
  if (!GROUPED.test(whole || "0")) {
    throw new Unreadable("Its separators are out of place. Type it without any between thousands.");
  }
  if (/[1-9]/.test(fraction.slice(decimals))) {
    throw new Unreadable(
      decimals === 0 ? "It must be a whole number." : `It can have at most ${decimals} decimals.`,
    );
  }
  const units = Number(
    whole.replace(/\D/g, "") + fraction.padEnd(decimals, "0").slice(0, decimals),
  );
  if (!Number.isSafeInteger(units)) throw new Unreadable("It is too large.");
  return units;
}

function splitAtDecimalMark(text: string, decimals: number, locale?: string): [string, string] {
  const [, whole = "", mark, fraction = ""] = /^(.*)([.,])(\d+)$/.exec(text) ?? [];
  if (!mark || whole.includes(mark)) return [text, ""];
  const isDecimalMark = mark === decimalMark(locale);
  if (fraction.length !== 3 || !/^[1-9]\d{0,2}$/.test(whole)) {
    // Where a comma marks thousands, 1000,000 is a slip for a million, and never means 1000.
    const isSlip = !isDecimalMark && fraction.length > decimals && /^[1-9]/.test(whole);
    return isSlip ? [text, ""] : [whole, fraction];
  }

  // 1,234 could be either. It is read only if the currency and the person's own custom agree.
  if (isDecimalMark && decimals >= 3) return [whole, fraction];
  if (decimals === 0 || (!isDecimalMark && decimals < 3)) return [text, ""];
  throw new Unreadable(
    `“${text}” is unclear: the “${mark}” could mark thousands or decimals. For thousands, type ${whole}${fraction}.`,
  );
}

/** What was read, or why it could not be. */
export function attempt<Value>(read: () => Value): { value?: Value; problem?: string } {
  try {
    return { value: read() };
  } catch (error) {
    if (error instanceof Unreadable) return { problem: error.message };
    throw error;
  }
}
