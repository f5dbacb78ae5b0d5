// Which column has the codes, and how columns are named in choices and messages.
import { codeColumnsIn, codeIn, holdsCode, ISO_DATE, nameKey, ROUNDED } from "./cells.ts";
import type { Row } from "./rows.ts";

export interface LayoutChoices {
  /** The code column: its name, or its number from 1. */
  column?: string;
  /** The line of the header, above which all is skipped, or 0 if the first line is already a code. */
  headerLine?: number;
}

/** Why a list cannot be imported as it stands, and the choice that would settle it, if one would. */
export interface Obstacle {
  message: string;
  choose?: "column" | "headerLine" | "rows";
}

export interface ColumnFound {
  column?: number;
  obstacle?: Obstacle;
}

export const cellsAt = (rows: Row[], column: number): string[] =>
  rows.map(({ cells }) => cells[column] ?? "");

export const filled = ({ cells }: Row): number => cells.filter(Boolean).length;

export const isNumber = (text: string): boolean => /^\d+$/.test(text);

export function isHeader(cells: string[], { column }: LayoutChoices): boolean {
  const isChosen = column !== undefined && !isNumber(column) && placeOf(cells, column) !== null;
  return isChosen || codeColumnsIn(cells).length > 0;
}

/** The place of the column that a name or a number stands for. */
export function placeOf(columns: string[], chosen: string): number | null {
  const keyOf = (name: string): string => nameKey(name) || name;
  const named = (): number => columns.findIndex((name) => keyOf(name) === keyOf(chosen));
  const place = isNumber(chosen) ? Number(chosen) - 1 : named();
  return place >= 0 && place < columns.length ? place : null;
}

export function noSuchColumn(columns: string[], chosen: string): string {
  return `It has no column ${quoted(chosen)}. Its columns are ${listed(columns)}.`;
}

/** Text from the file, made safe and short enough for a message. */
export function quoted(text: string): string {
  const short = JSON.stringify(text.length > 70 ? `${text.slice(0, 70)}...` : text);
  return short.replace(/[\p{Control}\p{Format}]/gu, "\ufffd");
}

export const listed = (texts: string[]): string =>
  texts.slice(0, 30).map(quoted).join(", ") + (texts.length > 30 ? ", ..." : "");

export function columnsOf(header: Row | null, rows: Row[]): string[] {
  const length = header?.cells.length ?? Math.max(0, ...rows.map(({ cells }) => cells.length));
  return Array.from({ length }, (_, n) => header?.cells[n] || String(n + 1));
}

export function chooseColumn(
  header: Row | null,
  rows: Row[],
  { column: chosen }: LayoutChoices,
): ColumnFound {
  const columns = columnsOf(header, rows);
  const ask = (message: string): ColumnFound => ({ obstacle: { message, choose: "column" } });
  if (chosen !== undefined) {
    const column = placeOf(columns, chosen);
    return column === null ? ask(noSuchColumn(columns, chosen)) : { column };
  }
  if (columns.length === 1) return { column: 0 };
  const likely = likelyColumns(rows);
  const places = header ? codeColumnsIn(header.cells) : likely;
  if (places.length === 1) {
    const column = places[0] as number;
    // As where a campaign's promo code stands beside each customer's own code.
    const repeats = new Set(cellsAt(rows, column)).size <= rows.length / 3;
    if (!repeats || likely.length === 0) return { column };
    return ask(
      `Column ${quoted(columns[column] as string)} has few different codes, so another may be meant: ${listed(columns)}.`,
    );
  }
  if (places.length > 1) {
    const names = listed(places.map((n) => columns[n] as string));
    return ask(`Each row must have one code, and it could be in any of the columns ${names}.`);
  }
  return ask(
    header
      ? `None of its columns has a usual name for a code: ${listed(columns)}.`
      : "It has no header, and none of its columns looks like a list of codes.",
  );
}

/** Those that are mostly different codes. Rounded numbers count, since they were codes, and dates do not. */
export function likelyColumns(rows: Row[]): number[] {
  return columnsOf(null, rows).flatMap((_, n) => {
    const codes = cellsAt(rows, n).filter(
      (it) => ROUNDED.test(it) || (holdsCode(it) && !ISO_DATE.test(it)),
    );
    const isVaried = new Set(codes.map(codeIn)).size > codes.length / 2;
    return isVaried && codes.length > rows.length / 3 ? n : [];
  });
}
