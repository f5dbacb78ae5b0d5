// Reads a file's rows a slice at a time, so that memory stays flat.
import Papa from "papaparse";

export interface Row {
  /** The line on which it starts, from 1. */
  line: number;
  /** Trimmed, and without the empty ones at the end. */
  cells: string[];
  /** A quote in it is not closed properly, so it may have swallowed other rows. */
  broken: boolean;
}

export const BROKEN_QUOTE = "has a quote that is not closed where its cell ends";

const SLICE_BYTES = 256 * 1024;
/** A longer row is an unclosed quote, and reading on would bring the whole file into memory. */
const LONGEST_ROW = 1024 * 1024;

/** The start of the file, as text. */
export function readHead(file: Blob): Promise<string> {
  return file.slice(0, SLICE_BYTES).text();
}

/** The rows that are not empty, in runs. */
export async function* readRows(file: Blob, separator: string): AsyncGenerator<Row[]> {
  const decoder = new TextDecoder();
  const parse = createRowParser(separator);
  for (let start = 0; start < file.size; start += SLICE_BYTES) {
    const bytes = await file.slice(start, start + SLICE_BYTES).arrayBuffer();
    const stream = start + SLICE_BYTES < file.size;
    const { rows, stuck } = parse(decoder.decode(bytes, { stream }), stream);
    yield rows;
    if (stuck) return;
  }
}

/** Takes the text piece by piece, and keeps an unfinished row until the next piece. */
function createRowParser(
  delimiter: string,
): (piece: string, hasMore: boolean) => { rows: Row[]; stuck: boolean } {
  // Papa Parse takes one kind of line end, and a quote only at the very start of a cell.
  const paddedQuote = new RegExp(`(^|[${delimiter}])[ \u00a0]+"`, "gm");
  const parser = new Papa.Parser({ delimiter, newline: "\n" });
  let rest = "";
  let line = 1;

  return (piece, hasMore) => {
    const joined = rest + piece;
    // It may be the first half of a CRLF.
    const held = hasMore && joined.endsWith("\r") ? "\r" : "";
    const text = joined
      .slice(0, joined.length - held.length)
      .replace(/\r\n?/g, "\n")
      .replace(paddedQuote, '$1"');
    const { data, errors, meta } = parser.parse(
      hasMore ? text : `${text}\n`,
      0,
      hasMore,
    ) as Papa.ParseResult<string[]>;
    rest = text.slice(meta.cursor) + held;

    const broken = new Set(errors.map(({ row }) => row));
    const rows: Row[] = [];
    data.forEach((raw, n) => {
      const cells = raw.map((cell) => cell.trim());
      while (cells.at(-1) === "") cells.pop();
      if (cells.length > 0) rows.push({ line, cells, broken: broken.has(n) });
      line += 1;
      for (const cell of raw) if (cell.includes("\n")) line += cell.split("\n").length - 1;
    });
    const stuck = rest.length > LONGEST_ROW;
    if (stuck) rows.push({ line, cells: [rest.slice(0, 80)], broken: true });
    return { rows, stuck };
  };
}
