import { LRUCache } from "lru-cache/raw";
import { Fault } from "./fault.ts";
import { LIMITS } from "./limits.ts";
import { periodAt, type Period } from "./period.ts";

const HOUR = 3_600_000;
/** A month counts as its shortest. */
export const USUAL_MS = {
  MINUTE: 60_000,
  HOUR,
  DAY: 24 * HOUR,
  WEEK: 168 * HOUR,
  MONTH: 672 * HOUR,
};

/**
 * A day's edge takes about 0.05 ms to work out. Every coupon of a list asks for the same range, and a
 * console that polls asks for the same periods, so they are kept under both.
 */
const recentEdges = new LRUCache<string, number[]>({ max: 100 });

/** The start of each period that overlaps the range, and the end of the last. */
export function timelineEdges(step: Period, zone: string, from: number, to: number): number[] {
  const remember = (start: number, end: number, work: () => number[]): number[] => {
    const key = `${step} ${zone} ${start} ${end}`;
    const edges = recentEdges.get(key) ?? work();
    recentEdges.set(key, edges);
    return edges;
  };
  // No period is a fifth longer than its usual length, so this many can be refused uncounted.
  if (to - from > 1.2 * USUAL_MS[step] * LIMITS.timelineBuckets) throw tooManyBuckets();

  const edges = remember(from, to, () => {
    const [{ start }, { end }] = [periodAt(step, zone, from), periodAt(step, zone, to - 1)];
    return remember(start, end, () => {
      const found = [start];
      for (let edge = start; edge < end;) found.push((edge = periodAt(step, zone, edge).end));
      return found;
    });
  });
  if (edges.length - 1 > LIMITS.timelineBuckets) throw tooManyBuckets();
  return edges;
}

function tooManyBuckets(): Fault {
  const most = LIMITS.timelineBuckets.toLocaleString("en");
  const message = `A timeline has at most ${most} buckets. Ask for a shorter range or a longer step.`;
  return new Fault("BAD_USER_INPUT", message);
}
