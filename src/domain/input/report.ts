import { z } from "zod";
import { LIMITS } from "../limits.ts";
import { PERIODS } from "../period.ts";
import { USUAL_MS } from "../timeline.ts";
import { instant, timeZone } from "./values.ts";

const range = z.object({ from: instant, to: instant, step: z.enum(PERIODS) });

export const timelineInput = range
  .extend({ timeZone: timeZone.nullish() })
  .refine(({ from, to }) => from < to, {
    path: ["to"],
    error: "must be later than from",
    when: ({ issues }) => issues.length === 0,
  });

/** About how many buckets a timeline has at most, from arguments that are not yet checked. */
export function mostBuckets(given: unknown): number {
  const { data } = range.safeParse(given);
  if (!data) return 1;
  const buckets = Math.ceil((data.to - data.from) / USUAL_MS[data.step]) + 1;
  return Math.min(Math.max(buckets, 1), LIMITS.timelineBuckets);
}
