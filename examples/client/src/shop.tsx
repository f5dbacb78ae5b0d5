import { useQuery, useReactiveVar } from "@apollo/client/react";
import { isLive } from "./apollo.ts";
import { Offer } from "./offer.tsx";
import { OffersDocument } from "./operations.generated.ts";
import { Wallet } from "./wallet.tsx";

export function Shop({ shopper }: { shopper: string }) {
  const { data, error } = useQuery(OffersDocument);
  const live = useReactiveVar(isLive);
  return (
    <>
      <header>
        <h1>Coupon drop</h1>
        <span className={live ? "badge live" : "badge"}>{live ? "Live" : "Connecting"}</span>
        <p>Signed in as {shopper}</p>
      </header>
      <main>
        <h2>Today’s offers</h2>
        {error && <p role="alert">The offers did not load: {error.message}</p>}
        {data?.coupons.nodes.map((offer) => (
          <Offer key={offer.id} offer={offer} />
        ))}
      </main>
      <Wallet />
    </>
  );
}
