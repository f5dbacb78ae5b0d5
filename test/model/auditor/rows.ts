import { CONTRACT, DURABLE, TOO_FEW, TOO_MANY } from "./promises.ts";
import { hasValues } from "./rules.ts";

/** The rows add up by themselves, and each is the last state of its timeline. */
export function checkRows({ coupons, claims }, timelines, report) {
  for (const row of coupons) {
    const out = claims.filter((c) => c.coupon_id === row.id && c.state !== "RETURNED").length;
    const spare = row.quantity - out - row.stock;
    if (spare < 0) report(TOO_MANY, `${out} claim rows and the stock exceed the quantity`, row);
    if (spare > 0) report(TOO_FEW, `${spare} units are neither in stock nor claimed`, row);
  }

  const inMillis = (row) => ({ ...row, expires_at: Date.parse(row.expires_at) || Infinity });
  const rows = new Map([...coupons, ...claims.map(inMillis)].map((row) => [row.id, row]));
  for (const row of rows.values()) {
    if (!timelines.has(row.id)) report(CONTRACT, "a row has no events", row);
  }
  for (const [id, timeline] of timelines) {
    const [row, last] = [rows.get(id), timeline.at(-1)];
    if (!row || !hasValues(row, columnsOf(last))) {
      report(DURABLE, "a row is not as its last change left it", row, last.event);
    }
  }
}

function columnsOf(last) {
  const { version, state, name, quantity, order } = last;
  if ("holders" in last) {
    const { percentOff, ...terms } = last.discount;
    return {
      version,
      state,
      name,
      quantity,
      per_user_limit: last.perUserLimit,
      redemptions_paused: last.redemptionsPaused,
      budgets: last.budgets,
      period_limits: last.periodLimits,
      time_zone: last.timeZone,
      discount: percentOff ? { ...terms, basisPoints: Math.round(percentOff * 100) } : terms,
    };
  }
  return {
    version,
    state,
    coupon_id: last.couponId,
    user_id: last.userId,
    order_id: order?.orderId ?? null,
    expires_at: last.expiresAt,
    amount_off: state === "REDEEMED" ? order.amountOff : null,
    pool_code: last.poolCode,
  };
}
