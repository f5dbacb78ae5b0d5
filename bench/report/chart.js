import { duels, formatNumber } from "./tables.js";

const WIDTH = 760;
const BARS_LEFT = 246;
const BARS_WIDTH = 370;
const BAR = 18;
const ROW = 56;
const TOP = 84;

// The chart paints its own background, so it reads well even where the page's theme and the
// system's differ.
const STYLE = `
  text { font: 14px system-ui, -apple-system, "Segoe UI", Helvetica, Arial, sans-serif; fill: #1f2328 }
  .title { font-size: 17px } .strong, .title { font-weight: 600 } .end { text-anchor: end }
  .page { fill: #fff } .product { fill: #0969da } .baseline { fill: #9aa4af }
  @media (prefers-color-scheme: dark) {
    text { fill: #e6edf3 } .page { fill: #0d1117 } .product { fill: #4493f8 } .baseline { fill: #656c76 }
  }`;

const text = (x, y, content, style = "") =>
  `<text x="${x}" y="${y}" class="${style}">${content}</text>`;

const box = (x, y, width, height, style) =>
  `<rect x="${x}" y="${y}" width="${width}" height="${height}" rx="3" class="${style}"/>`;

/** Pairs of bars on one scale, for every workload that both servers ran. */
export function drawChart(figures) {
  const pairs = duels(figures);
  const fastest = Math.max(...pairs.flat().map(({ rate }) => rate));
  const height = TOP + pairs.length * ROW + 4;

  function bar({ rate }, y, style) {
    const width = Math.round((rate / fastest) * BARS_WIDTH);
    return [
      box(BARS_LEFT, y, width, BAR, style),
      text(BARS_LEFT + width + 6, y + 14, formatNumber(rate)),
    ];
  }

  const rows = pairs.flatMap(([product, baseline], index) => {
    const y = TOP + index * ROW;
    return [
      text(BARS_LEFT - 12, y + 24, product.label, "end"),
      ...bar(product, y, "product"),
      ...bar(baseline, y + BAR + 2, "baseline"),
      text(WIDTH - 20, y + 24, `${(product.rate / baseline.rate).toFixed(1)}x`, "strong end"),
    ];
  });

  return `${[
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" role="img">`,
    "<title>Requests a second of coupond and of the baseline</title>",
    `<style>${STYLE}\n</style>`,
    box(0, 0, WIDTH, height, "page"),
    text(20, 32, "Requests a second (more is better)", "title"),
    box(20, 48, 14, 14, "product"),
    text(40, 60, "coupond"),
    box(120, 48, 14, 14, "baseline"),
    text(140, 60, "Baseline: Mercurius with JIT, one prepared statement a request"),
    text(WIDTH - 20, 60, "Ratio", "strong end"),
    ...rows,
    "</svg>",
  ].join("\n")}\n`;
}
