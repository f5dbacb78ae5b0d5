import { outcomesOf } from "./outcomes.ts";
import { CONTRACT, RETRY, TOO_FEW } from "./promises.ts";
import { statesDuring, stockOf } from "./timelines.ts";

const FOR_WANT = ["SOLD_OUT", "OUT_OF_CODES", "PERIOD_LIMIT_REACHED", "BUDGET_EXHAUSTED"];

/** A refusal, or a repeat that changed nothing, must be right at some moment of its request. */
export function checkRefusals(requests, timelines, report) {
  for (const request of requests) {
    const { field, args, answer, undone } = request;
    const said = answer.replayed && field !== "claimCoupon" ? "UNCHANGED" : answer.code;
    // These two say only that nothing was written, which the feed's lack of an author would belie.
    if (!said || said === "CONTENDED" || said === "ROLLED_BACK") continue;

    // In an atomic call, an item meets the changes of those before it, which were then undone.
    const isRight =
      undone > 0
        ? statesDuring(timelines.get(args.couponId ?? args.id), request).some(
            (state) => said !== "SOLD_OUT" || stockOf(state) <= undone,
          )
        : outcomesOf(request, timelines).some(({ verdict }) => verdict === said);
    if (!isRight) {
      const promise = FOR_WANT.includes(said) ? TOO_FEW : said === "UNCHANGED" ? RETRY : CONTRACT;
      report(promise, `${said} was true at no moment of the request`, request);
    }
  }
}

/** All tries with one key name one resource, and none is refused after one has succeeded. */
export function checkKeys(requests, report) {
  const firsts = new Map();
  const keyed = requests.filter(({ args }) => args.idempotencyKey);
  const keyOf = ({ args }) => [args.couponId, args.userId, args.idempotencyKey].join();
  const idOf = ({ answer }) => (answer.coupon ?? answer.claim)?.id;

  for (const request of keyed.filter(idOf)) {
    if (!firsts.has(keyOf(request))) firsts.set(keyOf(request), request);
  }
  for (const request of keyed) {
    const first = firsts.get(keyOf(request));
    if (!first || request.answer.code === "CONTENDED" || idOf(request) === idOf(first)) continue;
    if (idOf(request) || request.sent.tick > first.answered.tick) {
      report(RETRY, "a retry did not get the first result", first, request);
    }
  }
}

export function checkAtomicCalls(calls, report) {
  for (const call of calls.filter(({ args, answer }) => args.atomic && !answer.fault)) {
    const codes = new Set(call.answer.flatMap(({ code }) => code ?? []));
    const wrote = call.answer.some(({ code, replayed }) => !code && !replayed);
    if (codes.size > 0 && wrote) report(CONTRACT, "an atomic call was written in part", call);
    if (codes.size === 1 && codes.has("ROLLED_BACK")) {
      report(CONTRACT, "an atomic call was rolled back with no item at fault", call);
    }
  }
}
