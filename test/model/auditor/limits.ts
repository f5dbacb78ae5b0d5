import { saleOnPaper } from "./money.ts";
import { TOO_MANY } from "./promises.ts";

// Period limits and budgets, counted afresh from a coupon's claims each time. A ledger has, by claim,
// the hold or the redemption that the feed last showed.

/** How much of "2027-01-04 06:11:33" two instants of one period have in common. */
const PREFIXES = { MINUTE: 16, HOUR: 13, DAY: 10 };
const wallClocks = new Map();

function wallClock(time, timeZone) {
  const key = `${Math.floor(time / 60_000)} ${timeZone}`;
  if (!wallClocks.has(key)) wallClocks.set(key, new Date(time).toLocaleString("sv", { timeZone }));
  return wallClocks.get(key);
}

export function isPeriodFull({ periodLimits, timeZone, holders }, userId, time) {
  return periodLimits.some(({ max, per, scope }) => {
    const periodOf = (instant) => wallClock(instant, timeZone).slice(0, PREFIXES[per]);
    const counted = holders.filter(
      (it) => periodOf(it.at) === periodOf(time) && (scope === "COUPON" || it.userId === userId),
    );
    return counted.length >= max;
  });
}

/** Spent, plus what is held at the time. */
function committed(ledger, currency, time) {
  return Object.values(ledger)
    .filter((order) => order?.currency === currency && !(Date.parse(order.expiresAt) <= time))
    .reduce((sum, { amountOff }) => sum + amountOff, 0);
}

export const spentOf = ({ ledgers }, currency) => committed(ledgers.at(-1), currency, Infinity);

export const isEveryBudgetSpent = (coupon) =>
  coupon.budgets.length > 0 &&
  coupon.budgets.every(({ currency, amount }) => spentOf(coupon, currency) >= amount);

export const isOverspent = (budgets, ledger, time) =>
  budgets.some(({ currency, amount }) => committed(ledger, currency, time) > amount);

/** Why the budgets do not let the order have its amount. It can always keep what it `has`. */
export function obstacleInBudget({ budgets, ledgers }, claim, has, order, time) {
  if (budgets.length === 0 || !order) return null;
  const sale = saleOnPaper(claim.discount, order);
  if (has?.currency === sale.currency && sale.amountOff <= has.amountOff) return null;
  const own = budgets.filter(({ currency }) => currency === sale.currency);
  if (own.length === 0) return "CURRENCY_MISMATCH";
  const ledger = { ...ledgers.at(-1), [claim.id]: sale };
  return isOverspent(own, ledger, time) ? "BUDGET_EXHAUSTED" : null;
}

export function checkBudgets(timelines, report) {
  for (const { budgets, ledgers, at, event } of [...timelines.values()].flat()) {
    if (budgets && ledgers.some((ledger) => isOverspent(budgets, ledger, at))) {
      report(TOO_MANY, "more is spent and held than the budget", event);
    }
  }
}
