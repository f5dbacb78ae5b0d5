import { useQuery } from "@apollo/client/react";
import type { ReactNode } from "react";
import { POLLED } from "./apollo.ts";
import { WalletDocument, type ClaimStatus, type WalletQuery } from "./operations.generated.ts";
import { headline, smallPrint } from "./terms.ts";

type Claim = WalletQuery["claims"]["nodes"][number];

const LABELS: Record<ClaimStatus, string> = {
  AVAILABLE: "Ready to use",
  RESERVED: "Held for an order",
  REDEEMED: "Used",
  CANCELLED: "Cancelled",
  EXPIRED: "Expired",
};
const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

const isUsable = ({ status }: Claim): boolean => status === "AVAILABLE" || status === "RESERVED";

export function Wallet(): ReactNode {
  const { data, previousData, error } = useQuery(WalletDocument, POLLED);
  const wallet = (data ?? previousData)?.claims;
  const claims = wallet?.nodes.toSorted((a, b) => Number(isUsable(b)) - Number(isUsable(a)));
  return (
    <aside>
      <h2>Your wallet</h2>
      {error && <p role="alert">We cannot reach your wallet just now.</p>}
      {!error && claims?.length === 0 && <p>Coupons that you claim appear here.</p>}
      <ul>
        {claims?.map((claim) => (
          <WalletItem key={claim.id} claim={claim} />
        ))}
      </ul>
      {wallet?.pageInfo.hasNextPage && <p>Only your newest 1,000 coupons are shown.</p>}
    </aside>
  );
}

function WalletItem({ claim }: { claim: Claim }): ReactNode {
  const { code, poolCode, status, expiresAt, discount, coupon } = claim;
  return (
    <li className={isUsable(claim) ? undefined : "past"}>
      <h3>
        {coupon.name} <span>{headline(discount)}</span>
      </h3>
      <p>{smallPrint(discount)}.</p>
      <code>{poolCode ?? code.match(/.{4}/g)?.join("-")}</code>
      <p>{LABELS[status]}</p>
      {expiresAt && isUsable(claim) && <p>Expires {WHEN.format(new Date(expiresAt))}</p>}
    </li>
  );
}
