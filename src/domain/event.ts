import type { Claim } from "./claim.ts";
import type { Coupon, CouponSettings } from "./coupon.ts";
import { describeDiscount } from "./discount.ts";
import { isoTime } from "./time.ts";

type CouponEventType =
  | `coupon.${"created" | "updated" | "paused" | "resumed" | "archived"}`
  | `codes.${"added" | "revoked"}`;
export type ClaimEventType =
  | `claim.${"created" | "reserved" | "released" | "redeemed" | "adjusted" | "reversed"}`
  | `claim.${"cancelled" | "revoked" | "extended"}`;

export interface AuditEvent {
  type: CouponEventType | ClaimEventType;
  couponId: string;
  claimId: string | null;
  actor: string;
  occurredAt: number;
  data: object;
}

/** An event that has its place in the feed. */
export interface FeedEvent extends AuditEvent {
  id: string;
  position: number;
}

export function couponEvent(
  type: CouponEventType,
  coupon: Coupon,
  actor: string,
  details: object,
): AuditEvent {
  const data = { version: coupon.version, ...details };
  return { type, couponId: coupon.id, claimId: null, actor, occurredAt: coupon.asOf, data };
}

export function claimEvent(
  type: ClaimEventType,
  claim: Claim,
  actor: string,
  details: object,
): AuditEvent {
  const data = { version: claim.version, userId: claim.userId, ...details };
  return { type, couponId: claim.couponId, claimId: claim.id, actor, occurredAt: claim.asOf, data };
}

/** Some of a coupon's settings, spelled as the API spells them. */
export function describeSettings(
  settings: CouponSettings,
  fields: (keyof CouponSettings)[] = Object.keys(settings) as (keyof CouponSettings)[],
): object {
  const spelled = {
    ...settings,
    discount: describeDiscount(settings.discount),
    startsAt: isoTime(settings.startsAt),
    endsAt: isoTime(settings.endsAt),
    redeemBy: isoTime(settings.redeemBy),
  };
  return Object.fromEntries(fields.map((field) => [field, spelled[field]]));
}
