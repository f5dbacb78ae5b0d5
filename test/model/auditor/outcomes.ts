import { claimVerdicts } from "./claim-rules.ts";
import { couponVerdict, isStale, OFFER } from "./rules.ts";
import { claimsOf, isDueBack, newClaim, orderAt, statesDuring, statusAt } from "./timelines.ts";
import { heldBy, viewsDuring } from "./timelines.ts";

// A request may rest on a coupon and on several claims. The feed does not say which of their states
// were current together, so each is allowed any state that it had during the request.

/** Each `{ verdict, claimId }` that was right at some moment of the request. A new claim has no id. */
export function outcomesOf(request, timelines) {
  const { args, byCode } = request;
  const timeline = timelines.get(args.id ?? args.couponId) ?? [];
  if (timeline.length === 0) return [{ verdict: "NOT_FOUND" }];
  if (!("holders" in timeline[0])) {
    // claimCode never refuses a user the code of their own claim.
    if (request.field === "claimCoupon") return [];
    return viewsDuring(timeline, request).flatMap((view) => useOf(view, request, timelines));
  }
  if (byCode) return outcomesOfCode(request, timelines);
  return couponOutcomes(request, timelines).map(({ verdict }) => ({ verdict }));
}

/** The order's own claim, or else one from the user's wallet, or else a new one. */
function outcomesOfCode(request, timelines) {
  const { couponId, userId, order } = request.args;
  const claims = claimsOf(timelines, couponId).map((timeline) => viewsDuring(timeline, request));
  const hasStatus = (status) => (view) =>
    view.claim?.userId === userId && statusAt(view.claim, view.time) === status;
  const preferences = [
    ({ claim, time }) => claim && orderAt(claim, time) === order.id,
    ({ claim }) => claim?.refunded.includes(order.id),
    hasStatus("AVAILABLE"),
  ];

  const outcomes = [];
  for (const fits of preferences) {
    const views = claims.flat().filter(fits);
    outcomes.push(...views.flatMap((view) => useOf(view, request, timelines)));
    if (claims.some((views) => views.every(fits))) return outcomes;
  }
  for (const { verdict, coupon } of couponOutcomes(request, timelines)) {
    const isAtLimit = heldBy(coupon, userId) >= (coupon.perUserLimit ?? Infinity);
    if (isAtLimit && ["USER_LIMIT_REACHED", "SOLD_OUT"].includes(verdict)) {
      const isHeld = hasStatus("RESERVED");
      if (claims.flat().some(isHeld)) outcomes.push({ verdict: "ALREADY_RESERVED" });
      if (!claims.some((views) => views.every(isHeld))) outcomes.push({ verdict });
    } else if (verdict === "CHANGE" || verdict === "VERSION_CONFLICT") {
      const { time } = request.sent;
      outcomes.push(...useOf({ claim: newClaim(coupon, userId, time), time }, request, timelines));
    } else {
      outcomes.push({ verdict });
    }
  }
  return outcomes;
}

/** Nobody may be refused for want of a unit that was due back before they asked. */
function couponOutcomes(request, timelines) {
  const { couponId, id, userId } = request.args;
  const timeline = timelines.get(couponId ?? id);
  return statesDuring(timeline, request).flatMap((coupon) => {
    const verdict = couponVerdict(request, coupon, timeline);
    const inTheWay = coupon.holders.filter(
      (holder) =>
        verdict === "SOLD_OUT" || (verdict === "USER_LIMIT_REACHED" && holder.userId === userId),
    );
    const wasDue = ({ claimId }) =>
      viewsDuring(timelines.get(claimId), request).every(
        ({ claim, time }) =>
          claim && (claim.state === "RETURNED" || isDueBack(claim, coupon, time)),
      );
    return inTheWay.some(wasDue) ? [] : { verdict, coupon };
  });
}

function useOf({ claim, time }, request, timelines) {
  if (!claim) return [];
  const timeline = timelines.get(claim.couponId);
  const coupons = statesDuring(timeline, request);
  const bars = coupons.flatMap(({ redemptionsPaused }) =>
    redemptionsPaused ? "PAUSED" : barsOfOrder(request, claim, timelines),
  );
  const checksOffer = request.byCode && orderAt(claim, time) === undefined;
  const offers = coupons.map((coupon) =>
    checksOffer && isStale(request.args, coupon, timeline, OFFER) ? "VERSION_CONFLICT" : "CHANGE",
  );
  return claimVerdicts(request, claim, time, [...new Set(bars)])
    .flatMap((verdict) => (verdict === "CHANGE" ? [...new Set(offers)] : verdict))
    .map((verdict) => ({ verdict, claimId: claim.id }));
}

function barsOfOrder(request, { id }, timelines) {
  const orderId = request.args.order?.id;
  const isTaken = ({ claim, time }) => claim && orderAt(claim, time) === orderId;
  const others = (timelines.ofOrder.get(orderId) ?? [])
    .filter((other) => other !== id)
    .map((other) => viewsDuring(timelines.get(other), request));
  if (others.some((views) => views.every(isTaken))) return ["ORDER_HAS_COUPON"];
  return others.flat().some(isTaken) ? ["ORDER_HAS_COUPON", null] : [null];
}
