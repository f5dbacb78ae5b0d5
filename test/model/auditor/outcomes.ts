import { claimVerdicts } from "./claim-rules.ts";
import { isPeriodFull, obstacleInBudget } from "./limits.ts";
import { isSameTarget } from "./money.ts";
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

/**
 * The order's own claim, or else one from the user's wallet, or else a new one. A typed pool code
 * comes before all three: the order's claim that was taken with it, or else the claim that has it.
 */
function outcomesOfCode(request, timelines) {
  const { couponId, userId, order, poolCode } = request.args;
  const claims = claimsOf(timelines, couponId).map((timeline) => viewsDuring(timeline, request));
  const hasStatus = (status) => (view) =>
    view.claim?.userId === userId && statusAt(view.claim, view.time) === status;
  const ordersOwn = [
    ({ claim, time }) => claim && orderAt(claim, time) === order.id,
    ({ claim }) => claim?.refunded.includes(order.id),
  ];

  const outcomes = [];
  /** Adds the outcomes on the claims that fit, and says whether one of them fitted throughout. */
  const settles = (fits) => {
    const views = claims.flat().filter(fits);
    outcomes.push(...views.flatMap((view) => useOf(view, request, timelines)));
    return claims.some((views) => views.every(fits));
  };
  const ofCoupon = couponOutcomes(request, timelines);
  const isOfCode = ({ verdict }) => verdict.startsWith("CODE_");
  if (poolCode) {
    const byCode = (fits) => (view) => fits(view) && view.claim.poolCode === poolCode;
    if (ordersOwn.map(byCode).some(settles)) return outcomes;
    for (const { verdict, coupon } of ofCoupon.filter(isOfCode)) {
      const { claimId } = coupon.codes.find(({ code }) => code === poolCode);
      if (timelines.get(claimId)?.[0].userId !== userId) outcomes.push({ verdict });
      else settles(({ claim }) => claim?.id === claimId);
    }
    if (ofCoupon.every(isOfCode)) return outcomes;
  }
  if ([...ordersOwn, hasStatus("AVAILABLE")].some(settles)) return outcomes;

  for (const { verdict, coupon } of ofCoupon.filter((outcome) => !isOfCode(outcome))) {
    const isAtLimit = heldBy(coupon, userId) >= (coupon.perUserLimit ?? Infinity);
    if (isAtLimit && ["USER_LIMIT_REACHED", "SOLD_OUT", "OUT_OF_CODES"].includes(verdict)) {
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
  const { couponId, id, userId, poolCode, patch } = request.args;
  const timeline = timelines.get(couponId ?? id);
  const states = statesDuring(timeline, request).flatMap((coupon) =>
    patch?.budgets ? coupon.ledgers.map((ledger) => ({ ...coupon, ledgers: [ledger] })) : coupon,
  );
  return states.flatMap((coupon) =>
    endsOf(request).flatMap((time) => {
      const verdict = couponVerdict(request, coupon, timeline, time);
      const wasDue = ({ claimId }) =>
        viewsDuring(timelines.get(claimId), request).every(
          ({ claim, time }) =>
            claim && (claim.state === "RETURNED" || isDueBack(claim, coupon, time)),
        );
      const { holders, codes, handsOutCodes } = coupon;
      const isForWantOfDue = {
        SOLD_OUT: () => holders.some(wasDue),
        USER_LIMIT_REACHED: () => holders.some((it) => it.userId === userId && wasDue(it)),
        CODE_USED: () => !handsOutCodes && wasDue(codes.find(({ code }) => code === poolCode)),
        PERIOD_LIMIT_REACHED: () =>
          !isPeriodFull({ ...coupon, holders: holders.filter((it) => !wasDue(it)) }, userId, time),
      }[verdict];
      return isForWantOfDue?.() ? [] : { verdict, coupon };
    }),
  );
}

const endsOf = ({ sent, answered }) => [sent.time - 1, answered.time + 1];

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
  const { order } = request.args;
  const has = order && orderAt(claim, time) === order.id ? claim.order : null;
  const ofBudget = coupons.flatMap((coupon) =>
    endsOf(request).map((time) => obstacleInBudget(coupon, claim, has, order, time)),
  );
  const unlessOverBudget = (verdicts) => [...new Set(ofBudget.flatMap((it) => it ?? verdicts))];
  return claimVerdicts(request, claim, time, [...new Set(bars)])
    .flatMap((verdict) => {
      if (verdict === "CHANGE") return unlessOverBudget(offers);
      return verdict === "VERSION_CONFLICT" ? unlessOverBudget([verdict]) : verdict;
    })
    .map((verdict) => ({ verdict, claimId: claim.id }));
}

function barsOfOrder(request, own, timelines) {
  const orderId = request.args.order?.id;
  const isTaken = ({ claim, time }) => claim && orderAt(claim, time) === orderId;
  const others = (timelines.ofOrder.get(orderId) ?? [])
    .filter((other) => other !== own.id && isSameTarget(timelines.get(other)[0], own))
    .map((other) => viewsDuring(timelines.get(other), request));
  if (others.some((views) => views.every(isTaken))) return ["ORDER_HAS_COUPON"];
  return others.flat().some(isTaken) ? ["ORDER_HAS_COUPON", null] : [null];
}
