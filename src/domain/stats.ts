export const COUNTS = ["claims", "cancellations", "redemptions", "reversals"] as const;
export const AMOUNTS = ["subtotal", "amountOff", "refunded"] as const;

type Counts = Record<(typeof COUNTS)[number], number>;
type Amounts<Amount> = Record<(typeof AMOUNTS)[number], Amount>;

/** What some events add to a coupon's statistics. The amounts are digits: they can pass 2^53. */
export interface Tally extends Counts, Amounts<string> {
  /** Empty for claims and cancellations. */
  currency: string;
  /** The start of a minute in the period that the events belong to. */
  minute: number;
}

export interface Totals extends Counts, Amounts<bigint> {
  currency: string;
}

const NO_COUNTS: Counts = { claims: 0, cancellations: 0, redemptions: 0, reversals: 0 };
const NO_AMOUNTS: Amounts<bigint> = { subtotal: 0n, amountOff: 0n, refunded: 0n };

export interface Stats extends Counts {
  /** An amount that is not a safe integer has been rounded, and must not be shown. */
  amounts: (Amounts<number> & { currency: string })[];
}

/** The tallies of each period from one edge to the next. Those outside the edges are left out. */
export function byPeriod(edges: readonly number[], tallies: Tally[]): Tally[][] {
  const latestFirst = tallies
    .filter(({ minute }) => minute >= (edges[0] as number))
    .sort((a, b) => b.minute - a.minute);
  return edges.slice(1).map((end) => {
    const inPeriod: Tally[] = [];
    while ((latestFirst.at(-1)?.minute ?? end) < end) inPeriod.push(latestFirst.pop() as Tally);
    return inPeriod;
  });
}

/** One for each currency, in alphabetical order. */
export function totalsByCurrency(parts: readonly (Tally | Totals)[]): Totals[] {
  const totals: Totals[] = [];
  for (const part of parts) {
    const { currency } = part;
    let total = totals.find((it) => it.currency === currency);
    if (!total) totals.push((total = { ...NO_COUNTS, ...NO_AMOUNTS, currency }));
    for (const count of COUNTS) total[count] += part[count];
    for (const amount of AMOUNTS) total[amount] += BigInt(part[amount]);
  }
  return totals.sort((a, b) => (a.currency < b.currency ? -1 : 1));
}

export function toStats(tallies: Tally[]): Stats {
  const stats: Stats = { ...NO_COUNTS, amounts: [] };
  for (const { currency, subtotal, amountOff, refunded, ...counts } of totalsByCurrency(tallies)) {
    for (const count of COUNTS) stats[count] += counts[count];
    if (currency === "") continue;
    stats.amounts.push({
      currency,
      subtotal: Number(subtotal),
      amountOff: Number(amountOff),
      refunded: Number(refunded),
    });
  }
  return stats;
}
