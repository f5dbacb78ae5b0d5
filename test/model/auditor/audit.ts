import { checkCheckout } from "./checkout.ts";
import { checkBudgets } from "./limits.ts";
import { checkMassChanges, isMassChange, matchMassChanges } from "./mass-changes.ts";
import { checkCodeRows, isPoolChange, matchPoolChanges } from "./pools.ts";
import { CONTRACT } from "./promises.ts";
import { checkAtomicCalls, checkKeys, checkRefusals } from "./refusals.ts";
import { checkRows } from "./rows.ts";
import { checkSuccesses, matchSuccesses } from "./successes.ts";
import { buildTimelines } from "./timelines.ts";

/**
 * Judges a history by the manual alone: this folder imports nothing from the product. The feed
 * proposes an order for the changes, and the calls and the rows must both agree with it.
 */
export function audit({ calls, events, coupons, claims, poolCodes, endedAt }) {
  const findings = [];
  const report = (promise, what, ...evidence) =>
    findings.push({ promise, what, evidence: JSON.stringify(evidence) });

  for (const call of calls.filter(({ answer }) => answer.fault)) {
    report(CONTRACT, "a request got no answer", call);
  }
  const items = calls.filter(({ answer }) => !answer.fault).flatMap(itemsOf);
  const massChanges = items.filter(isMassChange);
  const requests = lookUpCodes(
    items.filter((item) => !isMassChange(item) && !isPoolChange(item)),
    poolCodes,
  );

  const timelines = buildTimelines(events, originsOfClaims(requests), poolCodes, report);
  const successes = matchSuccesses(requests, timelines, report);
  matchMassChanges(massChanges, timelines, report);
  matchPoolChanges(items.filter(isPoolChange), timelines, report);
  checkSuccesses(successes, timelines, report);
  checkRefusals(requests, timelines, report);
  checkMassChanges(massChanges, timelines, report);
  checkCheckout(timelines, endedAt, report);
  checkBudgets(timelines, report);
  checkKeys(requests, report);
  checkAtomicCalls(calls, report);
  checkRows({ coupons, claims }, timelines, report);
  checkCodeRows(poolCodes, timelines, report);
  return findings;
}

/** What the feed does not say of a claim: whether it was issued for an order, and its pool code. */
function originsOfClaims(requests) {
  const origins = new Map();
  for (const { field, answer } of requests.filter(({ answer }) => answer.claim)) {
    const { id, poolCode } = answer.claim;
    const isForWallet = field === "claimCoupon" && !answer.replayed;
    origins.set(id, { poolCode, ofOrder: !isForWallet && (origins.get(id)?.ofOrder ?? true) });
  }
  return origins;
}

/** A request by code is the same request by id, for the coupon or the user's claim that has the code. */
function lookUpCodes(requests, poolCodes) {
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
    const inPool = poolCodes.find(({ code }) => code === args.code);
    if (inPool) Object.assign(args, { couponId: inPool.coupon_id, poolCode: inPool.code });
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
