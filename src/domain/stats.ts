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

export interface Stats extends Counts {
  /** An amount that is not a safe integer has been rounded, and must not be shown. */
  amounts: (Amounts<number> & { currency: string })[];
}

/** The statistics of each period from one edge to the next. Tallies outside them are left out. */
export function statsBetween(edges: readonly number[], tallies: Tally[]): Stats[] {
  const latestFirst = tallies
    .filter(({ minute }) => minute >= (edges[0] as number))
    .sort((a, b) => b.minute - a.minute);
  return edges.slice(1).map((end) => {
    const inPeriod: Tally[] = [];
    while ((latestFirst.at(-1)?.minute ?? end) < end) inPeriod.push(latestFirst.pop() as Tally);
    return addUp(inPeriod);
  });
}

/** No amount is negative, so a sum is exact unless it comes to more than the largest safe integer. */
function addUp(tallies: Tally[]): Stats {
  const stats: Stats = { claims: 0, cancellations: 0, redemptions: 0, reversals: 0, amounts: [] };
  for (const tally of tallies) {
    for (const count of COUNTS) stats[count] += tally[count];
    const { currency } = tally;
    if (currency === "") continue;
    let total = stats.amounts.find((it) => it.currency === currency);
    if (!total) stats.amounts.push((total = { currency, subtotal: 0, amountOff: 0, refunded: 0 }));
    for (const amount of AMOUNTS) total[amount] += Number(tally[amount]);
  }
  stats.amounts.sort((a, b) => (a.currency < b.currency ? -1 : 1));
  return stats;
}
