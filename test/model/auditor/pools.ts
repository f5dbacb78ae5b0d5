import { CONTRACT, DURABLE, TOO_MANY } from "./promises.ts";

// No event holds a code. The rows say which codes a batch has, and the answers which code a claim has.
// The workload revokes only whole batches, so the feed then tells each code's whole story.

const POOL_EVENTS = {
  addCodes: "codes.added",
  generateCodes: "codes.added",
  revokeCodes: "codes.revoked",
};

export const isPoolChange = ({ field }) => field in POOL_EVENTS;

const isUnused = ({ claimId, revoked }) => !claimId && !revoked;

export const countsOf = (codes) => ({ total: codes.length, unused: codes.filter(isUnused).length });

export function afterPoolChange({ codes }, event, rows, report) {
  const { batchId, total, unused } = event.data;
  const added = rows
    .filter((row) => row.batch_id === batchId)
    .map(({ code }) => ({ code, batchId, claimId: null, revoked: false }));
  const after =
    event.type === "codes.added"
      ? [...codes, ...added]
      : codes.map((it) => (it.batchId === batchId ? { ...it, revoked: true } : it));
  if (after.length !== total || countsOf(after).unused !== unused) {
    report(CONTRACT, "a pool's counts are not those of its codes", event);
  }
  return after;
}

export function afterTaking({ codes, handsOutCodes }, poolCode, event, report) {
  if ((poolCode || handsOutCodes) && !codes.some((it) => it.code === poolCode && isUnused(it))) {
    report(TOO_MANY, "a claim got a pool code that was not unused", event);
  }
  return codes.map((it) => (it.code === poolCode ? { ...it, claimId: event.claimId } : it));
}

/** A code that was handed out has been shown, so it never comes back. */
export const afterReturn = ({ codes, handsOutCodes }, claimId) =>
  codes.map((it) => (it.claimId === claimId && !handsOutCodes ? { ...it, claimId: null } : it));

/** Why a typed code gives no new claim. */
export function obstacleToCode({ codes }, poolCode) {
  const { claimId, revoked } = codes.find(({ code }) => code === poolCode) ?? {};
  return claimId ? "CODE_USED" : revoked ? "CODE_REVOKED" : null;
}

/** Makes each call a witness of its batch's change, which was complete when any of them was answered. */
export function matchPoolChanges(requests, timelines, report) {
  for (const request of requests) {
    const { field, args, answer } = request;
    const timeline = timelines.get(args.couponId) ?? [];
    if (answer.code) {
      const isArchived = answer.code === "ARCHIVED" && timeline.at(-1).state === "ARCHIVED";
      if (!isArchived && answer.code !== "CONTENDED") {
        report(CONTRACT, `${answer.code} was true at no moment of the request`, request);
      }
      continue;
    }
    const batchId = answer.batchId ?? args.batchId;
    const state = timeline.find(
      ({ event }) => event.type === POOL_EVENTS[field] && event.data.batchId === batchId,
    );
    state?.witnesses.push(request);
    const count = answer.added ?? answer.changed;
    if (count > 0 && count !== (state?.event.data.added ?? state?.event.data.revoked)) {
      report(DURABLE, "a count of codes differs from the feed", request);
    }
  }
}

export function checkCodeRows(rows, timelines, report) {
  for (const row of rows) {
    const codes = timelines.get(row.coupon_id)?.at(-1).codes;
    const last = codes?.find(({ code }) => code === row.code);
    if (row.claim_id !== last?.claimId || row.revoked !== last.revoked) {
      report(DURABLE, "a pool code is not as its last change left it", row, last);
    }
  }
}
