import { numeral } from "./numerals.ts";

export interface Progress {
  advance(steps: number): void;
  clear(): void;
}

const WIDTH = 24;
const REDRAW_MS = 100;

/** A bar on stderr, if that is a terminal. */
export function startProgress(label: string, total: number, wanted = true): Progress {
  if (!wanted || !process.stderr.isTTY) return { advance() {}, clear() {} };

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
