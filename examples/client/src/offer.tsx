import { useReactiveVar, useSubscription } from "@apollo/client/react";
import { useEffect, type ReactNode } from "react";
import { isSocketUp } from "./apollo.ts";
import {
  WatchOfferDocument,
  type CouponStatus,
  type OfferFragment,
} from "./operations.generated.ts";
import { headline, smallPrint } from "./terms.ts";
import { useClaim } from "./use-claim.ts";

const LABELS: Record<CouponStatus, string> = {
  ACTIVE: "Claim",
  SCHEDULED: "Coming soon",
  PAUSED: "Paused",
  SOLD_OUT: "Sold out",
  ENDED: "Ended",
  ARCHIVED: "Ended",
};
const RESUBSCRIBE_MS = 5000;

export function Offer({
  listed,
  isWatched,
}: {
  listed: OfferFragment;
  isWatched: boolean;
}): ReactNode {
  const offer = useLatest(listed, isWatched);
  const { claim, isBusy, outcome } = useClaim(offer);
  // Even once it is sold out: the claim whose answer was lost may have taken the last one.
  const mayRetry = outcome?.kind === "retry";

  return (
    <article className="offer" aria-label={offer.name} data-status={offer.status}>
      <div className="stub">{headline(offer.discount)}</div>
      <div className="details">
        <h3>{offer.name}</h3>
        <p>{offer.description}</p>
        <p>{smallPrint(offer.discount)}.</p>
        <progress aria-label="Stock" value={offer.stock} max={offer.quantity} />
        <div className="news">
          <p className="stock">
            {offer.stock.toLocaleString()} of {offer.quantity.toLocaleString()} left
          </p>
          <p role="status" className={outcome?.kind}>
            {outcome?.text}
          </p>
        </div>
      </div>
      <button onClick={claim} disabled={isBusy || (offer.status !== "ACTIVE" && !mayRetry)}>
        {mayRetry ? "Try again" : LABELS[offer.status]}
      </button>
    </article>
  );
}

/** A poll's answer and a subscription's update can arrive in either order, so the version decides. */
function useLatest(listed: OfferFragment, isWatched: boolean): OfferFragment {
  const { data, error, restart } = useSubscription(WatchOfferDocument, {
    variables: { id: listed.id },
    skip: !isWatched,
    fetchPolicy: "no-cache",
  });
  useEffect(() => {
    if (!error || !isWatched) return;
    const timer = setTimeout(restart, RESUBSCRIBE_MS);
    return () => clearTimeout(timer);
  }, [error, isWatched, restart]);

  const isUp = useReactiveVar(isSocketUp);
  const pushed = data?.couponUpdated;
  if (!pushed || pushed.version < listed.version) return listed;
  // The clock changes a status but not the version, and a working socket hears of that first.
  return pushed.version > listed.version || isUp ? pushed : listed;
}
