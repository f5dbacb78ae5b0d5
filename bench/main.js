import { spawnSync } from "node:child_process";
import { Argument, InvalidArgumentError, program } from "commander";
import { INSTALL_COMMAND, programs } from "../test/support/programs.js";
import { saveReport } from "./report/save.js";
import { renderDuels, renderFigures, renderTargets } from "./report/tables.js";
import { runTrials } from "./run.js";
import { BACKUP_WORKLOADS } from "./workloads/backup.js";
import { BUDGET_WORKLOADS } from "./workloads/budgets.js";
import { COMMAND_WORKLOADS } from "./workloads/commands.js";
import { CONSOLE_WORKLOADS } from "./workloads/console.js";
import { CONTENTION_WORKLOADS } from "./workloads/contention.js";
import { FEWEST_CLAIMS, history } from "./workloads/history.js";
import { POOL_WORKLOADS } from "./workloads/pools.js";
import { PRUNE_WORKLOADS } from "./workloads/prune.js";
import { REQUEST_WORKLOADS } from "./workloads/requests.js";
import { REVOKE_WORKLOAD } from "./workloads/revoke.js";
import { RUSH_WORKLOADS } from "./workloads/rush.js";
import { SELECTIONS } from "./workloads/selections.js";
import { START_UP } from "./workloads/start-up.js";
import { STATS_WORKLOADS } from "./workloads/stats.js";
import { SUBSCRIBERS } from "./workloads/subscribers.js";
import { MEMORY_TARGET } from "./workloads/target.js";
import { USER_WORKLOADS } from "./workloads/users.js";
import { WEBHOOKS } from "./workloads/webhooks.js";

const WORKLOADS = {
  ...RUSH_WORKLOADS,
  ...CONTENTION_WORKLOADS,
  ...BUDGET_WORKLOADS,
  "start-up": START_UP,
  selections: SELECTIONS,
  subscribers: SUBSCRIBERS,
  revoke: REVOKE_WORKLOAD,
  webhooks: WEBHOOKS,
  ...REQUEST_WORKLOADS,
  ...POOL_WORKLOADS,
  ...STATS_WORKLOADS,
  ...USER_WORKLOADS,
  ...PRUNE_WORKLOADS,
  ...BACKUP_WORKLOADS,
  ...CONSOLE_WORKLOADS,
  ...COMMAND_WORKLOADS,
};

// Rounds for every workload would double the length of a full run.
const REPEATED_IN_FULL_RUN = [
  "hot",
  "slow-commit",
  "spread",
  "bulk-claim",
  "jwt",
  "one-connection",
  "instances",
  "console-rush",
];

const wholeFrom = (least) => (text) => {
  if (/^\d+$/.test(text) && Number(text) >= least) return Number(text);
  throw new InvalidArgumentError(`It must be a whole number, ${least} or more.`);
};

program
  .name("npm run bench --")
  .description("Measures coupond, and a hand-tuned baseline, on a throwaway PostgreSQL.")
  .addArgument(new Argument("[workload...]", "all by default").choices(Object.keys(WORKLOADS)))
  .option("--seconds <n>", "length of each measured turn", wholeFrom(1), 5)
  .option("--rounds <n>", "turns for each contender", wholeFrom(1), 3)
  .option("--claims <n>", "size of the long history", wholeFrom(FEWEST_CLAIMS), 1_000_000)
  .option("--profile", "write a CPU profile of each coupond thread, and print the folder")
  .option("--save", "rewrite the results and the chart of docs/performance.md")
  .parse();

const options = program.opts();
if (options.save && (program.args.length > 0 || options.profile)) {
  program.error("--save replaces all the results, so it takes no workload and no --profile.");
}
if (spawnSync("wrk").error) program.error("wrk is not installed. On Debian: apt-get install wrk");

const isNamed = program.args.length > 0;
const chosen = isNamed ? program.args : Object.keys(WORKLOADS);
// Better now than half an hour into a full run.
const missing = ["postgres", "redis", "chromium"].find((name) => !programs[name]);
if (missing && !isNamed)
  program.error(`${missing} is not installed. On Debian: ${INSTALL_COMMAND}`);
const gather = (pick, names = chosen) => [
  ...new Set(names.flatMap((name) => pick(WORKLOADS[name]) ?? [])),
];
const trialsOf = (names) => gather(({ trials }) => trials, names);

const { failures, ...results } = await runTrials(trialsOf(chosen), {
  ...options,
  repeated: trialsOf(isNamed ? chosen : REPEATED_IN_FULL_RUN).filter((trial) => trial !== history),
  probes: gather(({ probes }) => probes),
});
const targets = [
  ...gather(({ targets }) => (typeof targets === "function" ? targets(options) : targets)),
  MEMORY_TARGET,
];
const { figures } = results;
const tables = [renderFigures(figures), renderDuels(figures), renderTargets(figures, targets)];
console.log(`\n${tables.filter(Boolean).join("\n\n")}`);

if (failures.length > 0) program.error(`\nFailed: ${failures.join("; ")}`);
if (options.save) await saveReport({ ...results, ...options });
