import { Fault, LockTimeout } from "../../domain/fault.ts";
import { LIMITS } from "../../domain/limits.ts";
import { asContended, conflict, isRefusal } from "../../domain/result.ts";
import type { Invalid, Refusal, Result } from "../../domain/result.ts";
import type { Job } from "./job.ts";

export interface BulkJob<Request> extends Job<Request> {
  /** Set for a call that is all or none. */
  atomic?: { hasInvalidItem: boolean };
}

interface BulkCall<Request, Outcome> {
  items: (Request | Invalid)[];
  atomic: boolean;
  rowOf(request: Request): string;
  /** Items that depend on each other's order share a group. By default it is their row. */
  groupOf?(request: Request): string;
  submit(job: BulkJob<Request>): Promise<Outcome[]>;
}

export function checkBulkSize(
  argument: string,
  { length }: readonly unknown[],
  limit: number = LIMITS.bulkSize,
): void {
  if (length <= limit) return;
  const message = `${argument} has ${length} items, and the limit is ${limit}.`;
  throw new Fault("TOO_COMPLEX", message);
}

/** Gives one result for each item, in order. The call is one job, unless a row of it is locked. */
export async function runBulk<Request extends object, Outcome extends Result>({
  items,
  atomic,
  rowOf,
  groupOf = rowOf,
  submit,
}: BulkCall<Request, Outcome>): Promise<(Outcome | Refusal)[]> {
  const results = [...items] as (Outcome | Refusal)[];
  const valid = items.flatMap((item, place) => (isRefusal(item) ? [] : place));
  const requestAt = (place: number): Request => items[place] as Request;

  async function run(places: number[], options: Partial<BulkJob<Request>>): Promise<void> {
    const requests = places.map(requestAt);
    try {
      const outcomes = await submit({
        requests,
        rows: [...new Set(requests.map(rowOf))],
        ...options,
      });
      places.forEach((place, n) => (results[place] = outcomes[n] as Outcome));
    } catch (error) {
      if (error instanceof LockTimeout) return split(places);
      for (const place of places) results[place] = asRefusal(error);
    }
  }

  /** So that a locked row holds up only its own items. The scheduler batches the rest again. */
  async function split(places: number[]): Promise<void> {
    const groups = new Map<string, number[]>();
    for (const place of places) {
      const key = groupOf(requestAt(place));
      if (!groups.get(key)?.push(place)) groups.set(key, [place]);
    }
    await Promise.all([...groups.values()].map((group) => run(group, {})));
  }

  const allOrNone = { alone: true, atomic: { hasInvalidItem: valid.length < items.length } };
  if (valid.length > 0) await run(valid, atomic ? allOrNone : { failsIfLocked: true });
  return results;
}

/** Whether a batch that holds an atomic call, which is then its only job, must not be written. */
export function mustRollBack([job]: BulkJob<unknown>[], results: Result[]): boolean {
  return job?.atomic ? job.atomic.hasInvalidItem || results.some(isRefusal) : false;
}

/** OVERLOADED would say that the whole call wrote nothing, which may be untrue of its other jobs. */
function asRefusal(error: unknown): Refusal {
  const queueIsFull = error instanceof Fault && error.code === "OVERLOADED";
  return queueIsFull ? conflict("CONTENDED") : asContended(error);
}
