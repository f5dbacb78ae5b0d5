import assert from "node:assert/strict";
import { SERVICE_KEY } from "../../test/support/credentials.js";
import { cpuMicros, peakResidentMb } from "../servers/usage.js";
import { wrk } from "./wrk.js";

const CONNECTIONS = 256;
const WARM_UP_SHARE = 2 / 3;

/**
 * Gives the JIT compilers their time: longer for more instances, which share the requests and the
 * cores. It reads every answer, so a wrong one is shown in full.
 */
export function warmUp(bench, server, load) {
  const seconds = bench.seconds * WARM_UP_SHARE * server.instances.length;
  return measure({ ...bench, seconds }, server, { ...load, read: true });
}

/**
 * Puts a scenario's load on a server's instances, and fails unless the database agrees with the
 * requests sent. Answers are read only where rows cannot tell: when a good request writes nothing,
 * or `refusal` names another answer that is allowed. A refused request is not in the rate.
 * The time runs until the server has numbered and rolled up the last event.
 */
export async function measure({ seconds, postgresPid }, server, load) {
  const { connections = CONNECTIONS, token = SERVICE_KEY, rows, mark, refusal } = load;
  const marks = load.read || refusal || rows === 0 ? [mark, refusal].flat().filter(Boolean) : [];
  const items = await load.items(seconds);
  const bearers = load.bearers?.();
  const share = Math.floor(connections / server.instances.length);
  const pids = server.instances.map(({ pid }) => pid);
  await server.settle?.();

  const countBefore = await load.count();
  const cpuBefore = [cpuMicros(pids), cpuMicros([postgresPid])];
  const runs = await Promise.all(
    server.instances.map(({ url }) =>
      wrk(url, { ...load, token, items, bearers, marks, seconds, connections: share }),
    ),
  );
  const endedAt = performance.now();
  await server.settle?.();
  const elapsed = (Date.now() - Math.min(...runs.map(({ startedAt }) => startedAt))) / 1000;
  const cpuAfter = [cpuMicros(pids), cpuMicros([postgresPid])];
  const written = (await load.count()) - countBefore;

  const sum = (pick) => runs.reduce((total, run) => total + pick(run), 0);
  const worst = (field) => Math.max(...runs.map((run) => run[field]));
  const good = sum((run) => run.sent - (refusal ? run.tally.at(-1) : 0));
  assert(good > 0, "No request succeeded");
  const expected = load.rowsAfter?.(good) ?? good * rows;
  assert(written === expected, `Expected ${expected} rows to change, and ${written} did`);

  const count = good * (rows || 1);
  return {
    count,
    endedAt,
    seconds: elapsed,
    rate: count / elapsed,
    p50: worst("p50"),
    p99: worst("p99"),
    rss: Math.max(...pids.map(peakResidentMb)),
    serverCpu: (cpuAfter[0] - cpuBefore[0]) / count,
    postgresCpu: server.sql ? (cpuAfter[1] - cpuBefore[1]) / count : NaN,
    refused: 1 - good / sum((run) => run.sent),
  };
}
