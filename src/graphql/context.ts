import type { Caller } from "../domain/caller.ts";
import type { Services } from "../services/services.ts";
import type { Trace } from "../telemetry/log.ts";

export interface Versioned {
  id: string;
  version: number;
}

export interface Context {
  services: Services;
  caller: Caller;
  trace: Trace;
  /** The resources and versions that an If-Match header names. */
  ifMatch?: Versioned[] | "*";
  /** Told of each coupon or claim that a root field yields, for the response's ETag. */
  onResource?(resource: Versioned): void;
}
