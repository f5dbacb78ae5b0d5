import type { GraphQLFormattedError } from "graphql";
import { Fault, type FaultCode } from "../domain/fault.ts";

export type Headers = Record<string, string | number>;

/** A request that is wrong as HTTP, before it is GraphQL. */
export class HttpFault extends Fault {
  readonly status: number;
  readonly headers: Headers;

  constructor(status: number, message: string, headers: Headers = {}) {
    super(status === 413 ? "TOO_COMPLEX" : "BAD_REQUEST", message);
    this.status = status;
    this.headers = headers;
  }
}

const STATUSES: Partial<Record<string, number>> = {
  // As Apollo Server answers it, because clients look for it in a 200.
  PERSISTED_QUERY_NOT_FOUND: 200,
  UNAUTHENTICATED: 401,
  FORBIDDEN: 403,
  PRECONDITION_FAILED: 412,
  RATE_LIMITED: 429,
  INTERNAL_SERVER_ERROR: 500,
  OVERLOADED: 503,
  UNAVAILABLE: 503,
} satisfies Partial<Record<FaultCode | "PERSISTED_QUERY_NOT_FOUND", number>>;

/** The status and headers for an answer that has errors and no data. */
export function failureOf(errors: readonly GraphQLFormattedError[]): {
  status: number;
  headers: Headers;
} {
  // The highest status wins, so that a write that may have happened is never reported as refused.
  const status = Math.max(
    ...errors.map((error) => STATUSES[String(error.extensions?.code)] ?? 400),
  );
  const wait = Math.max(...errors.map((error) => Number(error.extensions?.retryAfterSeconds ?? 0)));
  const headers: Headers = {};
  if (wait > 0) headers["retry-after"] = wait;
  if (status === 401) headers["www-authenticate"] = "Bearer";
  return { status, headers };
}
