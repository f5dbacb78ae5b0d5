import type { ReactNode } from "react";
import type { CouponRowFragment, CouponStatus } from "../api/operations.generated.ts";
import { Badge, type Tone } from "../ui/notice.tsx";

export const STATUS_NAMES: Record<CouponStatus, string> = {
  ACTIVE: "Active",
  SCHEDULED: "Scheduled",
  PAUSED: "Paused",
  SOLD_OUT: "Sold out",
  ENDED: "Ended",
  ARCHIVED: "Archived",
};

const TONES: Partial<Record<CouponStatus, Tone>> = {
  ACTIVE: "good",
  SCHEDULED: "info",
  PAUSED: "warn",
};

export function StatusBadges({ coupon }: { coupon: CouponRowFragment }): ReactNode {
  return (
    <span className="badges">
      <Badge tone={TONES[coupon.status] ?? "neutral"}>{STATUS_NAMES[coupon.status]}</Badge>
      {coupon.redemptionsPaused && <Badge tone="bad">Redemptions stopped</Badge>}
    </span>
  );
}

/** How much of something is left. The text beside it gives the figures. */
export function Meter({ left, of }: { left: number; of: number }): ReactNode {
  return <progress aria-hidden value={left} max={of || 1} />;
}
