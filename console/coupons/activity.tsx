import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import {
  ActivityDocument,
  type CouponDetailsFragment,
  type Period,
  type TotalsFragment,
} from "../api/operations.generated.ts";
import { request } from "../api/request.ts";
import { session } from "../sign-in/key.ts";
import { optionsOf } from "../ui/field.tsx";
import { Filter } from "../ui/filter.tsx";
import { Loaded } from "../ui/page.tsx";
import { useStore } from "../ui/store.ts";
import { formatMoney, shortMoney } from "../words/money.ts";
import { formatCount } from "../words/numbers.ts";
import { OWN_ZONE } from "../words/time.ts";

const HOUR_MS = 3_600_000;

const RANGES = {
  "1 hour": { hours: 1, step: "MINUTE", ticks: { hour: "numeric", minute: "2-digit" } },
  "24 hours": { hours: 24, step: "HOUR", ticks: { hour: "numeric", minute: "2-digit" } },
  "30 days": { hours: 30 * 24, step: "DAY", ticks: { month: "short", day: "numeric" } },
  "12 months": { hours: 365 * 24, step: "MONTH", ticks: { month: "short", year: "numeric" } },
} satisfies Record<string, { hours: number; step: Period; ticks: Intl.DateTimeFormatOptions }>;
type Range = keyof typeof RANGES;
const RANGE_NAMES = Object.keys(RANGES) as Range[];

/** The shortest range that covers the coupon's life. */
function firstRange({ createdAt }: CouponDetailsFragment): Range {
  const hours = (Date.now() - Date.parse(createdAt)) / HOUR_MS;
  return RANGE_NAMES.find((name) => RANGES[name].hours > hours) ?? "12 months";
}

const netOff = ({ amounts }: TotalsFragment, currency: string): number => {
  const total = amounts.find((total) => total.currency === currency);
  return total ? total.amountOff - total.refunded : 0;
};

export function Activity({ coupon }: { coupon: CouponDetailsFragment }): ReactNode {
  const { id } = coupon;
  const [range, setRange] = useState(firstRange(coupon));
  // Fetched beside the figures, and not after them as `lazy` would.
  const { data: charts } = useQuery({
    queryKey: ["chart code"],
    queryFn: () => import("./chart.tsx"),
    staleTime: Infinity,
  });
  // Not `useRead`, because its variables follow the clock.
  const read = useQuery({
    queryKey: ["activity", id, range],
    async queryFn() {
      const { hours, step, ticks } = RANGES[range];
      const ago = (hours: number): string => new Date(Date.now() - hours * HOUR_MS).toISOString();
      const variables = { id, from: ago(hours), to: ago(0), step, timeZone: OWN_ZONE };
      return { ...(await request(ActivityDocument, variables)).coupon, ticks };
    },
    enabled: useStore(session).key !== null,
    refetchInterval: 5_000,
    placeholderData: keepPreviousData,
  });

  return (
    <div className="stack">
      <Loaded read={read}>
        {({ stats, timeline, ticks }) => {
          if (!stats || !timeline) return null;
          const format = new Intl.DateTimeFormat(undefined, ticks);
          const labels = timeline.map(({ start }) => format.format(new Date(start)));
          const chart = (
            title: string,
            valueOf: (stats: TotalsFragment) => number,
            describe = formatCount,
          ): ReactNode =>
            charts ? (
              <charts.Chart
                key={title}
                title={title}
                labels={labels}
                values={timeline.map(({ stats }) => valueOf(stats))}
                describe={describe}
              />
            ) : (
              <div key={title} className="chart" />
            );
          return (
            <>
              <Totals stats={stats} />
              <section className="card">
                <div className="toolbar">
                  <h2>Activity</h2>
                  <Filter
                    label="Range"
                    options={optionsOf(RANGE_NAMES)}
                    value={range}
                    onChange={setRange}
                  />
                </div>
                {chart("Claims", ({ claims }) => claims)}
                {chart("Redemptions", ({ redemptions }) => redemptions)}
                {stats.amounts.map(({ currency }) =>
                  chart(
                    `Discounts in ${currency}`,
                    (stats) => netOff(stats, currency),
                    (units) => shortMoney(units, currency),
                  ),
                )}
              </section>
            </>
          );
        }}
      </Loaded>
    </div>
  );
}

function Totals({ stats }: { stats: TotalsFragment }): ReactNode {
  const { claims, cancellations, redemptions, reversals, amounts } = stats;
  const tile = (label: string, figure: string, note: string): ReactNode => (
    <div key={label}>
      <dt>{label}</dt>
      <dd>
        <span className="figure">{figure}</span> <span className="hint">{note}</span>
      </dd>
    </div>
  );
  return (
    <dl className="totals">
      {tile("Claims", formatCount(claims), `${formatCount(cancellations)} returned to stock`)}
      {tile("Redemptions", formatCount(redemptions), `${formatCount(reversals)} undone`)}
      {amounts.length === 0 && tile("Discounts", "0", "No orders yet")}
      {amounts.map(({ currency, subtotal }) =>
        tile(
          amounts.length > 1 ? `Discounts in ${currency}` : "Discounts",
          formatMoney(netOff(stats, currency), currency),
          `on ${formatMoney(subtotal, currency)} of orders`,
        ),
      )}
    </dl>
  );
}
