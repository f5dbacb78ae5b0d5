import { setTimeout as sleep } from "node:timers/promises";
import { Contention } from "../../domain/fault.ts";
import type { Metrics } from "../../telemetry/metrics.ts";

/** An attempt that a rival beat. It wrote nothing, so it can be made again. */
export const LOST = Symbol("lost");
export type Lost = typeof LOST;

const GIVE_UP_AFTER_MS = 3_000;
const LONGEST_PAUSE_MS = 32;

/** Repeats an attempt, with jittered back-off, until it wins or the time is up. */
export async function untilWon<Value>(
  metrics: Metrics,
  attempt: () => Promise<Value | Lost>,
): Promise<Value> {
  const deadline = performance.now() + GIVE_UP_AFTER_MS;
  for (let ceiling = 2; ; ceiling = Math.min(2 * ceiling, LONGEST_PAUSE_MS)) {
    const value = await attempt();
    if (value !== LOST) return value;
    if (performance.now() > deadline) throw new Contention("Every attempt lost its race.");
    metrics.retries.inc();
    await sleep(Math.random() * ceiling);
  }
}
