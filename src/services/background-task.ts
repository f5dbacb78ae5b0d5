import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "../telemetry/log.ts";

/** Resolves once the round in progress has ended. */
export type Stop = () => Promise<void>;

const PAUSE_AFTER_FAILURE_MS = 1_000;

/** Runs `round` until stopped. Each round returns the milliseconds to pause before the next. */
export function repeat(
  task: string,
  log: Logger,
  round: (signal: AbortSignal) => Promise<number>,
): Stop {
  const stopper = new AbortController();
  const { signal } = stopper;
  const running = (async () => {
    while (!signal.aborted) {
      const pause = await round(signal).catch((err: unknown) => {
        log.warn({ err, task }, "background task failed");
        return PAUSE_AFTER_FAILURE_MS;
      });
      await sleep(pause, undefined, { signal }).catch(() => undefined);
    }
  })();
  return () => {
    stopper.abort();
    return running;
  };
}
