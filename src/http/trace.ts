import type { IncomingMessage } from "node:http";
import { nanoid } from "nanoid";
import type { Trace } from "../telemetry/log.ts";

/** Wide enough for a UUID, hex, base64, and the ids of AWS's and Google Cloud's load balancers. */
const REQUEST_ID = /^[\w.:;=+/@|-]{1,200}$/;
/** W3C Trace Context: version, trace id, parent id and flags. A later version may add more. */
const TRACEPARENT =
  /^(?!ff)[\da-f]{2}-(?!0{32})[\da-f]{32}-(?!0{16})[\da-f]{16}-[\da-f]{2}(-[\w-]{1,100})?$/;

const PROCESS_ID = nanoid(8);

/** Takes the request's own id and trace context if they are well formed, and else makes an id. */
export function traceOf({ headers }: IncomingMessage): Trace {
  return {
    requestId: matching(REQUEST_ID, headers["x-request-id"]) ?? uniqueId(),
    traceparent: matching(TRACEPARENT, headers.traceparent),
  };
}

function matching(pattern: RegExp, header: string | string[] | undefined): string | undefined {
  return typeof header === "string" && pattern.test(header) ? header : undefined;
}

/** For a request or an ETag. Neither need be secret, but a counter would tell every caller how busy the shop is. */
export function uniqueId(): string {
  return PROCESS_ID + random() + random();
}

function random(): string {
  return ((Math.random() * 2 ** 30) | 0).toString(32);
}
