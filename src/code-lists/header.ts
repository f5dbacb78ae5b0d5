// Tells titles and the header from the first codes. Where either reading could be right, it asks.
import { codeIn, hasDigit, holdsCode, isAlikeAny, isCodeName, judgeTopCell } from "./cells.ts";
import {
  cellsAt,
  chooseColumn,
  filled,
  isHeader,
  isNumber,
  likelyColumns,
  quoted,
} from "./columns.ts";
import type { ColumnFound, LayoutChoices, Obstacle } from "./columns.ts";
import type { Row } from "./rows.ts";
import { isFlag } from "./words.ts";

interface Top extends ColumnFound {
  header?: Row;
  /** The place among the rows of the first that holds a code. */
  start?: number;
}

/** How far down a header is looked for. */
export const TOP_ROWS = 20;

export function findTop(rows: Row[], choices: LayoutChoices): Top {
  const { headerLine } = choices;
  if (headerLine === 0) return { start: 0, ...chooseColumn(null, rows, choices) };
  const header = headerLine
    ? rows.find(({ line }) => line === headerLine)
    : findHeader(rows, choices);
  if (!header && !headerLine) return withoutKnownHeader(rows, choices);
  if (!header) {
    const message = `Line ${headerLine} is empty, or too far down to be a header.`;
    return { obstacle: { message, choose: "headerLine" } };
  }

  const start = rows.indexOf(header) + 1;
  const top = { header, start, ...chooseColumn(header, rows.slice(start), choices) };
  const doubtful = !headerLine && filled(header) === 1 && doubtfulRowAround(header, rows);
  return doubtful ? { ...top, obstacle: unsureOf(doubtful, doubtful.cells.at(-1)) } : top;
}

/** A name alone on its line may be a code among codes, or a title above a header of another name. */
function doubtfulRowAround(header: Row, rows: Row[]): Row | undefined {
  const place = rows.indexOf(header);
  const below = rows.slice(place + 1).map(({ cells }) => cells.at(-1) ?? "");
  const isWord = (cell: string): boolean => /^[A-Z][a-z]+$/.test(cell);
  const couldBeCode = ({ cells: [cell = ""] }: Row): boolean =>
    holdsCode(cell) && !isCodeName(cell) && (!isWord(cell) || judgeTopCell(cell, below) === "code");
  if (rows.slice(0, place).some(couldBeCode)) return header;
  const [next = "", ...rest] = below;
  return isWord(next) && rest.length > 0 && rest.every(hasDigit) ? rows[place + 1] : undefined;
}

/** A title may be a column's name too, as "Vouchers" is. The header is then the wider or the later. */
function findHeader(rows: Row[], choices: LayoutChoices): Row | undefined {
  const hasCode = ({ cells }: Row): boolean => cells.some((it) => hasDigit(it) && holdsCode(it));
  let header: Row | undefined;
  for (const [place, row] of rows.slice(0, TOP_ROWS).entries()) {
    if (!isHeader(row.cells, choices)) {
      if (header && hasCode(row) && filled(row) >= filled(header)) break;
      continue;
    }
    const below = rows.slice(place + 1);
    // As in "K7XQ2P,voucher".
    const isData = row.cells.some(
      (cell, n) => hasDigit(cell) && isAlikeAny(codeIn(cell), cellsAt(below, n).filter(holdsCode)),
    );
    const isTitle = filled(row) === 1 && isTable(below);
    if (!isData && !isTitle && filled(row) >= (header ? filled(header) : 0)) header = row;
  }
  return header;
}

function isTable(rows: Row[]): boolean {
  return rows.length > 0 && rows.filter((row) => filled(row) > 1).length > rows.length / 2;
}

/** Passes over titles until the first code. A row of several names among them is the header. */
function withoutKnownHeader(rows: Row[], choices: LayoutChoices): Top {
  const byName = choices.column !== undefined && !isNumber(choices.column);
  const guess = chooseColumn(null, rows, byName ? {} : choices);
  const column = guess.column ?? likelyColumns(rows)[0] ?? 0;
  for (const [start, row] of rows.slice(0, TOP_ROWS).entries()) {
    const below = rows.slice(start + 1);
    const cell = row.cells[column] ?? "";
    const isAboveTable = isTable(below);
    const verdict = judgeTopCell(cell, cellsAt(below, column));
    const isTitle = isAboveTable ? filled(row) === 1 && verdict !== "code" : verdict === "heading";
    if (isTitle) continue;
    if (isAboveTable && (verdict === "heading" || hasNamesOverValues(row, below))) {
      return { header: row, start: start + 1, ...chooseColumn(row, below, choices) };
    }
    const top = { start, ...chooseColumn(null, rows.slice(start), choices) };
    return verdict === "code" || top.obstacle ? top : { ...top, obstacle: unsureOf(row, cell) };
  }
  if (rows.length <= TOP_ROWS) return { start: rows.length };
  const message = `Its first ${TOP_ROWS} rows have neither a header nor a code.`;
  return { obstacle: { message, choose: "headerLine" } };
}

/** Whether the row has no digits, and has a word above a column of numbers, or of yes and no. */
function hasNamesOverValues({ cells }: Row, below: Row[]): boolean {
  const isValue = (cell: string): boolean =>
    isFlag(cell) || (hasDigit(cell) && !/\p{Letter}{2}/u.test(cell));
  const isName = (cell: string, n: number): boolean =>
    cell !== "" && !isFlag(cell) && cellsAt(below, n).every(isValue);
  return !hasDigit(cells.join()) && cells.some(isName);
}

function unsureOf({ line }: Row, cell = ""): Obstacle {
  const message = `Line ${line}, ${quoted(cell)}, could be a header or a code.`;
  return { message, choose: "headerLine" };
}
