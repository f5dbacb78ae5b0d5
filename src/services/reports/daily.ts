import { listCoupons, readLifetime } from "../../db/coupons/find.ts";
import { isRollUpBehind } from "../../db/reports/roll-up.ts";
import { authorise, type Caller } from "../../domain/caller.ts";
import type { Coupon } from "../../domain/coupon.ts";
import { periodAt } from "../../domain/period.ts";
import { totalsByCurrency, type Totals } from "../../domain/stats.ts";
import { catchUp } from "../events/outbox.ts";
import type { Services } from "../services.ts";

export interface DailyRange {
  /** An instant in the first day, and one in the last. */
  from: number;
  to: number;
  timeZone: string;
}

export interface DailyTotals extends Totals {
  coupon: Coupon;
  dayStart: number;
}

const COUPONS_PER_READ = 200;
/** Coupons times days. A read is one statement, which must end within the database's timeout. */
const COUPON_DAYS_PER_READ = 5_000;

/**
 * The totals of each day and currency in which something happened, a few coupons at a time and the
 * newest first. No transaction stays open meanwhile, and each coupon is read on one snapshot.
 */
export async function* dailyTotals(
  { db, loaders }: Pick<Services, "db" | "loaders">,
  caller: Caller,
  range: DailyRange,
  only: Coupon | null,
): AsyncGenerator<DailyTotals[]> {
  authorise(caller, "readReports");
  // Behind if no server has run since an upgrade. Otherwise a report writes nothing.
  if (await isRollUpBehind(db)) await catchUp(db, "toRollUp", Infinity);
  const edges = dayEdges(range, await readLifetime(db));

  async function totalsOf(coupon: Coupon): Promise<DailyTotals[]> {
    const days = await loaders.stats.load({ couponId: coupon.id, edges });
    return days.flatMap((tallies, n) =>
      totalsByCurrency(tallies).map((totals) => ({
        ...totals,
        coupon,
        dayStart: edges[n] as number,
      })),
    );
  }

  if (only) return yield await totalsOf(only);
  const first = Math.min(Math.ceil(COUPON_DAYS_PER_READ / edges.length), COUPONS_PER_READ);
  for (let after: string | undefined, hasMore = true; hasMore;) {
    const page = await listCoupons(db, { first, after, onlyPublic: false });
    yield (await Promise.all(page.nodes.map(totalsOf))).flat();
    [after, hasMore] = [page.nodes.at(-1)?.id, page.hasNextPage];
  }
}

function dayEdges(
  { from, to, timeZone }: DailyRange,
  lifetime: { from: number; to: number },
): number[] {
  let edge = periodAt("DAY", timeZone, Math.max(from, lifetime.from)).start;
  const edges = [edge];
  while (edge <= Math.min(to, lifetime.to))
    edges.push((edge = periodAt("DAY", timeZone, edge).end));
  return edges;
}
