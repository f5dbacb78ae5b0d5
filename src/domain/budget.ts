// A budget is a stock of money. Holds and redemptions take from it, and the sums are on the coupon's row.
import { orderOf, type Claim } from "./claim.ts";
import type { Coupon } from "./coupon.ts";
import type { Usage } from "./usage.ts";

export interface Budget {
  currency: string;
  amount: number;
}

export interface Spending {
  currency: string;
  spent: number;
  held: number;
}

export type BudgetUse = Budget & Spending;

type BudgetObstacle = "CURRENCY_MISMATCH" | "BUDGET_EXHAUSTED";

export function remaining({ amount, spent, held }: BudgetUse): number {
  return amount - spent - held;
}

export function hasBudgets({ budgets }: Coupon): boolean {
  return budgets.length > 0;
}

/** Money that is only held may still come back, so it does not count here. */
export function isEveryBudgetSpent(coupon: Coupon): boolean {
  return hasBudgets(coupon) && usageOf(coupon).budgets.every((it) => it.spent >= it.amount);
}

/** Why the coupon cannot give away this much more. */
export function obstacleToSpend(
  coupon: Coupon,
  currency: string,
  amount: number,
): BudgetObstacle | null {
  if (!hasBudgets(coupon)) return null;
  const budget = usageOf(coupon).budgets.find((it) => it.currency === currency);
  if (!budget) return "CURRENCY_MISMATCH";
  return amount > remaining(budget) ? "BUDGET_EXHAUSTED" : null;
}

/** An order may always keep what it has, or take less, even in a currency that has no budget. */
export function obstacleToStep(coupon: Coupon, before: Claim, after: Claim): BudgetObstacle | null {
  const [old, next] = [before, after].map((claim) => spendingOf(claim, usageOf(coupon)));
  if (!next) return null;
  const kept = old?.currency === next.currency ? old : undefined;
  const increase = next.spent + next.held - (kept ? kept.spent + kept.held : 0);
  if (kept && increase <= 0 && orderOf(before) === orderOf(after)) return null;
  return obstacleToSpend(coupon, next.currency, increase);
}

/** The coupon's usage once the claim has taken a step. */
export function spend(usage: Usage, before: Claim, after: Claim): Usage {
  const freed = add(usage.budgets, spendingOf(before, usage), -1);
  return { ...usage, budgets: add(freed, spendingOf(after, usage), 1) };
}

/**
 * Takes the holds that have lapsed since `heldAfter` out of the sums, without touching their claims.
 * So however many of them are still to be collected, no amount that fits is refused.
 */
export function withoutLapsedHolds(usage: Usage, lapsed: Spending[], through: number): Usage {
  const budgets = lapsed.reduce((budgets, holds) => add(budgets, holds, -1), usage.budgets);
  return { ...usage, budgets, heldAfter: Math.max(usage.heldAfter, through) };
}

/** A coupon that has budgets has a usage. */
function usageOf({ usage }: Coupon): Usage {
  return usage as Usage;
}

function spendingOf({ reservation, redemption }: Claim, usage: Usage): Spending | undefined {
  if (redemption) return { currency: redemption.currency, spent: redemption.amountOff, held: 0 };
  if (!reservation?.terms || reservation.expiresAt <= usage.heldAfter) return undefined;
  return { currency: reservation.terms.currency, spent: 0, held: reservation.terms.amountOff ?? 0 };
}

function add(budgets: BudgetUse[], money: Spending | undefined, sign: 1 | -1): BudgetUse[] {
  return budgets.map((it) =>
    it.currency === money?.currency
      ? { ...it, spent: it.spent + sign * money.spent, held: it.held + sign * money.held }
      : it,
  );
}
