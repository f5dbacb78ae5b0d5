import type { ReactNode } from "react";
import type { CouponDetailsFragment } from "../api/operations.generated.ts";
import { Notice } from "../ui/notice.tsx";
import { formatMoney } from "../words/money.ts";
import { formatCount } from "../words/numbers.ts";
import {
  describePeriodLimit,
  describeSetting,
  labelOf,
  settingsOf,
  type Setting,
} from "../words/settings.ts";
import { formatTime, OWN_ZONE } from "../words/time.ts";
import { Activity } from "./activity.tsx";
import { Meter } from "./status.tsx";

type Props = { coupon: CouponDetailsFragment };

const ALWAYS_SHOWN: Setting[] = [
  "discount",
  "code",
  "visibility",
  "startsAt",
  "endsAt",
  "redeemBy",
];
const SHOWN_IF_SET: Setting[] = [
  "claimLifetimeSeconds",
  "restockExpired",
  "handsOutCodes",
  "description",
  "metadata",
];

export function Overview({ coupon }: Props): ReactNode {
  const settings = settingsOf(coupon);
  const obstacle = obstacleOf(coupon);
  return (
    <>
      {obstacle && <Notice tone="warn">Nobody can claim it at the moment: {obstacle}.</Notice>}
      <div className="columns">
        <Activity coupon={coupon} />
        <div className="stack">
          <Limits coupon={coupon} />
          <section className="card">
            <h2>Details</h2>
            <dl>
              {[...ALWAYS_SHOWN, ...SHOWN_IF_SET.filter((name) => settings[name])].map((name) => (
                <div key={name}>
                  <dt>{labelOf(name)}</dt>
                  <dd dir="auto">{describeSetting(name, settings)}</dd>
                </div>
              ))}
              <div>
                <dt>ID</dt>
                <dd>
                  <code>{coupon.id}</code>
                </dd>
              </div>
            </dl>
            <p className="hint">Times are in {OWN_ZONE}.</p>
          </section>
        </div>
      </div>
    </>
  );
}

/** Why a coupon that is active, and has stock, still refuses claims. */
function obstacleOf(coupon: CouponDetailsFragment): string | null {
  const { status, budgets, handsOutCodes, pool, available } = coupon;
  if (status !== "ACTIVE") return null;
  if (budgets?.length && budgets.every(({ amount, spent }) => spent >= amount)) {
    return "its budget is spent";
  }
  if (handsOutCodes && !pool?.unused) return "it has no codes to hand out. Add some under Codes";
  return available === 0 ? "a limit is used up until its next period starts" : null;
}

function Limits({ coupon }: Props): ReactNode {
  const { stock, quantity, available, perUserLimit, periodLimits, budgets } = coupon;
  return (
    <section className="card">
      <h2>Stock and limits</h2>
      <div className="stock">
        <span>
          <span className="figure">{formatCount(stock)}</span>{" "}
          <span className="muted">of {formatCount(quantity)} left</span>
        </span>
        <Meter left={stock} of={quantity} />
        {available < stock && (
          <span className="hint">{formatCount(available)} can be claimed now</span>
        )}
      </div>
      {budgets?.map(({ currency, amount, spent, held, remaining }) => (
        <div className="stock" key={currency}>
          <span>
            <strong>{formatMoney(remaining, currency)}</strong>{" "}
            <span className="muted">of a {formatMoney(amount, currency)} budget left</span>
          </span>
          <Meter left={remaining} of={amount} />
          <span className="hint">
            {formatMoney(spent, currency)} spent, {formatMoney(held, currency)} held for orders
          </span>
        </div>
      ))}
      <dl>
        <div>
          <dt>For each user</dt>
          <dd>{describeSetting("perUserLimit", { perUserLimit })}</dd>
        </div>
        {periodLimits.map((limit) => (
          <div key={limit.per + limit.scope}>
            <dt>At most</dt>
            <dd>
              {describePeriodLimit(limit)}
              <span className="hint">Resets {formatTime(limit.resetsAt)}</span>
            </dd>
          </div>
        ))}
        {periodLimits.length > 0 && (
          <div>
            <dt>Periods follow</dt>
            <dd>{coupon.timeZone}</dd>
          </div>
        )}
      </dl>
    </section>
  );
}
