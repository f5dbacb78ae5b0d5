import { spentOf } from "./limits.ts";
import { saleOnPaper } from "./money.ts";
import { countsOf } from "./pools.ts";
import { hasValues, wantedBy } from "./rules.ts";
import { stockOf } from "./timelines.ts";

// Whether what a success shows agrees with its request, and with the feed's state at that version.

/** Answers have only some of a discount's terms, and null for those that are not set. */
const showsDiscount = (shown, { discount }) =>
  Object.entries(shown).every(([term, value]) => value === (discount[term] ?? null));

export function showsCoupon(coupon, request, state) {
  const { name, quantity, perUserLimit, claimLifetimeSeconds, discount } = coupon;
  const { restockExpired, redemptionsPaused } = coupon;
  const settings = { name, quantity, perUserLimit, claimLifetimeSeconds, restockExpired };
  const { input } = request.args;
  return (
    coupon.stock === stockOf(state) &&
    hasValues(state, { ...settings, redemptionsPaused }) &&
    showsDiscount(discount, state) &&
    hasValues(coupon.pool ?? countsOf([]), countsOf(state.codes)) &&
    coupon.budgets.every(({ currency, spent }) => spent === spentOf(state, currency)) &&
    hasValues(state, input ? (state.version === 1 ? input : {}) : wantedBy(request, state))
  );
}

export function showsClaim(claim, { field, args, answer }, state) {
  const { id, userId, coupon, discount, expiresAt, redemption, countsAsIssued } = claim;
  // An order keeps its claim, whoever types the code again.
  const isUsers = args.userId === userId || (args.order && (answer.replayed || state.version > 2));
  const isOwn = args.id ? args.id === id : args.couponId === coupon.id && isUsers;
  const hasTerms =
    showsDiscount(discount, state) &&
    hasValues(state, {
      userId,
      couponId: coupon.id,
      poolCode: claim.poolCode,
      expiresAt: expiresAt === null ? Infinity : Date.parse(expiresAt),
    });
  if (!isOwn || !hasTerms || countsAsIssued === (state.state === "RETURNED")) return false;
  if (field === "reverseRedemption" && !answer.replayed) {
    return state.state === (!args.restore ? "VOIDED" : state.ofOrder ? "RETURNED" : "AVAILABLE");
  }
  if (!args.order) return true;
  if (state.order?.orderId !== args.order.id) return false;
  if (field === "reserveClaim") {
    return (
      answer.replayed || Date.parse(state.order.expiresAt) === state.at + args.ttlSeconds * 1000
    );
  }

  // A late copy of a payment notice shows the redemption as it has since been adjusted.
  const isCopy = field === "redeemClaim" && answer.replayed;
  const sale = isCopy ? state.order : saleOnPaper(state.discount, args.order);
  const { subtotal, currency, shipping, amountOff } = sale;
  const total = subtotal + shipping - amountOff;
  const due = { orderId: args.order.id, subtotal, currency, amountOff, total };
  return hasValues(redemption ?? {}, due) && hasValues(state.order, due);
}
