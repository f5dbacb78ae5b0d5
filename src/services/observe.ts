import { Fault } from "../domain/fault.ts";
import { isRefusal, type Result } from "../domain/result.ts";
import { sampled, type Logger, type Trace } from "../telemetry/log.ts";
import type { Metrics } from "../telemetry/metrics.ts";

/** Records how a mutation went. `start` is when it began, by `performance.now()`. */
export interface Observer {
  answered(mutation: string, start: number, outcome: Result | Result[], trace: Trace): void;
  failed(mutation: string, start: number, error: unknown): void;
}

export function createObserver(metrics: Metrics, log: Logger): Observer {
  const logConflict = sampled((fields) => log.info(fields, "conflict"));

  function record(mutation: string, trace: Trace, result: Result): void {
    const success = result.kind === "claim" && result.replayed ? "REPLAYED" : "OK";
    const code = isRefusal(result) ? result.code : success;
    metrics.countOutcome(mutation, code);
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

  const time = (mutation: string, start: number): void =>
    metrics.latency.observe({ mutation }, (performance.now() - start) / 1000);

  return {
    answered(mutation, start, outcome, trace) {
      const results = Array.isArray(outcome) ? outcome : [outcome];
      for (const result of results) record(mutation, trace, result);
      time(mutation, start);
    },
    failed(mutation, start, error) {
      metrics.countOutcome(mutation, error instanceof Fault ? error.code : "INTERNAL_SERVER_ERROR");
      time(mutation, start);
    },
  };
}
