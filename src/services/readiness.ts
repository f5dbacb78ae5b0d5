import { setTimeout as sleep } from "node:timers/promises";
import type { Database } from "../db/database.ts";
import { probeWrite } from "../db/health.ts";
import { probeRedis, type Redis } from "../redis/connect.ts";

const PROBE_TIMEOUT_MS = 1_000;
/** Anyone may ask, so this is the least time between the starts of two probes. */
const PROBE_INTERVAL_MS = 100;

/** Whether a claim could be written now. `locks` is Redis, if the strategy needs it. */
export function createReadiness(db: Database, locks: Redis | undefined): () => Promise<boolean> {
  let shared: Promise<boolean> | undefined;
  let nextAt = 0;

  function probe(): Promise<boolean> {
    const written = sleep(Math.max(nextAt - performance.now(), 0))
      .then(() => {
        nextAt = performance.now() + PROBE_INTERVAL_MS;
        return Promise.allSettled([probeWrite(db), locks && probeRedis(locks)]);
      })
      .then((outcomes) => outcomes.every(({ status }) => status === "fulfilled"))
      // Until a probe that hangs has ended, no other starts, and the answer stays no.
      .finally(() => (shared = undefined));
    return Promise.race([written, sleep(PROBE_TIMEOUT_MS, false, { ref: false })]);
  }

  return () => (shared ??= probe());
}
