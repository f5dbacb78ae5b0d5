import { asContended, type Refusal } from "../../domain/result.ts";

/** Requests that are decided in order, and in one batch. */
export interface Job<Request> {
  requests: Request[];
  /** The ids of the rows that it may have to lock. The first names its lane. */
  rows: string[];
  /** It shares its batch with no other job. */
  alone?: boolean;
  /** If one of its rows stays locked, it fails at once with LockTimeout, and its sender decides what next. */
  failsIfLocked?: boolean;
}

/** The result of a job of one request. A wait that ran out is an ordinary refusal. */
export function onlyResult<Outcome>(submitted: Promise<Outcome[]>): Promise<Outcome | Refusal> {
  return submitted.then(([result]) => result as Outcome, asContended);
}

/** A loop, because `flatMap` is many times slower in V8. */
export function requestsOf<Request>(jobs: Job<Request>[]): Request[] {
  const all: Request[] = [];
  for (const { requests } of jobs) for (const request of requests) all.push(request);
  return all;
}

/** Deals a batch's results out to its jobs. */
export function byJob<Outcome>(jobs: Job<unknown>[], results: Outcome[]): Outcome[][] {
  let end = 0;
  return jobs.map(({ requests }) => results.slice(end, (end += requests.length)));
}
