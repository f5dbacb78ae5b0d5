// What the commands print: results on stdout, progress on stderr, and counts for people to read.
import { pipeline } from "node:stream/promises";
import { OperatorError } from "../domain/fault.ts";

/** Writes to stdout no faster than it is read. A reader that leaves, as `head` does, is no fault. */
export async function print(chunks: AsyncIterable<string>): Promise<void> {
  await pipeline(chunks, process.stdout, { end: false }).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") cannotWrite("the output", error);
  });
}

/** Names the target when the system refused the write, and passes any other failure on. */
export function cannotWrite(target: string, error: NodeJS.ErrnoException): never {
  throw error.syscall ? new OperatorError(`Cannot write ${target}: ${error.message}`) : error;
}

export const numeral = (n: number): string => n.toLocaleString("en");

export const counted = (n: number, one: string, many = `${one}s`): string =>
  `${numeral(n)} ${n === 1 ? one : many}`;

export interface Progress {
  advance(steps: number): void;
  clear(): void;
}

const WIDTH = 24;
const REDRAW_MS = 100;
const NO_BAR: Progress = { advance() {}, clear() {} };

/** A bar on stderr, if that is a terminal. */
export function startProgress(label: string, total: number): Progress {
  if (!process.stderr.isTTY) return NO_BAR;

  const draw = (line: string): void => {
    // A line that wraps could not be drawn over.
    process.stderr.write(`\r${line.slice(0, (process.stderr.columns || 80) - 1)}\x1b[K`);
  };
  let done = 0;
  let drawnAt = -Infinity;
  return {
    advance(steps) {
      done += steps;
      if (performance.now() - drawnAt < REDRAW_MS) return;
      drawnAt = performance.now();
      const bar = "#".repeat(Math.round((WIDTH * done) / total)).padEnd(WIDTH, "-");
      draw(`${label} [${bar}] ${numeral(done)} of ${numeral(total)}`);
    },
    clear: () => draw(""),
  };
}

/** For rows that go to the file `output`, or else to stdout. On a terminal they would tear the bar. */
export function startExportProgress(total: number, output: string | undefined): Progress {
  return total > 0 && (output || !process.stdout.isTTY)
    ? startProgress("Exporting", total)
    : NO_BAR;
}
