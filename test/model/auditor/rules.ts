import { isDeepStrictEqual } from "node:util";
import { isEveryBudgetSpent, isOverspent, isPeriodFull } from "./limits.ts";
import { countsOf, obstacleToCode } from "./pools.ts";
import { heldBy, stockOf } from "./timelines.ts";

// What the manual says a request gets from one state of a coupon: a refusal's code, CHANGE or UNCHANGED.

export const OFFER = ["discount", "redeemBy", "claimLifetimeSeconds"];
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
  adjustRedemption: "claim.adjusted",
  reverseRedemption: "claim.reversed",
  cancelClaim: "claim.cancelled",
};

export const hasValues = (state, values) =>
  Object.entries(values).every(([field, value]) => isDeepStrictEqual(state[field], value));

export const withoutNulls = (terms) =>
  Object.fromEntries(Object.entries(terms).filter(([, value]) => value !== null));

/** What an edit leaves in the fields that it names. */
export function wantedBy({ field, args }, coupon) {
  if (!args.patch) {
    const state = coupon.state === "ARCHIVED" ? "ARCHIVED" : TARGET_STATES[field];
    const isPaused = field !== "resumeCoupon" && (args.redemptions || coupon.redemptionsPaused);
    return { state, redemptionsPaused: isPaused };
  }
  const { discount } = args.patch;
  if (!discount) return args.patch;
  const terms = { ...coupon.discount, ...discount };
  if (discount.percentOff) terms.amountOff = null;
  if (discount.percentOff && terms.otherCurrencies && !discount.otherCurrencies) {
    terms.otherCurrencies = terms.otherCurrencies.map(({ amountOff, ...rest }) => rest);
  }
  if (discount.amountOff) terms.percentOff = null;
  return { ...args.patch, discount: withoutNulls(terms) };
}

const isIncomplete = ({ currency, amountOff, maxAmountOff, minSubtotal, otherCurrencies }) =>
  (!currency && (amountOff || maxAmountOff || minSubtotal || otherCurrencies)) ||
  otherCurrencies?.some((other) => !other.amountOff !== !amountOff);

export function isStale({ expectedVersion, match }, state, timeline, dependsOn) {
  if (expectedVersion === undefined || match === "ANY") return false;
  if (match !== "COMPATIBLE" || expectedVersion > state.version) {
    return expectedVersion !== state.version;
  }
  const unseen = timeline.slice(expectedVersion, state.version);
  return unseen.some(({ event }) => dependsOn.some((field) => field in (event.data.to ?? {})));
}

export function couponVerdict(request, coupon, timeline, time = coupon.at) {
  const { field, args, byCode } = request;
  if (field === "claimCoupon" || byCode) {
    const ofCode = obstacleToCode(coupon, args.poolCode);
    if (ofCode) return ofCode;
    if (coupon.state === "ARCHIVED") return "ARCHIVED";
    if (coupon.state === "PAUSED") return "PAUSED";
    if (stockOf(coupon) <= 0) return "SOLD_OUT";
    if (coupon.handsOutCodes && countsOf(coupon.codes).unused === 0) return "OUT_OF_CODES";
    if (isEveryBudgetSpent(coupon)) return "BUDGET_EXHAUSTED";
    if (heldBy(coupon, args.userId) >= (coupon.perUserLimit ?? Infinity)) {
      return "USER_LIMIT_REACHED";
    }
    if (isPeriodFull(coupon, args.userId, time)) return "PERIOD_LIMIT_REACHED";
    return isStale(args, coupon, timeline, OFFER) ? "VERSION_CONFLICT" : "CHANGE";
  }
  const wanted = wantedBy(request, coupon);
  if (wanted.discount && isIncomplete(wanted.discount)) return "INVALID_INPUT";
  const isOfRedemptions =
    args.redemptions || (field === "resumeCoupon" && coupon.redemptionsPaused);
  if (coupon.state === "ARCHIVED" && field !== "archiveCoupon" && !isOfRedemptions)
    return "ARCHIVED";
  if (wanted.quantity < coupon.holders.length) return "QUANTITY_BELOW_ISSUED";
  if (isOverspent(wanted.budgets ?? [], coupon.ledgers.at(-1), time)) return "BUDGET_EXHAUSTED";
  if (isStale(args, coupon, timeline, Object.keys(wanted))) return "VERSION_CONFLICT";
  return hasValues(coupon, wanted) ? "UNCHANGED" : "CHANGE";
}
