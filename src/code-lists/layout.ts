// Works out from a file's first rows where its codes are.
import { holdsCode } from "./cells.ts";
import { columnsOf, isHeader, type LayoutChoices, type Obstacle } from "./columns.ts";
import { findTop, TOP_ROWS } from "./header.ts";
import { BROKEN_QUOTE, readHead, readRows, type Row } from "./rows.ts";

export interface Layout {
  separator: string;
  /** A name for each column: from the header, or else its number. */
  columns: string[];
  header: Row | null;
  /** The rows above the codes, other than the header. */
  titles: Row[];
  /** The first rows below those. */
  preview: Row[];
  /** The place of the code column in `columns`. Null only with an obstacle. */
  column: number | null;
  obstacle: Obstacle | null;
}

const SEPARATORS = [",", ";", "\t", "|"];
const SAMPLE_ROWS = 200;

/** Reads only the start of the file. With an obstacle, the rest is its best guess, to choose from. */
export async function readLayout(file: Blob, choices: LayoutChoices = {}): Promise<Layout> {
  let message = notText(await readHead(file));
  const samples = await Promise.all(
    SEPARATORS.map(async (separator) => {
      const { value = [] } = message ? {} : await readRows(file, separator).next();
      const rows = (value as Row[]).slice(0, SAMPLE_ROWS);
      return { separator, rows, fit: fitOf(rows, choices) };
    }),
  );
  const { separator, rows } = samples.reduce((best, it) => (it.fit > best.fit ? it : best));

  const { header = null, start = 0, column = null, obstacle = null } = findTop(rows, choices);
  const [above, preview] = [rows.slice(0, start), rows.slice(start)];
  const broken = above.find((row) => row.broken);
  if (broken) message ??= `Line ${broken.line} ${BROKEN_QUOTE}.`;
  if (preview.length === 0) message ??= "It has no codes.";
  return {
    separator,
    columns: columnsOf(header, preview),
    header,
    titles: above.filter((row) => row !== header),
    preview,
    column,
    obstacle: message ? { message } : obstacle,
  };
}

function notText(head: string): string | undefined {
  // The first bytes of a ZIP archive, which is what .xlsx, .ods and .numbers files are.
  if (head.startsWith("PK\x03\x04")) return "It is a workbook or an archive. Save it as CSV.";
  if (head.includes("\0")) {
    return "It is not UTF-8 text: perhaps UTF-16, or a workbook. Save it as CSV, in UTF-8.";
  }
  return /^\s*([{<]|\[\s*["{])/.test(head) ? "It is JSON, XML or HTML. Save it as CSV." : undefined;
}

/** The right separator brings out a header, and a code in each row. */
function fitOf(rows: Row[], choices: LayoutChoices): number {
  const count = (test: (cells: string[]) => boolean): number =>
    rows.filter(({ cells }) => test(cells)).length;
  const header = rows.slice(0, TOP_ROWS).filter(({ cells }) => isHeader(cells, choices));
  const widest = Math.max(0, ...header.map(({ cells }) => cells.length));
  const withCodes = count((cells) => cells.some(holdsCode)) + count(([first]) => holdsCode(first));
  return 2 * SAMPLE_ROWS * widest + withCodes;
}
