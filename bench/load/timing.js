import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";

export const MOST_CALLS = 200;
const FEWEST_CALLS = 5;
const CALLS_BUDGET_MS = 1000;
const TIMEOUT_MS = 60_000;

export const percentile = (values, share) =>
  values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];

export async function secondsOf(work) {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

/** Times `send(index)` again and again, one call at a time. */
export async function timeCalls(send) {
  const deadline = performance.now() + CALLS_BUDGET_MS;
  const times = [];
  while (times.length < (performance.now() < deadline ? MOST_CALLS : FEWEST_CALLS)) {
    times.push(1000 * (await secondsOf(() => send(times.length))));
  }
  return { count: times.length, p50: percentile(times, 0.5), p99: percentile(times, 0.99) };
}

export async function until(isDone, what) {
  const deadline = performance.now() + TIMEOUT_MS;
  while (!isDone()) {
    assert(performance.now() < deadline, `Gave up waiting for ${what}`);
    await sleep(2);
  }
}
