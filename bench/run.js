import { sql, startPostgres } from "../test/support/postgres.js";
import { percentile } from "./load/timing.js";
import { describeFigure } from "./report/tables.js";
import { parentOf } from "./servers/usage.js";

/**
 * Runs the `repeated` trials once a round, so that contenders share the machine's slow moments.
 * Returns the median figures by label. A trial that fails has none, and is named in `failures`.
 */
export async function runTrials(trials, options) {
  const postgres = await startPostgres();
  const interrupt = () => postgres.stop().finally(() => process.exit(130));
  process.once("SIGINT", interrupt).once("SIGTERM", interrupt);
  try {
    const [{ pid, version }] = await sql(
      postgres.url,
      `SELECT pid, current_setting('server_version') AS version
       FROM pg_stat_activity WHERE backend_type = 'checkpointer'`,
    );
    const bench = { ...options, postgres, postgresPid: parentOf(pid) };
    return { ...(await runRounds(trials, bench)), postgresVersion: version.split(" ")[0] };
  } finally {
    await postgres.stop();
  }
}

async function runRounds(trials, bench) {
  const runs = new Map(trials.map((trial) => [trial, []]));
  const failures = [];
  for (let round = 1; round <= bench.rounds; round++) {
    for (const [trial, results] of runs) {
      const repeats = bench.repeated.includes(trial);
      if (round > 1 && !repeats) continue;
      console.error(`${trial.name}${repeats ? ` (${round} of ${bench.rounds})` : ""}`);
      try {
        results.push(await trial.run(bench));
        for (const figure of results.at(-1)) console.error(`  ${describeFigure(figure, trial)}`);
      } catch (error) {
        console.error(`  FAILED: ${error.message}`);
        failures.push(trial.name);
        runs.delete(trial);
      }
    }
  }
  const figures = [...runs.values()].flatMap((results) =>
    results[0].map((_, index) => medianFigure(results.map((result) => result[index]))),
  );
  return { figures: new Map(figures.map((figure) => [figure.label, figure])), failures };
}

function medianFigure(rounds) {
  const fields = Object.entries(rounds[0]).map(([field, value]) => {
    const values = rounds.map((figure) => figure[field]);
    if (typeof value !== "number") return [field, value];
    return [field, field === "rss" ? Math.max(...values) : percentile(values, 0.5)];
  });
  return Object.fromEntries(fields);
}
