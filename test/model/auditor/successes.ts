import { claimVerdicts } from "./claim-rules.ts";
import { isMassChange } from "./mass-changes.ts";
import { saleOnPaper } from "./money.ts";
import { outcomesOf } from "./outcomes.ts";
import { CONTRACT, DURABLE, LOST_EDIT, RETRY, TOO_MANY } from "./promises.ts";
import { couponVerdict, EVENT_OF, hasValues, wantedBy } from "./rules.ts";
import { showsClaim, showsCoupon } from "./shown.ts";
import { statesDuring } from "./timelines.ts";

const BROKEN_BY_IGNORING = {
  VERSION_CONFLICT: LOST_EDIT,
  SOLD_OUT: TOO_MANY,
  USER_LIMIT_REACHED: TOO_MANY,
  PERIOD_LIMIT_REACHED: TOO_MANY,
  BUDGET_EXHAUSTED: TOO_MANY,
  OUT_OF_CODES: TOO_MANY,
  CODE_USED: TOO_MANY,
  QUANTITY_BELOW_ISSUED: TOO_MANY,
  ORDER_HAS_COUPON: TOO_MANY,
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
    if (request.answer.replayed) continue;
    for (const made of statesMadeBy(request, state, timelines.get(shown.id))) {
      // A claim, a cancellation or a step under a budget also makes a version of its coupon.
      const ofCoupon = timelines.get(made.couponId)?.find(({ event }) => event === made.event);
      for (const witnessed of [made, ofCoupon]) witnessed?.witnesses.push(request);
      if (made.event.type !== "claim.reserved") continue;
      // The feed does not say what a hold was asked for with.
      const { order, ttlSeconds } = request.args;
      Object.assign(made.order, order && saleOnPaper(made.discount, order), { ttlSeconds });
    }
  }
  return successes;
}

/** The claim of an order is issued as the order takes it, and given back as the order lets go. */
function statesMadeBy({ field, byCode }, state, timeline) {
  const before = timeline[state.version - 2];
  const isOwn = ({ event }) => event.type === EVENT_OF[field];
  if (isOwn(state))
    return byCode && state.ofOrder && state.version === 2 ? [before, state] : [state];
  if (state.ofOrder && state.state === "RETURNED" && isOwn(before)) return [before, state];
  const isOfArchived = "holders" in state && "redemptionsPaused" in (state.event.data.to ?? {});
  return isOfArchived && ["pauseCoupon", "resumeCoupon"].includes(field) ? [state] : [];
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
    if (request.args.order && !replayed) checkChoice(request, state, timelines, report);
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

/** The order got the claim that was due to it, and nothing else stood in the way throughout. */
function checkChoice(request, state, timelines, report) {
  const isNew = request.byCode && state.ofOrder && state.version === 2;
  const outcomes = outcomesOf(request, timelines);
  const own = outcomes.filter(({ claimId }) => claimId === (isNew ? undefined : state.id));
  if (own.length === 0) {
    report(CONTRACT, "a code led to another claim than was due", request, outcomes);
  } else if (!own.some(({ verdict }) => verdict === "CHANGE")) {
    const [{ verdict }] = own;
    report(
      BROKEN_BY_IGNORING[verdict] ?? CONTRACT,
      `a write went ahead in place of ${verdict}`,
      request,
    );
  }
}

/** Exactly one request made the state, and the state before allowed it. */
function checkAuthor(state, timeline, report) {
  const { witnesses, event } = state;
  if (event.actor === "system" && event.claimId) return;
  const isCoupon = "holders" in state;
  // A claim is judged on its coupon's timeline, and its later steps on its own.
  if (isCoupon && event.claimId && event.type !== "claim.created") return;
  if (witnesses.length === 0) return report(CONTRACT, "no success accounts for a change", event);
  if (event.type.startsWith("codes.")) return;
  if ((state.version === 1 && isCoupon) || isMassChange(witnesses[0])) return;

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
  if (!isCoupon && event.type === "claim.created") return;

  const before = timeline[state.version - 2];
  // Its release or reversal has been judged already.
  if (before.ofOrder && before.state === "AVAILABLE" && state.state === "RETURNED") return;
  const verdicts = (authors.length > 0 ? authors : witnesses).flatMap((request) =>
    isCoupon
      ? couponVerdict(request, before, timeline, state.at)
      : claimVerdicts(request, before, state.at),
  );
  if (!verdicts.includes("CHANGE")) {
    const promise = BROKEN_BY_IGNORING[verdicts[0]] ?? CONTRACT;
    report(promise, `a write went ahead in place of ${verdicts[0]}`, event, ...witnesses);
  }
  if (!isEdit) return;
  if (!authors.every((request) => hasValues(state, wantedBy(request, before)))) {
    report(LOST_EDIT, "an edit did not leave what it asked for", event, ...authors);
  }
  const patched = witnesses.flatMap((request) => Object.keys(wantedBy(request, before)));
  if (Object.keys(event.data.to ?? {}).some((field) => !patched.includes(field))) {
    report(LOST_EDIT, "an edit changed a field that it did not name", event, ...witnesses);
  }
}
