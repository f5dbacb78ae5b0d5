import { pino, type Logger } from "pino";

export type { Logger };

/** The fields that tie a log line to a request, and to the caller's own tracing. */
export interface Trace {
  requestId: string;
  traceparent: string | undefined;
}

export function createLog(level: string): Logger {
  return pino({ level, serializers: { err: describeError } });
}

/** Only these parts: a driver's error can carry a connection's settings or a statement's values. */
function describeError(error: unknown): object {
  if (!(error instanceof Error)) return { message: String(error) };
  const { name, message, stack, cause } = error;
  return { name, message, stack, cause: cause instanceof Error ? cause.message : undefined };
}

/** Writes at most one line a second, with a count of those it left out. */
export function sampled(write: (fields: object) => void): (fields: object) => void {
  let quietUntil = 0;
  let skipped = 0;
  return (fields) => {
    const now = performance.now();
    if (now < quietUntil) return void (skipped += 1);
    write({ ...fields, skipped });
    quietUntil = now + 1000;
    skipped = 0;
  };
}
