// A trial is `{ name, run }`: `run` starts what it needs and returns labelled figures. Workloads
// that share a trial share its figures.
import { V8_FLAGS, YOUNG_GENERATION_MB } from "../../dist/cli/serve.js";
import { measure, warmUp } from "../load/measure.js";
import { describePool, rankPools } from "../load/pool-probe.js";
import { withBaseline } from "../servers/baseline.js";
import { withProduct } from "../servers/product.js";

/** V8 divides the young generation into three semi-spaces. */
const TUNED_HEAP = [...V8_FLAGS, `--max-semi-space-size=${YOUNG_GENERATION_MB / 3}`];

async function warmLoad(bench, server, scenario, { connections, refusal }) {
  const load = { ...(await scenario(server)), connections, refusal };
  await warmUp(bench, server, load);
  return load;
}

export function productTurn(name, scenario, options = {}) {
  const run = (bench) =>
    withProduct(bench, options, async (server) => {
      const load = await warmLoad(bench, server, scenario, options);
      const figure = await measure(bench, server, load);
      const note = figure.refused > 0 ? `${(100 * figure.refused).toFixed(1)}% refused` : undefined;
      return [{ ...figure, table: "load", label: name, note, bounded: !options.embedded }];
    });
  return { name, run };
}

/**
 * The baseline at its `best`, at its best with a `plain` pg.Pool, and with a `tunedHeap` as coupond
 * has. One probe serves all three.
 */
export function baselineTurns(workload, scenario, options = {}) {
  const withLoad = (bench, pool, work, nodeFlags) =>
    withBaseline(bench, { ...options, pool, nodeFlags }, async (server) =>
      work(bench, server, await warmLoad(bench, server, scenario, options)),
    );
  let ranking;
  const turn = (name, isAllowed, nodeFlags) => ({
    name,
    async run(bench) {
      ranking ??= await withLoad(bench, { size: 1, pipeline: true }, rankPools);
      const pool = ranking.find(isAllowed);
      const figure = await withLoad(bench, pool, measure, nodeFlags);
      return [{ ...figure, table: "load", label: name, note: describePool(pool) }];
    },
  });
  return {
    best: turn(`${workload}, baseline`, () => true),
    plain: turn(`${workload}, unpipelined baseline`, ({ pipeline }) => !pipeline),
    tunedHeap: turn(`${workload}, baseline with a tuned heap`, () => true, TUNED_HEAP),
  };
}
