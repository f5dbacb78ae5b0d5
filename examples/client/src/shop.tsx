import { useQuery, useReactiveVar } from "@apollo/client/react";
import type { ReactNode } from "react";
import { isSocketUp, POLLED } from "./apollo.ts";
import { Offer } from "./offer.tsx";
import { OffersDocument, type OfferFragment, type OffersQuery } from "./operations.generated.ts";
import { Wallet } from "./wallet.tsx";

/** A user may have 200 subscriptions over all of their tabs. Further offers follow by polling. */
const MOST_WATCHED = 40;

export function Shop({ shopper }: { shopper: string }): ReactNode {
  const { data, previousData, error } = useQuery(OffersDocument, POLLED);
  const lists = data ?? previousData;
  const offers = lists && newestFirst(lists);
  // With no offer to watch, no socket is opened.
  const isLive = useReactiveVar(isSocketUp) || offers?.length === 0;
  const connection = error ? "Offline" : isLive ? "Live" : "Connecting";
  return (
    <>
      <header>
        <h1>Coupon drop</h1>
        <span className={`badge ${connection.toLowerCase()}`}>{connection}</span>
        <p>Signed in as {shopper}</p>
      </header>
      <main>
        <h2>Today’s offers</h2>
        {error && <p role="alert">We cannot reach the offers just now. We will keep trying.</p>}
        {!error && offers?.length === 0 && <p>There are no offers at the moment.</p>}
        {offers?.map((offer, n) => (
          <Offer key={offer.id} listed={offer} isWatched={n < MOST_WATCHED} />
        ))}
        {lists?.active.pageInfo.hasNextPage && <p>Only the newest 1,000 offers are shown.</p>}
      </main>
      <Wallet />
    </>
  );
}

/** An offer keeps its place when its status changes, and at that moment may be in two lists. */
function newestFirst({ active, soldOut, paused, scheduled }: OffersQuery): OfferFragment[] {
  const listed = [active, soldOut, paused, scheduled].flatMap(({ nodes }) => nodes);
  const byId = new Map(listed.map((offer) => [offer.id, offer]));
  return [...byId.values()].sort((a, b) => b.createdAt.localeCompare(a.createdAt));
}
