// Why a row gives no code that can be trusted.
import { poolCodeProblem } from "../domain/code.ts";
import { codeIn, hasDigit, isCodeName, ROUNDED } from "./cells.ts";
import { cellsAt, listed, quoted, type LayoutChoices } from "./columns.ts";
import type { Layout } from "./layout.ts";
import { BROKEN_QUOTE, type Row } from "./rows.ts";
import { SPENT } from "./words.ts";

const OPEN_AS_TEXT = "Get the list again, and open its codes as text";
const KEEP_AS_TEXT = "If it is a code, put an apostrophe before it";

/** What a spreadsheet makes of the code DEC1. */
const DAY_AND_MONTH = /^\d\d?-(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)$/;
const TOTAL_OR_NULL = /^((sub|grand)?[_-]?totals?|null)$/i;

/** A row whose cells may have shifted can be neither filtered nor trusted. */
export function shapeProblemOf({ cells, broken }: Row, { columns }: Layout): string | null {
  if (broken) return BROKEN_QUOTE;
  if (cells.length <= columns.length) return null;
  return `has ${cells.length} cells where ${columns.length} ${columns.length > 1 ? "are" : "is"} expected: ${listed(cells)}`;
}

export function codeProblemOf(cell: string, { headerLine }: LayoutChoices): string | null {
  const code = codeIn(cell);
  if (code === "") return "has no code";
  if (ROUNDED.test(code)) {
    return `${quoted(code)} is a long number that a spreadsheet has rounded. ${OPEN_AS_TEXT}`;
  }
  const problem = poolCodeProblem(code);
  if (problem) return `${quoted(code)} ${problem}`;
  // A cell that is marked as text is believed.
  if (code !== cell) return null;
  if (DAY_AND_MONTH.test(code)) {
    return `${quoted(code)} looks like a code that a spreadsheet has turned into a date. ${KEEP_AS_TEXT}`;
  }
  if (hasDigit(code)) return null;
  // If the header's line was given, a cell that looks like a heading is taken as a code.
  const isHeading = headerLine === undefined && isCodeName(code);
  return isHeading || SPENT.test(code) || TOTAL_OR_NULL.test(code)
    ? `${quoted(code)} looks like a heading, a total or a missing value. ${KEEP_AS_TEXT}`
    : null;
}

/** One long number may end in zeros by chance, but five different ones in a row hardly do. */
export function cutNumbersProblem({ preview, column }: Layout): string | null {
  const codes = new Set(cellsAt(preview, column as number));
  return codes.size >= 5 && [...codes].every((code) => /^[1-9]\d{14}0+$/.test(code))
    ? `Its codes have only zeros after 15 digits, which is all that a spreadsheet keeps of a number. ${OPEN_AS_TEXT}.`
    : null;
}
