import { LRUCache } from "lru-cache/raw";
import { z } from "zod";
import { Fault } from "../fault.ts";
import { LIMITS } from "../limits.ts";
import { periodAt, PERIODS, type Period } from "../period.ts";
import { instant, timeZone } from "./values.ts";

const range = z.object({ from: instant, to: instant, step: z.enum(PERIODS) });

export const timelineInput = range
  .extend({ timeZone: timeZone.nullish() })
  .refine(({ from, to }) => from < to, {
    path: ["to"],
    error: "must be later than from",
    when: ({ issues }) => issues.length === 0,
  });

const HOUR = 3_600_000;
const SHORTEST_MS = { MINUTE: 60_000, HOUR, DAY: 24 * HOUR, WEEK: 168 * HOUR, MONTH: 672 * HOUR };

/** About how many buckets a timeline has at most, from arguments that are not yet checked. */
export function mostBuckets(given: unknown): number {
  const { data } = range.safeParse(given);
  if (!data) return 1;
  const buckets = Math.ceil((data.to - data.from) / SHORTEST_MS[data.step]) + 1;
  return Math.min(Math.max(buckets, 1), LIMITS.timelineBuckets);
}

/** Every coupon of a list asks for the same ones. */
const recentEdges = new LRUCache<string, number[]>({ max: 100 });

/** The start of each period that overlaps the range, and the end of the last. */
export function timelineEdges(step: Period, zone: string, from: number, to: number): number[] {
  const { start } = periodAt(step, zone, from);
  const key = `${step} ${zone} ${start} ${periodAt(step, zone, to - 1).end}`;
  const edges = recentEdges.get(key) ?? [start];
  for (let end = edges.at(-1) as number; end < to;) {
    if (edges.length > LIMITS.timelineBuckets) throw tooManyBuckets();
    edges.push((end = periodAt(step, zone, end).end));
  }
  recentEdges.set(key, edges);
  return edges;
}

function tooManyBuckets(): Fault {
  const most = LIMITS.timelineBuckets.toLocaleString("en");
  const message = `A timeline has at most ${most} buckets. Ask for a shorter range or a longer step.`;
  return new Fault("BAD_USER_INPUT", message);
}
