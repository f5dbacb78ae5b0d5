import { amountOffOnPaper } from "./money.ts";
import { CONTRACT, DURABLE, LOST_EDIT, RETRY, TOO_MANY } from "./promises.ts";
import { claimVerdicts, couponVerdict, EVENT_OF, hasValues } from "./rules.ts";
import { statesDuring, stockOf } from "./timelines.ts";

const BROKEN_BY_IGNORING = {
  VERSION_CONFLICT: LOST_EDIT,
  SOLD_OUT: TOO_MANY,
  USER_LIMIT_REACHED: TOO_MANY,
  QUANTITY_BELOW_ISSUED: TOO_MANY,
  ORDER_REVERSED: RETRY,
};

/** Ties each success to the state that it shows, and each state to the requests that may have made it. */
export function matchSuccesses(requests, timelines, report) {
  const successes = [];
  for (const request of requests) {
    const shown = request.answer.coupon ?? request.answer.claim;
    if (!shown) continue;
    const state = timelines.get(shown.id)?.[shown.version - 1];
    if (!state) {
      report(DURABLE, "an acknowledged version is not in the feed", request);
      continue;
    }
    successes.push({ request, state });
    if (request.answer.replayed || state.event.type !== EVENT_OF[request.field]) continue;
    // A claim or a cancellation also makes a version of its coupon.
    const ofCoupon = timelines.get(state.couponId)?.find(({ event }) => event === state.event);
    for (const made of [state, ofCoupon]) made?.witnesses.push(request);
  }
  return successes;
}

export function checkSuccesses(successes, timelines, report) {
  for (const { request, state } of successes) {
    const timeline = timelines.get(state.id);
    const { coupon, claim, replayed } = request.answer;
    if (!(coupon ? showsCoupon(coupon, request, state) : showsClaim(claim, request, state))) {
      report(CONTRACT, "an answer differs from the request or from the feed", request, state.event);
    }
    if (!statesDuring(timeline, request).includes(state)) {
      report(DURABLE, "an answer shows a state that was not current during the request", request);
    }
    if (request.field === "createCoupon" || (replayed && request.field === "claimCoupon")) continue;
    if (replayed || state.witnesses.includes(request)) continue;
    const verdict = coupon ? couponVerdict(request, state, timeline) : "CHANGE";
    if (verdict !== "UNCHANGED") {
      report(BROKEN_BY_IGNORING[verdict] ?? DURABLE, "a write left no event of its kind", request);
    }
  }
  for (const timeline of timelines.values()) {
    for (const state of timeline) checkAuthor(state, timeline, report);
  }
}

/** Exactly one request made the state, and the state before allowed it. */
function checkAuthor(state, timeline, report) {
  const { witnesses, event } = state;
  if (witnesses.length === 0) return report(CONTRACT, "no success accounts for a change", event);
  const isCoupon = "holders" in state;
  if (state.version === 1 && isCoupon) return;

  // An edit that changes nothing also succeeds, and shows the version that another one made.
  const isEdit = event.claimId === null;
  const authors = witnesses.filter(
    (request) => !isEdit || couponVerdict(request, state, timeline) !== "UNCHANGED",
  );
  if (authors.length > 1) {
    report(
      isEdit ? LOST_EDIT : RETRY,
      "two requests were told that they made one change",
      ...authors,
    );
  }
  // A claim is judged on its coupon's timeline, and a cancellation on its claim's.
  if (event.type === (isCoupon ? "claim.cancelled" : "claim.created")) return;

  const before = timeline[state.version - 2];
  const verdicts = (authors.length > 0 ? authors : witnesses).flatMap((request) =>
    isCoupon
      ? couponVerdict(request, before, timeline)
      : claimVerdicts(request, before, Date.parse(event.occurredAt)),
  );
  if (!verdicts.includes("CHANGE")) {
    const promise = BROKEN_BY_IGNORING[verdicts[0]] ?? CONTRACT;
    report(promise, `a write went ahead in place of ${verdicts[0]}`, event, ...witnesses);
  }
  const patched = witnesses.flatMap(({ args }) => Object.keys(args.patch ?? {}));
  if (Object.keys(event.data.to ?? {}).some((field) => !patched.includes(field))) {
    report(LOST_EDIT, "an edit changed a field that it did not name", event, ...witnesses);
  }
}

const withoutNulls = (terms) =>
  Object.fromEntries(Object.entries(terms).filter(([, value]) => value !== null));

function showsCoupon(coupon, { args }, state) {
  const { name, quantity, perUserLimit, claimLifetimeSeconds, discount } = coupon;
  const settings = { name, quantity, perUserLimit, claimLifetimeSeconds };
  return (
    coupon.stock === stockOf(state) &&
    hasValues(state, { ...settings, discount: withoutNulls(discount) }) &&
    hasValues(state, args.patch ?? (state.version === 1 ? (args.input ?? {}) : {}))
  );
}

function showsClaim(claim, { field, args, answer }, state) {
  const { id, userId, coupon, discount, expiresAt, redemption } = claim;
  const isOwn =
    field === "claimCoupon"
      ? args.couponId === coupon.id && args.userId === userId
      : args.id === id;
  const hasTerms = hasValues(state, {
    userId,
    couponId: coupon.id,
    discount: withoutNulls(discount),
    expiresAt: expiresAt === null ? Infinity : Date.parse(expiresAt),
  });
  if (!isOwn || !hasTerms) return false;
  if (field === "reverseRedemption" && !answer.replayed) {
    return state.state === (args.restore ? "AVAILABLE" : "VOIDED");
  }
  if (field === "reserveClaim") return state.order?.orderId === args.order.id;
  if (field !== "redeemClaim") return true;

  const { id: orderId, subtotal, currency } = args.order;
  const amountOff = amountOffOnPaper(state.discount, subtotal);
  const due = { orderId, subtotal, currency, amountOff, total: subtotal - amountOff };
  return hasValues(redemption ?? {}, due) && hasValues(state.order ?? {}, due);
}
