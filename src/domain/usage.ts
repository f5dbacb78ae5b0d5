// How much of its period limits and budgets a coupon has used, and how an edit counts that again.
import type { BudgetUse, Spending } from "./budget.ts";
import type { Coupon, CouponSettings } from "./coupon.ts";
import { currentCounts, startCount, type PeriodCount } from "./period-limit.ts";
import { periodAt } from "./period.ts";

/** Null on a coupon that has no period limit and no budget. */
export interface Usage {
  periods: PeriodCount[];
  budgets: BudgetUse[];
  /** A hold is part of `held` only if it lasts beyond this instant. */
  heldAfter: number;
}

/** What a coupon's claims add up to, read while it is locked. */
export interface Recount {
  /** By instant, the claims made since, less those given back. */
  claimsSince: Map<number, number>;
  spending: Spending[];
  heldAfter: number;
}

/** What has to be read from the claims, because the coupon's usage does not say. */
export interface RecountRequest {
  couponId: string;
  /** The starts of periods. */
  instants: number[];
  /** The currencies whose redemptions have to be summed. Null if no budget is being set. */
  currencies: string[] | null;
}

type Limits = Pick<CouponSettings, "periodLimits" | "timeZone" | "budgets">;

export function setsLimits({ periodLimits, timeZone, budgets }: Partial<Limits>): boolean {
  return (periodLimits ?? timeZone ?? budgets) !== undefined;
}

/** What the coupon's usage already says. */
export function knownRecount(coupon: Coupon): Recount {
  return {
    claimsSince: new Map(currentCounts(coupon).map(({ start, used }) => [start, used])),
    spending: coupon.usage?.budgets ?? [],
    heldAfter: coupon.usage?.heldAfter ?? coupon.asOf,
  };
}

/** It covers every pair of period and zone, since any of the patches may be refused. */
export function missingFromRecount(coupon: Coupon, patches: Partial<Limits>[]): RecountRequest {
  const known = knownRecount(coupon);
  const versions = [coupon, ...patches];
  const zones = new Set(versions.flatMap(({ timeZone }) => timeZone ?? []));
  const pers = new Set(versions.flatMap((it) => it.periodLimits?.map(({ per }) => per) ?? []));
  const starts = [...zones].flatMap((zone) =>
    [...pers].map((per) => periodAt(per, zone, coupon.asOf).start),
  );
  const currencies = patches.flatMap(({ budgets = [] }) => budgets.map((it) => it.currency));
  const isCounted = (currency: string): boolean =>
    known.spending.some((it) => it.currency === currency);
  return {
    couponId: coupon.id,
    instants: [...new Set(starts)].filter((start) => !known.claimsSince.has(start)),
    currencies: currencies.length > 0 ? currencies.filter((it) => !isCounted(it)) : null,
  };
}

/** Without a recount, the coupon is taken to have no claims. */
export function usageFor(limits: Limits, now: number, recount?: Recount): Usage | null {
  const { periodLimits, timeZone, budgets } = limits;
  if (periodLimits.length + budgets.length === 0) return null;
  return {
    periods: periodLimits.map((limit) => {
      const period = periodAt(limit.per, timeZone, now);
      return startCount(limit, period, recount?.claimsSince.get(period.start) ?? 0);
    }),
    budgets: budgets.map(({ currency, amount }) => {
      const { spent = 0, held = 0 } =
        recount?.spending.find((it) => it.currency === currency) ?? {};
      return { currency, amount, spent, held };
    }),
    heldAfter: recount?.heldAfter ?? now,
  };
}
