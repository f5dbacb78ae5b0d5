import type { ReactNode } from "react";
import { Link } from "wouter";
import {
  ClaimsDocument,
  type ClaimRowFragment,
  type ClaimsQueryVariables,
  type ClaimStatus,
} from "../api/operations.generated.ts";
import { useRead } from "../api/read.ts";
import { SearchLink } from "../support/search-link.tsx";
import { Badge, type Tone } from "../ui/notice.tsx";
import { Empty, Loaded } from "../ui/page.tsx";
import { Pager, Table, usePaging } from "../ui/table.tsx";
import { describeOffer } from "../words/discount.ts";
import { formatMoney } from "../words/money.ts";
import { formatTime } from "../words/time.ts";
import { ClaimMenu } from "./claim-menu.tsx";

export const CLAIM_STATUS_NAMES: Record<ClaimStatus, string> = {
  AVAILABLE: "Unused",
  RESERVED: "Held",
  REDEEMED: "Redeemed",
  EXPIRED: "Expired",
  CANCELLED: "Cancelled",
};

const TONES: Partial<Record<ClaimStatus, Tone>> = {
  AVAILABLE: "info",
  RESERVED: "warn",
  REDEEMED: "good",
};

/** It does not poll: in a rush its rows would move from under the pointer. */
export function ClaimList(filters: Omit<ClaimsQueryVariables, "after">): ReactNode {
  const paging = usePaging(filters);
  const read = useRead(ClaimsDocument, { ...filters, after: paging.after }, { keepPrevious: true });
  return (
    <Loaded read={read}>
      {({ claims: { nodes, pageInfo } }) => (
        <>
          {nodes.length > 0 ? (
            <ClaimsTable claims={nodes} showsCoupon={!filters.couponId} />
          ) : (
            <Empty title={filters.status ? "No claim has this status" : "No claims yet"}>
              A claim is one unit of a coupon, issued to one user.
            </Empty>
          )}
          <Pager paging={paging} page={pageInfo} />
        </>
      )}
    </Loaded>
  );
}

export function ClaimsTable({
  claims,
  showsCoupon,
}: {
  claims: ClaimRowFragment[];
  showsCoupon: boolean;
}): ReactNode {
  return (
    <Table
      label="Claims"
      rows={claims}
      idOf={({ id }) => id}
      columns={[
        { heading: "User", cell: ({ userId }) => <SearchLink text={userId} /> },
        showsCoupon && {
          heading: "Coupon",
          cell: ({ coupon, discount }) => (
            <>
              <Link to={`/coupons/${coupon.id}`}>
                <bdi>{coupon.name}</bdi>
              </Link>
              <span className="hint">{describeOffer(discount)}</span>
            </>
          ),
        },
        {
          heading: "Code",
          cell: ({ code, poolCode }) => (
            <>
              <code className="unbroken">{code}</code>
              {poolCode && <code className="hint">{poolCode}</code>}
            </>
          ),
        },
        {
          heading: "Status",
          cell: ({ status }) => (
            <Badge tone={TONES[status] ?? "neutral"}>{CLAIM_STATUS_NAMES[status]}</Badge>
          ),
        },
        { heading: "Details", cell: (claim) => <Details claim={claim} /> },
        {
          heading: "Claimed",
          cell: ({ claimedAt }) => <span className="muted unbroken">{formatTime(claimedAt)}</span>,
        },
        { heading: "Actions", isMenu: true, cell: (claim) => <ClaimMenu claim={claim} /> },
      ]}
    />
  );
}

function Details({ claim }: { claim: ClaimRowFragment }): ReactNode {
  const { status, redemption, reservation, expiresAt, countsAsIssued } = claim;
  if (redemption) {
    return (
      <span>
        {formatMoney(redemption.amountOff, redemption.currency)} off order{" "}
        <SearchLink text={redemption.orderId} />
      </span>
    );
  }
  if (reservation) {
    return (
      <span>
        For order <SearchLink text={reservation.orderId} />, until{" "}
        {formatTime(reservation.expiresAt)}
      </span>
    );
  }
  if (!countsAsIssued) return "Returned to stock";
  if (status === "CANCELLED") return "Revoked, or voided by a refund";
  if (!expiresAt) return "Never expires";
  return `${status === "EXPIRED" ? "Expired" : "Expires"} ${formatTime(expiresAt)}`;
}
