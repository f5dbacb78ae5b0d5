import { CONTRACT, TOO_MANY } from "./promises.ts";

const COUPON_STATES = { paused: "PAUSED", resumed: "OPEN", archived: "ARCHIVED" };

/** Replays the feed. For each id it gives the list of states, where version v is at v - 1. */
export function buildTimelines(events, report) {
  const timelines = new Map();
  const latest = (id) => timelines.get(id)?.at(-1);
  const append = (id, state, event) => {
    if (!timelines.has(id)) timelines.set(id, []);
    const timeline = timelines.get(id);
    timeline.push({ ...state, id, version: timeline.length + 1, event, witnesses: [] });
  };

  for (const event of events) {
    const { couponId, claimId, data } = event;
    const [noun, verb] = event.type.split(".");
    const [coupon, claim] = [latest(couponId), latest(claimId)];
    const previous = noun === "coupon" ? coupon : claim;
    if (data.version !== (previous?.version ?? 0) + 1 || (noun === "claim" && !coupon)) {
      report(CONTRACT, "the feed skips, repeats or reorders a version", event);
      continue;
    }

    if (noun === "coupon") {
      const state = COUPON_STATES[verb] ?? coupon?.state ?? "OPEN";
      append(couponId, { holders: [], ...coupon, ...data.to, state }, event);
    } else if (verb === "created") {
      append(couponId, { ...coupon, holders: [...coupon.holders, data.userId] }, event);
      append(claimId, newClaim(event, coupon), event);
      if (heldBy(coupon, data.userId) >= (coupon.perUserLimit ?? Infinity)) {
        report(TOO_MANY, "a user passed the limit in force", event);
      }
    } else {
      append(claimId, { ...claim, ...claimChange(verb, data, claim) }, event);
      if (verb === "cancelled") {
        const holders = coupon.holders.toSpliced(coupon.holders.indexOf(claim.userId), 1);
        append(couponId, { ...coupon, holders }, event);
      }
    }
    if (stockOf(latest(couponId)) < 0) report(TOO_MANY, "more are out than the quantity", event);
  }
  return timelines;
}

export const stockOf = (coupon) => coupon.quantity - coupon.holders.length;
export const heldBy = (coupon, userId) => coupon.holders.filter((id) => id === userId).length;

function newClaim({ couponId, data, occurredAt }, coupon) {
  return {
    couponId,
    userId: data.userId,
    discount: coupon.discount,
    expiresAt: Date.parse(occurredAt) + (coupon.claimLifetimeSeconds ?? Infinity) * 1000,
    state: "AVAILABLE",
    order: null,
    refunded: [],
  };
}

function claimChange(verb, data, { refunded }) {
  return {
    reserved: { state: "RESERVED", order: data },
    released: { state: "AVAILABLE", order: null },
    redeemed: { state: "REDEEMED", order: data },
    reversed: {
      state: data.restored ? "AVAILABLE" : "VOIDED",
      order: null,
      refunded: [...refunded, data.orderId],
    },
    cancelled: { state: "RETURNED", order: null },
  }[verb];
}

/**
 * The states that can have been current at some moment of a request. A state's witnesses are the
 * requests that may have made it: it began after the first was sent, and before any was answered.
 */
export function statesDuring(timeline = [], { sent, answered }) {
  const oldest = timeline.findLastIndex(({ witnesses }) =>
    witnesses.some((witness) => witness.answered.tick < sent.tick),
  );
  const tooNew = timeline.findIndex(
    ({ witnesses }) =>
      witnesses.length > 0 && witnesses.every((witness) => witness.sent.tick > answered.tick),
  );
  return timeline.slice(Math.max(oldest, 0), tooNew < 0 ? undefined : tooNew);
}
