/** Three significant digits for a small number, and all the digits of a large one. */
export function formatNumber(value) {
  if (!Number.isFinite(value)) return "";
  const digits = value < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 };
  return value.toLocaleString("en", digits);
}

const LATENCY = { "p50 ms": ({ p50 }) => p50, "p99 ms": ({ p99 }) => p99 };
const MEMORY = { "Peak RSS MB": ({ rss }) => rss };

const TABLES = {
  load: {
    title: "Under load",
    columns: {
      "Per second": ({ rate }) => rate,
      ...LATENCY,
      ...MEMORY,
      "Server CPU µs": ({ serverCpu }) => serverCpu,
      "PostgreSQL CPU µs": ({ postgresCpu }) => postgresCpu,
    },
  },
  latency: {
    title: "One request at a time",
    columns: { ...LATENCY, Requests: ({ count }) => count },
  },
  job: {
    title: "From start to finish",
    columns: {
      Seconds: ({ seconds }) => seconds,
      Items: ({ count }) => count,
      "Per second": ({ count, seconds }) => count / seconds,
      ...MEMORY,
    },
  },
};

const cells = (figure) =>
  Object.values(TABLES[figure.table].columns).map((read) => formatNumber(read(figure)));

/** One line of progress. */
export function describeFigure(figure, trial) {
  const headings = Object.keys(TABLES[figure.table].columns);
  const readings = cells(figure).flatMap((cell, at) => (cell ? `${headings[at]} ${cell}` : []));
  return `${figure.label === trial.name ? "" : `${figure.label}: `}${readings.join("; ")}`;
}

/** Markdown that also lines up in a terminal. The first column is text, and the rest are figures. */
function markdown(title, rows) {
  const widths = rows[0].map((_, at) => Math.max(3, ...rows.map((row) => row[at].length)));
  const rule = widths.map((width, at) => "-".repeat(width - 1) + (at ? ":" : "-"));
  const lines = [rows[0], rule, ...rows.slice(1)]
    .map((row) => row.map((cell, at) => (at ? cell.padStart(widths[at]) : cell.padEnd(widths[0]))))
    .map((row) => `| ${row.join(" | ")} |`);
  return rows.length > 1 ? [`### ${title}\n\n${lines.join("\n")}`] : [];
}

function targetRows(figures, targets) {
  return targets.flatMap(({ what, read, unit, goal, isMet }) => {
    const value = read(figures);
    if (!Number.isFinite(value)) return [];
    return [[what, formatNumber(value) + unit, goal, isMet(value) ? "yes" : "NO"]];
  });
}

/** The workloads that both servers ran, each as `[coupond's figure, the baseline's]`. */
export const duels = (figures) =>
  [...figures.values()]
    .map((figure) => [figure, figures.get(`${figure.label}, baseline`)])
    .filter(([, baseline]) => baseline);

const duelRow = ([product, baseline]) => [
  product.label,
  formatNumber(product.rate),
  formatNumber(baseline.rate),
  `${formatNumber(product.rate / baseline.rate)}x`,
];

const figureRow = (figure) => [
  figure.note ? `${figure.label} (${figure.note})` : figure.label,
  ...cells(figure),
];

export function renderTargets(figures, targets) {
  const heading = ["Measure", "Result", "Target", "Met"];
  return markdown("Targets", [heading, ...targetRows(figures, targets)]).join("");
}

export function renderDuels(figures) {
  const heading = ["Requests a second", "coupond", "Baseline", "Ratio"];
  return markdown("Against the baseline", [heading, ...duels(figures).map(duelRow)]).join("");
}

export function renderFigures(figures) {
  return Object.entries(TABLES)
    .flatMap(([name, { title, columns }]) =>
      markdown(title, [
        ["Workload", ...Object.keys(columns)],
        ...[...figures.values()].filter(({ table }) => table === name).map(figureRow),
      ]),
    )
    .join("\n\n");
}
