import { useSubscription } from "@apollo/client/react";
import { useEffect } from "react";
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

export function Offer({ offer }: { offer: OfferFragment }) {
  // Each update lands in the cache under the coupon's id, and comes back here as `offer`.
  const { error, restart } = useSubscription(WatchOfferDocument, { variables: { id: offer.id } });
  useEffect(() => {
    if (!error) return;
    const timer = setTimeout(restart, RESUBSCRIBE_MS);
    return () => clearTimeout(timer);
  }, [error, restart]);

  const { claim, loading, outcome } = useClaim(offer);
  // Even once it is sold out: the claim whose answer was lost may have taken the last one.
  const mayRetry = outcome?.kind === "retry";

  return (
    <article className="offer" aria-label={offer.name} data-status={offer.status}>
      <div className="stub">{headline(offer.discount)}</div>
      <div className="details">
        <h3>{offer.name}</h3>
        <p>
          {offer.description} {smallPrint(offer.discount)}.
        </p>
        <progress aria-label="Stock" value={offer.stock} max={offer.quantity} />
        <p className="stock">
          {error
            ? "The stock is not available"
            : `${offer.stock.toLocaleString()} of ${offer.quantity.toLocaleString()} left`}
        </p>
        <p role="status" className={outcome?.kind}>
          {outcome?.text}
        </p>
      </div>
      <button onClick={claim} disabled={loading || (offer.status !== "ACTIVE" && !mayRetry)}>
        {mayRetry ? "Try again" : LABELS[offer.status]}
      </button>
    </article>
  );
}
