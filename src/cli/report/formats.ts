import { inZone } from "../../domain/period.ts";
import { exactNumber, inertText } from "../../domain/spreadsheet.ts";
import { AMOUNTS, COUNTS, totalsByCurrency, type Totals } from "../../domain/stats.ts";
import type { DailyTotals } from "../../services/reports/daily.ts";
import { csvHeaderWithBom, csvLines } from "../csv.ts";

type Format = (pages: AsyncIterable<DailyTotals[]>, timeZone: string) => AsyncGenerator<string>;

export const FORMATS = { table, csv } satisfies Record<string, Format>;

/** Gives the date of a day's start. Every coupon has the same days, so each is worked out once. */
function datesIn(timeZone: string): (dayStart: number) => string {
  const dates = new Map<number, string>();
  return (dayStart) => {
    const date = dates.get(dayStart) ?? inZone(timeZone, dayStart).toPlainDate().toString();
    dates.set(dayStart, date);
    return date;
  };
}

/** Control characters would command the terminal, and those that set a direction reorder the line. */
const printable = (text: string): string =>
  text.replace(/[\p{Control}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu, "\uFFFD");

async function* csv(pages: AsyncIterable<DailyTotals[]>, timeZone: string): AsyncGenerator<string> {
  const dateOf = datesIn(timeZone);
  yield csvHeaderWithBom(["day", "couponId", "code", "name", "currency", ...COUNTS, ...AMOUNTS]);
  for await (const page of pages) {
    const records = page.map(({ dayStart, coupon, ...totals }) => [
      dateOf(dayStart),
      coupon.id,
      inertText(coupon.code ?? ""),
      inertText(printable(coupon.name)),
      totals.currency,
      ...COUNTS.map((count) => totals[count]),
      ...AMOUNTS.map((amount) => exactNumber(totals[amount])),
    ]);
    yield csvLines(records);
  }
}

const HEADINGS = [
  "Day",
  "Currency",
  "Claims",
  "Cancelled",
  "Redeemed",
  "Reversed",
  "Subtotal",
  "Amount off",
  "Refunded",
];
const TEXT_COLUMNS = 2;
const NUMERALS = new Intl.NumberFormat("en");

/** A block for each coupon, under its name: so no column depends on how wide a name is drawn. */
async function* table(
  pages: AsyncIterable<DailyTotals[]>,
  timeZone: string,
): AsyncGenerator<string> {
  const dateOf = datesIn(timeZone);
  let overall: Totals[] = [];
  for await (const page of pages) {
    for (const coupon of new Set(page.map((row) => row.coupon))) {
      const days = page.filter((row) => row.coupon === coupon);
      const title = [printable(coupon.name), coupon.code, coupon.id].filter(Boolean).join("  ");
      yield block(
        title,
        days.map((totals) => cellsOf(dateOf(totals.dayStart), totals)),
      );
    }
    overall = totalsByCurrency([...overall, ...page]);
  }
  if (overall.length === 0) return yield `Nothing happened on those days (${timeZone}).\n`;
  yield block(
    "Total",
    overall.map((totals) => cellsOf("All", totals)),
  );
  yield `Days are in ${timeZone}. Amounts are in each currency's smallest unit, such as cents.\n`;
}

/** Claims and cancellations have no currency, and the rest has one. */
function cellsOf(day: string, totals: Totals): string[] {
  const numbers = [...COUNTS, ...AMOUNTS].map((name) => {
    const hasCurrency = name !== "claims" && name !== "cancellations";
    return hasCurrency === (totals.currency !== "") ? NUMERALS.format(totals[name]) : "";
  });
  return [day, totals.currency, ...numbers];
}

function block(title: string, rows: string[][]): string {
  const widths = HEADINGS.map((heading, n) =>
    rows.reduce(
      (width, cells) => Math.max(width, cells[n]?.length ?? 0),
      n === 0 ? 10 : heading.length,
    ),
  );
  const lines = [HEADINGS, ...rows].map((cells) =>
    cells
      .map((cell, n) =>
        n < TEXT_COLUMNS ? cell.padEnd(widths[n] ?? 0) : cell.padStart(widths[n] ?? 0),
      )
      .join("  ")
      .trimEnd(),
  );
  return `${title}\n${lines.join("\n")}\n\n`;
}
