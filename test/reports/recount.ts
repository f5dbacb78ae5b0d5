import { expect } from "@jest/globals";
import { readToEnd } from "../events/follow.ts";
import { NOTHING, statsOf, timelineOf } from "./sale.ts";

/** The statistics of the events that pass a test, counted one by one. */
export function recount(events, isIncluded = (_event) => true) {
  const stats = structuredClone(NOTHING);
  const add = (currency, name, amount) => {
    if (!stats.amounts.some((it) => it.currency === currency)) {
      stats.amounts.push({ currency, subtotal: 0, amountOff: 0, refunded: 0 });
    }
    stats.amounts.find((it) => it.currency === currency)[name] += amount;
  };
  const spent = new Set();
  for (const event of events) {
    const { type, claimId, data } = event;
    if (type === "claim.redeemed") spent.add(claimId);
    const undoesRedemption = type === "claim.reversed" && spent.delete(claimId);
    if (!isIncluded(event)) continue;
    if (type === "claim.created") stats.claims++;
    if (type === "claim.cancelled") stats.cancellations++;
    if (type === "claim.redeemed") {
      stats.redemptions++;
      add(data.currency, "subtotal", data.subtotal);
      add(data.currency, "amountOff", data.amountOff);
    }
    if (type === "claim.adjusted" && data.refunded !== 0) {
      add(data.currency, data.refunded > 0 ? "refunded" : "amountOff", Math.abs(data.refunded));
    }
    if (undoesRedemption) {
      stats.reversals++;
      add(data.currency, "refunded", data.amountOff);
    }
  }
  stats.amounts.sort((a, b) => a.currency.localeCompare(b.currency));
  return stats;
}

/** Holds a coupon's totals, and those of each of its days in a zone, equal to a recount. Gives the days. */
export async function expectRecount(client, couponId, timeZone) {
  const stats = await statsOf(client, couponId);
  const { events } = await readToEnd(client, { couponId });
  expect(stats).toEqual(recount(events));

  const times = events.map(({ occurredAt }) => occurredAt).sort();
  const to = new Date(Date.parse(times.at(-1)) + 1).toISOString();
  const days = await timelineOf(client, couponId, { from: times[0], to, step: "DAY", timeZone });
  const { format } = new Intl.DateTimeFormat("en", { timeZone });
  for (const { start, stats } of days) {
    const day = format(new Date(start));
    expect(stats).toEqual(
      recount(events, ({ occurredAt }) => format(new Date(occurredAt)) === day),
    );
  }
  return days;
}
