import { may, type Caller } from "../../domain/caller.ts";
import type { Coupon } from "../../domain/coupon.ts";
import { checkOrThrow } from "../../domain/input/check.ts";
import { timelineInput } from "../../domain/input/report.ts";
import type { Period } from "../../domain/period.ts";
import { toStats, type Stats } from "../../domain/stats.ts";
import { timelineEdges } from "../../domain/timeline.ts";
import type { Services } from "../services.ts";

const ALL_TIME = [0, Date.UTC(10_000, 0)];

export async function findStats(
  { loaders }: Pick<Services, "loaders">,
  caller: Caller,
  couponId: string,
): Promise<Stats | null> {
  if (!may(caller, "readReports")) return null;
  const [tallies = []] = await loaders.stats.load({ couponId, edges: ALL_TIME });
  return toStats(tallies);
}

export async function findTimeline(
  { loaders }: Pick<Services, "loaders">,
  caller: Caller,
  coupon: Coupon,
  given: { from: unknown; to: unknown; step: Period; timeZone?: string | null },
): Promise<{ start: number; stats: Stats }[] | null> {
  if (!may(caller, "readReports")) return null;
  const { from, to, step, timeZone } = checkOrThrow(timelineInput, given);
  const edges = timelineEdges(step, timeZone ?? coupon.timeZone, from, to);
  const periods = await loaders.stats.load({ couponId: coupon.id, edges });
  return periods.map((tallies, n) => ({ start: edges[n] as number, stats: toStats(tallies) }));
}
