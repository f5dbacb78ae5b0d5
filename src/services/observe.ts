import { Fault } from "../domain/fault.ts";
import { isRefusal, type Result } from "../domain/result.ts";
import { sampled, type Logger, type Trace } from "../telemetry/log.ts";
import type { Metrics } from "../telemetry/metrics.ts";

/** Runs a mutation and records how it went. */
export type Observe = <Outcome extends Result | Result[]>(
  mutation: string,
  trace: Trace,
  run: () => Promise<Outcome>,
) => Promise<Outcome>;

export function createObserver(metrics: Metrics, log: Logger): Observe {
  const logConflict = sampled((fields) => log.info(fields, "conflict"));

  function record(mutation: string, trace: Trace, result: Result): void {
    const success = result.kind === "claim" && result.replayed ? "REPLAYED" : "OK";
    const code = isRefusal(result) ? result.code : success;
    metrics.outcomes.inc({ mutation, code });
    if (result.kind !== "conflict") return;
    if (code === "VERSION_CONFLICT" || code === "CONTENDED") metrics.conflicts.inc({ mutation });
    const { current } = result;
    logConflict({
      requestId: trace.requestId,
      traceparent: trace.traceparent,
      mutation,
      code,
      id: current?.id,
      version: current?.version,
    });
  }

  return async (mutation, trace, run) => {
    const start = performance.now();
    try {
      const outcome = await run();
      for (const result of Array.isArray(outcome) ? outcome : [outcome])
        record(mutation, trace, result);
      return outcome;
    } catch (error) {
      const code = error instanceof Fault ? error.code : "INTERNAL_SERVER_ERROR";
      metrics.outcomes.inc({ mutation, code });
      throw error;
    } finally {
      metrics.latency.observe({ mutation }, (performance.now() - start) / 1000);
    }
  };
}
