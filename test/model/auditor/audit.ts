import { checkCheckout } from "./checkout.ts";
import { checkMassChanges, isMassChange, matchMassChanges } from "./mass-changes.ts";
import { CONTRACT } from "./promises.ts";
import { checkAtomicCalls, checkKeys, checkRefusals } from "./refusals.ts";
import { checkRows } from "./rows.ts";
import { checkSuccesses, matchSuccesses } from "./successes.ts";
import { buildTimelines } from "./timelines.ts";

/**
 * Judges a history by the manual alone: this folder imports nothing from the product. The feed
 * proposes an order for the changes, and the calls and the rows must both agree with it.
 */
export function audit({ calls, events, coupons, claims, endedAt }) {
  const findings = [];
  const report = (promise, what, ...evidence) =>
    findings.push({ promise, what, evidence: JSON.stringify(evidence) });

  for (const call of calls.filter(({ answer }) => answer.fault)) {
    report(CONTRACT, "a request got no answer", call);
  }
  const items = calls.filter(({ answer }) => !answer.fault).flatMap(itemsOf);
  const massChanges = items.filter(isMassChange);
  const requests = lookUpCodes(items.filter((item) => !isMassChange(item)));
  const inWallets = requests.map(
    ({ field, args, answer }) => field === "claimCoupon" && !args.id && answer.claim?.id,
  );

  const timelines = buildTimelines(events, new Set(inWallets), report);
  const successes = matchSuccesses(requests, timelines, report);
  matchMassChanges(massChanges, timelines, report);
  checkSuccesses(successes, timelines, report);
  checkRefusals(requests, timelines, report);
  checkMassChanges(massChanges, timelines, report);
  checkCheckout(timelines, endedAt, report);
  checkKeys(requests, report);
  checkAtomicCalls(calls, report);
  checkRows({ coupons, claims }, timelines, report);
  return findings;
}

/** A request by code is the same request by id, for the coupon or the user's claim that has the code. */
function lookUpCodes(requests) {
  const BY_ID = {
    claimCode: "claimCoupon",
    reserveCode: "reserveClaim",
    redeemCode: "redeemClaim",
  };
  const shown = requests.flatMap(({ answer }) => answer.coupon ?? answer.claim ?? []);
  const owners = new Map(shown.map((owner) => [owner.code, owner]));
  return requests.map((request) => {
    if (!(request.field in BY_ID)) return request;
    const { id, userId } = owners.get(request.args.code) ?? {};
    const target = !userId ? { couponId: id } : userId === request.args.userId ? { id } : {};
    const args = { ...request.args, ...target };
    // A claim's own code takes nothing, so it does not use the key.
    if (userId) delete args.idempotencyKey;
    return { ...request, field: BY_ID[request.field], args, byCode: "order" in args };
  });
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
