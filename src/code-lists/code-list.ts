// Reads a list of codes from a CSV or text file. It runs in Node and in a browser, in flat memory.
//
//   const report = await checkList(file, choices);
//   if (report.obstacle) ...  // Show it, with `report.layout` and `report.problems`, and ask again.
//   else for await (const codes of readCodes(file, report, 10_000)) await addCodes(codes);
import { codeIn } from "./cells.ts";
import { noSuchColumn, placeOf, quoted } from "./columns.ts";
import type { LayoutChoices, Obstacle } from "./columns.ts";
import { readLayout, type Layout } from "./layout.ts";
import { markersOf } from "./marks.ts";
import { codeProblemOf, cutNumbersProblem, shapeProblemOf } from "./problems.ts";
import { readRows, type Row } from "./rows.ts";

/** Keeps the rows that have the value, whatever its case, or with `not` those that lack it. */
export interface RowFilter {
  /** A name, or a number from 1. */
  column: string;
  value: string;
  not?: boolean;
}

export interface Choices extends LayoutChoices {
  /** A row must have one of the values that are wanted of each column, and none of the unwanted. */
  where?: RowFilter[];
  /** Takes rows that are marked as spent too. */
  allRows?: boolean;
}

/** A column that marks some of the selected rows as used, expired, inactive or unpublished. */
interface Mark {
  column: string;
  count: number;
  /** The first such row's line and cell. */
  line: number;
  value: string;
  /** What the first row that it does not mark has there, which is likely the value to filter by. */
  goodValue: string | null;
}

export interface Report {
  layout: Layout;
  choices: Choices;
  /** The selected rows that hold a valid code, repeats included. */
  codes: number;
  /** The rows that `where` left out. */
  leftOut: number;
  marks: Mark[];
  /** The first 100 of `problemCount`. */
  problems: { line: number; message: string }[];
  problemCount: number;
  /** Null if the list can be imported. */
  obstacle: Obstacle | null;
}

const PROBLEMS_KEPT = 100;

/** Reads the whole file, and says what importing it with these choices would take from it. */
export async function checkList(file: Blob, choices: Choices = {}): Promise<Report> {
  const layout = await readLayout(file, choices);
  const { columns } = layout;
  const counts = { codes: 0, leftOut: 0, problemCount: 0 };
  const report: Report = { layout, choices, ...counts, marks: [], problems: [], obstacle: null };
  const { where = [], allRows } = choices;
  const unknown = where.find(({ column }) => placeOf(columns, column) === null);
  if (layout.obstacle) return { ...report, obstacle: layout.obstacle };
  if (unknown) return { ...report, obstacle: { message: noSuchColumn(columns, unknown.column) } };

  const isSelected = createFilter(report);
  // Whoever asks for a column's value has decided about its marks.
  const decided = where.filter(({ not }) => !not).map(({ column }) => placeOf(columns, column));
  const watched = markersOf(layout, Date.now()).flatMap((isMarked, place) => {
    const column = columns[place] as string;
    const mark: Mark = { column, count: 0, line: 0, value: "", goodValue: null };
    return allRows || decided.includes(place) ? [] : { place, isMarked, mark };
  });

  for await (const rows of readBody(file, layout)) {
    for (const row of rows) {
      const { line, cells } = row;
      const shapeProblem = shapeProblemOf(row, layout);
      if (!shapeProblem && !isSelected(cells)) {
        report.leftOut += 1;
        continue;
      }
      const message = shapeProblem ?? codeProblemOf(cells[layout.column as number] ?? "", choices);
      if (!message) report.codes += 1;
      else if (++report.problemCount <= PROBLEMS_KEPT) report.problems.push({ line, message });
      for (const { place, isMarked, mark } of shapeProblem ? [] : watched) {
        const value = cells[place] ?? "";
        if (!isMarked(value, cells)) mark.goodValue ??= value;
        else if (++mark.count === 1) Object.assign(mark, { line, value });
      }
    }
  }
  report.marks = watched.map(({ mark }) => mark).filter(({ count }) => count > 0);
  return { ...report, obstacle: obstacleOf(report) };
}

/** The codes of a list that has no obstacle, in the file's order, `size` at a time. */
export async function* readCodes(
  file: Blob,
  report: Report,
  size: number,
): AsyncGenerator<string[]> {
  if (report.obstacle) throw new Error(report.obstacle.message);
  const isSelected = createFilter(report);
  let codes: string[] = [];
  for await (const rows of readBody(file, report.layout)) {
    for (const { cells } of rows) {
      if (isSelected(cells)) codes.push(codeIn(cells[report.layout.column as number]));
      if (codes.length < size) continue;
      yield codes;
      codes = [];
    }
  }
  if (codes.length > 0) yield codes;
}

/** The rows below the header. It comes again where files have been joined. */
async function* readBody(file: Blob, layout: Layout): AsyncGenerator<Row[]> {
  const firstLine = layout.preview[0]?.line ?? Infinity;
  const header = layout.header?.cells;
  const isHeader = (cells: string[]): boolean =>
    cells.length === header?.length && cells.every((cell, n) => cell === header[n]);
  for await (const rows of readRows(file, layout.separator)) {
    yield rows.filter(({ line, cells }) => line >= firstLine && !isHeader(cells));
  }
}

function createFilter({ layout, choices: { where = [] } }: Report): (cells: string[]) => boolean {
  const filters = where.map(({ column, value, not = false }) => ({
    place: placeOf(layout.columns, column) as number,
    value: value.trim().toLowerCase(),
    not,
  }));
  return (cells) => {
    const has = ({ place, value }: { place: number; value: string }): boolean =>
      (cells[place] ?? "").toLowerCase() === value;
    return filters.every((filter) =>
      filter.not
        ? !has(filter)
        : filters.some((other) => other.place === filter.place && !other.not && has(other)),
    );
  };
}

function obstacleOf({ layout, marks, problemCount, codes, leftOut }: Report): Obstacle | null {
  const cutNumbers = cutNumbersProblem(layout);
  if (cutNumbers) return { message: cutNumbers };
  if (marks.length > 0) {
    const examples = marks.map(
      ({ column, value, line }) => `column ${quoted(column)} is ${quoted(value)} on line ${line}`,
    );
    const message = `Some rows seem to be marked as used, expired or inactive, and importing them would revive their codes: ${examples.join(", and ")}.`;
    return { message, choose: "rows" };
  }
  if (problemCount > 0) {
    return {
      message: `${problemCount} of its rows ${problemCount > 1 ? "have" : "has"} no valid code.`,
    };
  }
  if (codes > 0) return null;
  return { message: leftOut > 0 ? "No row passes the filter." : "It has no codes." };
}
