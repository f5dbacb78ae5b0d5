import { isDeepStrictEqual } from "node:util";
import { heldBy, stockOf } from "./timelines.ts";

// What the manual says a request gets from one state: a refusal's code, CHANGE or UNCHANGED.

const OFFER = ["discount", "redeemBy", "claimLifetimeSeconds"];
const TARGET_STATES = { pauseCoupon: "PAUSED", resumeCoupon: "OPEN", archiveCoupon: "ARCHIVED" };

export const EVENT_OF = {
  createCoupon: "coupon.created",
  updateCoupon: "coupon.updated",
  pauseCoupon: "coupon.paused",
  resumeCoupon: "coupon.resumed",
  archiveCoupon: "coupon.archived",
  claimCoupon: "claim.created",
  reserveClaim: "claim.reserved",
  releaseClaim: "claim.released",
  redeemClaim: "claim.redeemed",
  reverseRedemption: "claim.reversed",
  cancelClaim: "claim.cancelled",
};

export const hasValues = (state, values) =>
  Object.entries(values).every(([field, value]) => isDeepStrictEqual(state[field], value));

function isStale({ expectedVersion, match }, state, timeline, dependsOn) {
  if (expectedVersion === undefined || match === "ANY") return false;
  if (match !== "COMPATIBLE" || expectedVersion > state.version) {
    return expectedVersion !== state.version;
  }
  const unseen = timeline.slice(expectedVersion, state.version);
  return unseen.some(({ event }) => dependsOn.some((field) => field in (event.data.to ?? {})));
}

export function couponVerdict({ field, args }, coupon, timeline) {
  if (coupon.state === "ARCHIVED" && field !== "archiveCoupon") return "ARCHIVED";
  if (field === "claimCoupon") {
    if (coupon.state === "PAUSED") return "PAUSED";
    if (stockOf(coupon) <= 0) return "SOLD_OUT";
    if (heldBy(coupon, args.userId) >= (coupon.perUserLimit ?? Infinity)) {
      return "USER_LIMIT_REACHED";
    }
    return isStale(args, coupon, timeline, OFFER) ? "VERSION_CONFLICT" : "CHANGE";
  }
  const wanted = args.patch ?? { state: TARGET_STATES[field] };
  if (wanted.quantity < coupon.holders.length) return "QUANTITY_BELOW_ISSUED";
  if (isStale(args, coupon, timeline, Object.keys(wanted))) return "VERSION_CONFLICT";
  return hasValues(coupon, wanted) ? "UNCHANGED" : "CHANGE";
}

/** A list, because the manual leaves open how a release by an order with no hold is answered. */
export function claimVerdicts({ field, args }, claim, time) {
  const lapsed = claim.state === "RESERVED" && time >= Date.parse(claim.order.expiresAt);
  const state = lapsed ? "AVAILABLE" : claim.state;
  const orderId = args.order?.id ?? args.orderId;
  const holds = state === "RESERVED" && claim.order.orderId === orderId;
  const spent = state === "REDEEMED" && claim.order.orderId === orderId;
  const refunded = claim.refunded.includes(orderId);
  const change = isStale(args, claim) ? "VERSION_CONFLICT" : "CHANGE";
  const blocked = {
    AVAILABLE: time >= claim.expiresAt && "CLAIM_EXPIRED",
    RESERVED: !holds && "ALREADY_RESERVED",
    REDEEMED: "ALREADY_REDEEMED",
    RETURNED: "CLAIM_CANCELLED",
    VOIDED: "CLAIM_CANCELLED",
  }[state];

  if (field === "cancelClaim") return [state === "RETURNED" ? "UNCHANGED" : blocked || change];
  if (field === "reverseRedemption") {
    return [spent ? change : refunded ? "UNCHANGED" : "NOT_REDEEMED"];
  }
  if (field === "releaseClaim")
    return holds ? [change] : spent ? [blocked] : ["UNCHANGED", blocked];
  if (field === "reserveClaim" && spent) return ["UNCHANGED"];

  const { subtotal, currency } = args.order;
  if (spent) {
    return [
      hasValues(claim.order, { subtotal, currency }) ? "UNCHANGED" : "IDEMPOTENCY_KEY_REUSED",
    ];
  }
  if (refunded) return ["ORDER_REVERSED"];
  if (blocked) return [blocked];
  if ((claim.discount.currency ?? currency) !== currency) return ["CURRENCY_MISMATCH"];
  if (subtotal < claim.discount.minSubtotal) return ["BELOW_MIN_SUBTOTAL"];
  return [field === "reserveClaim" && holds ? "UNCHANGED" : change];
}
