import { measure } from "./measure.js";

const FAMILIES = [
  [1, 2, 4, 8].map((size) => ({ size, pipeline: true })),
  [1, 2, 4, 8, 16, 32].map((size) => ({ size, pipeline: false })),
];
const PROBE_SHARE = 1 / 8;
const FINALISTS = 2;

export const describePool = ({ size, pipeline }) =>
  pipeline ? `${size} pipelined` : `pool of ${size}`;

/**
 * Ranks the baseline's ways to connect, fastest first. The best of each family run a second and
 * longer time, so that one lucky moment cannot decide.
 */
export async function rankPools(bench, server, load) {
  async function race(pools, share) {
    const results = [];
    for (const pool of pools.filter(({ size }) => size <= (load.connections ?? Infinity))) {
      await server.usePool(pool);
      const { rate } = await measure({ ...bench, seconds: bench.seconds * share }, server, load);
      results.push({ ...pool, rate });
    }
    const rates = results.map((pool) => `${describePool(pool)} ${Math.round(pool.rate)}/s`);
    console.error(`  probe: ${rates.join(", ")}`);
    return results.sort((a, b) => b.rate - a.rate);
  }
  const finalists = [];
  for (const family of FAMILIES) {
    finalists.push(...(await race(family, PROBE_SHARE)).slice(0, FINALISTS));
  }
  return race(finalists, 2 * PROBE_SHARE);
}
