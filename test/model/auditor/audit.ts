import { CONTRACT } from "./promises.ts";
import { checkAtomicCalls, checkKeys, checkRefusals } from "./refusals.ts";
import { checkRows } from "./rows.ts";
import { checkSuccesses, matchSuccesses } from "./successes.ts";
import { buildTimelines } from "./timelines.ts";

/**
 * Judges a history by the manual alone: this folder imports nothing from the product. The feed
 * proposes an order for the changes, and the calls and the rows must both agree with it.
 */
export function audit({ calls, events, coupons, claims }) {
  const findings = [];
  const report = (promise, what, ...evidence) =>
    findings.push({ promise, what, evidence: JSON.stringify(evidence) });

  for (const call of calls.filter(({ answer }) => answer.fault)) {
    report(CONTRACT, "a request got no answer", call);
  }
  const requests = calls.filter(({ answer }) => !answer.fault).flatMap(itemsOf);
  const timelines = buildTimelines(events, report);
  checkSuccesses(matchSuccesses(requests, timelines, report), timelines, report);
  checkRefusals(requests, timelines, report);
  checkKeys(requests, report);
  checkAtomicCalls(calls, report);
  checkRows({ coupons, claims }, timelines, report);
  return findings;
}

/** A bulk call is its items. `undone` counts the earlier ones on the same coupon that were rolled back. */
function itemsOf(call) {
  const items = call.args.claims ?? call.args.updates;
  if (!items) return [call];
  const target = ({ couponId, id }) => couponId ?? id;
  return items.map((args, n) => ({
    ...call,
    field: call.field.slice(0, -1),
    args,
    answer: call.answer[n],
    undone: items.filter(
      (other, m) =>
        m < n && target(other) === target(args) && call.answer[m].code === "ROLLED_BACK",
    ).length,
  }));
}
