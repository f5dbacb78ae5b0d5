// A period limit is a stock that refills. Its count is on the coupon's row, and is rolled over by
// whoever next looks at it, so a new period needs no job.
import type { Coupon } from "./coupon.ts";
import { firstIdAt } from "./id.ts";
import { periodAt, type Interval, type Period } from "./period.ts";

export interface PeriodLimit {
  max: number;
  per: Period;
  scope: "COUPON" | "USER";
}

/** A limit, with the period of the coupon's latest change. */
export interface PeriodCount extends PeriodLimit, Interval {
  /** No claim of the period has a lower id, which lets an index find them. */
  firstId: string;
  /** All users' claims in the period, less those given back. */
  used: number;
  /** What `used` was when the limit was set, which can be more than `max`. */
  found: number;
}

/** One user's claims in the current periods, less those given back. Left out while far from the limit. */
export type UserCounts = Partial<Record<Period, number>>;

export function startCount(
  { max, per, scope }: PeriodLimit,
  { start, end }: Interval,
  found: number,
): PeriodCount {
  return { max, per, scope, start, end, firstId: firstIdAt("clm", start), used: found, found };
}

const NONE: readonly PeriodCount[] = [];

/** The counts of the periods that hold the coupon's `asOf`. */
export function currentCounts({ usage, timeZone, asOf }: Coupon): readonly PeriodCount[] {
  if (!usage) return NONE;
  return usage.periods.map((count) =>
    asOf < count.end ? count : startCount(count, periodAt(count.per, timeZone, asOf), 0),
  );
}

/** The counts once a claim is made or given back. One of an earlier period changes nothing. */
export function countClaim(coupon: Coupon, claimedAt: number, units: 1 | -1): PeriodCount[] {
  return currentCounts(coupon).map((count) =>
    units === 1 || claimedAt >= count.start ? { ...count, used: count.used + units } : count,
  );
}

export function countUserClaim(
  counts: UserCounts,
  coupon: Coupon,
  claimedAt: number,
  units: 1 | -1,
): UserCounts {
  const after = { ...counts };
  for (const { per, scope, start } of currentCounts(coupon)) {
    if (scope === "USER" && claimedAt >= start) after[per] = (counts[per] ?? 0) + units;
  }
  return after;
}

/** How many more claims the coupon's own limits allow. */
export function leftInPeriod(coupon: Coupon): number {
  const left = currentCounts(coupon).map((it) =>
    it.scope === "USER" ? Infinity : it.max - it.used,
  );
  return Math.max(0, Math.min(...left));
}

/** When the last of the full limits opens again, or null if none is full. */
export function fullUntil(coupon: Coupon, ofUser: UserCounts = {}): number | null {
  let until: number | null = null;
  for (const { scope, per, max, used, end } of currentCounts(coupon)) {
    if ((scope === "USER" ? (ofUser[per] ?? 0) : used) >= max) until = Math.max(until ?? 0, end);
  }
  return until;
}
