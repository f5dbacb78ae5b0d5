import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { availableParallelism, cpus, machine, totalmem, type } from "node:os";
import { format } from "prettier";
import { drawChart } from "./chart.js";
import { renderDuels, renderFigures } from "./tables.js";

const inRepository = (path) => new URL(`../../${path}`, import.meta.url);

function replaceBetweenMarkers(page, name, parts) {
  const region = new RegExp(`(?<=<!-- ${name} -->)[^]*(?=<!-- /${name} -->)`);
  assert(region.test(page), `docs/performance.md has lost its <!-- ${name} --> markers`);
  return page.replace(region, () => `\n\n${parts.join("\n\n")}\n\n`);
}

const printed = (command, flag, pattern) =>
  pattern.exec(spawnSync(command, [flag], { encoding: "utf8" }).stdout)?.[1];

async function packageVersion(name) {
  const manifest = await readFile(inRepository(`node_modules/${name}/package.json`), "utf8");
  return `${name} ${JSON.parse(manifest).version}`;
}

async function describeRun({ seconds, rounds, claims, postgresVersion }) {
  // Node does not know the names of Arm processors.
  const model = printed("lscpu", "--bytes", /Model name:\s+(.+)/) ?? cpus()[0].model;
  const memory = `${Math.round(totalmem() / 2 ** 30)} GiB`;
  const versions = [
    `Node ${process.versions.node}`,
    `PostgreSQL ${postgresVersion}`,
    `Redis ${printed("redis-server", "--version", /v=(\S+)/)}`,
    `wrk ${printed("wrk", "--version", /(\d+\.\d+\.\d+)/)}`,
    ...(await Promise.all(
      ["@apollo/server", "@prisma/client", "mercurius", "pg"].map(packageVersion),
    )),
  ];
  return [
    `- Command: \`npm run bench -- --seconds ${seconds} --rounds ${rounds} --claims ${claims} --save\``,
    `- Hardware: ${availableParallelism()} cores (${model}, ${machine()}), ${memory}, ${type()}`,
    `- Versions: ${versions.join(", ")}`,
  ].join("\n");
}

export async function saveReport(run) {
  const page = inRepository("docs/performance.md");
  let text = await readFile(page, "utf8");
  text = replaceBetweenMarkers(text, "rates", [
    "![Requests a second of coupond and of the baseline](images/performance.svg)",
    renderDuels(run.figures),
  ]);
  text = replaceBetweenMarkers(text, "figures", [
    await describeRun(run),
    renderFigures(run.figures),
  ]);
  await mkdir(inRepository("docs/images"), { recursive: true });
  await writeFile(inRepository("docs/images/performance.svg"), drawChart(run.figures));
  await writeFile(page, await format(text, { parser: "markdown" }));
}
