import type { ReactNode } from "react";
import { Link } from "wouter";
import { CouponDocument, type CouponDetailsFragment } from "../api/operations.generated.ts";
import { useRead } from "../api/read.ts";
import { ClaimsTab } from "../claims/claims-tab.tsx";
import { CodesTab } from "../codes/codes-tab.tsx";
import { HistoryTab } from "../history/history.tsx";
import { useMay } from "../sign-in/viewer.ts";
import { Loaded, PageHeader } from "../ui/page.tsx";
import { CouponHeader } from "./header.tsx";
import { Overview } from "./overview.tsx";

const TABS = [
  { path: "", label: "Overview", needs: "readReports", Tab: Overview },
  { path: "claims", label: "Claims", needs: "claim", Tab: ClaimsTab },
  { path: "codes", label: "Codes", needs: "edit", Tab: CodesTab },
  { path: "history", label: "History", needs: "readEvents", Tab: HistoryTab },
] as const;

export function CouponPage({ id, tab }: { id: string; tab?: string }): ReactNode {
  const may = useMay();
  const tabs = TABS.filter(({ needs }) => may(needs));
  const shown = tabs.find(({ path }) => path === tab) ?? TABS[0];
  return (
    <WithCoupon id={id}>
      {(coupon) => (
        <>
          <CouponHeader coupon={coupon} />
          <nav className="tabs" aria-label="Coupon">
            {tabs.map(({ path, label }) => (
              <Link
                key={path}
                to={`/coupons/${id}/${path}`}
                aria-current={path === shown.path ? "page" : undefined}
              >
                {label}
              </Link>
            ))}
          </nav>
          <shown.Tab coupon={coupon} />
        </>
      )}
    </WithCoupon>
  );
}

interface Props {
  id: string;
  children(coupon: CouponDetailsFragment): ReactNode;
}

/** Keeps the coupon up to date for the page inside it. */
export function WithCoupon({ id, children }: Props): ReactNode {
  const read = useRead(CouponDocument, { id }, { everyMs: 2_000 });
  return (
    <Loaded read={read}>
      {({ coupon }) =>
        coupon ? (
          children(coupon)
        ) : (
          <PageHeader title="There is no such coupon" back={{ to: "/", label: "Coupons" }} />
        )
      }
    </Loaded>
  );
}
