import { afterPoolChange, afterReturn, afterTaking } from "./pools.ts";
import { CONTRACT, TOO_MANY } from "./promises.ts";

const COUPON_STATES = { paused: "PAUSED", resumed: "OPEN", archived: "ARCHIVED" };

/**
 * Replays the feed. For each id it gives the list of states, where version v is at v - 1, and under
 * `ofOrder` the ids of the claims that each order has had. A coupon's state has a list of
 * `ledgers`, since money moves without a new version where there is no budget.
 */
export function buildTimelines(events, origins, poolCodes, report) {
  const timelines = Object.assign(new Map(), { ofOrder: new Map() });
  const latest = (id) => timelines.get(id)?.at(-1);
  const append = (id, state, event) => {
    if (!timelines.has(id)) timelines.set(id, []);
    const timeline = timelines.get(id);
    const at = Date.parse(event.occurredAt);
    const own = state.ledgers && { ledgers: state.ledgers.slice(-1) };
    timeline.push({ ...state, ...own, id, version: timeline.length + 1, event, at, witnesses: [] });
  };

  for (const event of events) {
    const { couponId, claimId, data } = event;
    const [noun, verb] = event.type.split(".");
    const [coupon, claim] = [latest(couponId), latest(claimId)];
    const previous = noun === "claim" ? claim : coupon;
    if (data.version !== (previous?.version ?? 0) + 1 || (noun !== "coupon" && !coupon)) {
      report(CONTRACT, "the feed skips, repeats or reorders a version", event);
      continue;
    }

    if (noun === "coupon") {
      const state = COUPON_STATES[verb] ?? coupon?.state ?? "OPEN";
      const redemptionsPaused =
        verb !== "resumed" && !!(data.redemptions || coupon?.redemptionsPaused);
      const before = coupon ?? { holders: [], codes: [], ledgers: [{}] };
      append(couponId, { ...before, redemptionsPaused, ...data.to, state }, event);
    } else if (noun === "codes") {
      const codes = afterPoolChange(coupon, event, poolCodes, report);
      append(couponId, { ...coupon, codes }, event);
    } else if (verb === "created") {
      const [{ userId }, at] = [data, Date.parse(event.occurredAt)];
      const origin = origins.get(claimId) ?? { ofOrder: true };
      const holders = [...coupon.holders, { userId, claimId, at }];
      const codes = afterTaking(coupon, origin.poolCode, event, report);
      append(couponId, { ...coupon, holders, codes }, event);
      append(claimId, { ...newClaim(coupon, userId, at), ...origin }, event);
      if (heldBy(coupon, data.userId) >= (coupon.perUserLimit ?? Infinity)) {
        report(TOO_MANY, "a user passed the limit in force", event);
      }
    } else {
      const others = (timelines.ofOrder.get(data.orderId) ?? []).filter((id) => id !== claimId);
      if (data.orderId) timelines.ofOrder.set(data.orderId, [...others, claimId]);
      const around = { coupon, othersOfOrder: others.map(latest) };
      append(claimId, { ...claim, ...claimChange(verb, data, claim), ...around }, event);
      const ledgers = [{ ...coupon.ledgers.at(-1), [claimId]: latest(claimId).order }];
      if (verb === "cancelled") {
        const holders = coupon.holders.filter((holder) => holder.claimId !== claimId);
        const codes = afterReturn(coupon, claimId);
        append(couponId, { ...coupon, holders, codes, ledgers }, event);
      } else if (coupon.budgets.length > 0 && latest(claimId).order !== claim.order) {
        append(couponId, { ...coupon, ledgers }, event);
      } else coupon.ledgers.push(...ledgers);
    }
    if (data.couponVersion && data.couponVersion !== latest(couponId).version) {
      report(CONTRACT, "an event names another version of its coupon than it made", event);
    }
    if (stockOf(latest(couponId)) < 0) report(TOO_MANY, "more are out than the quantity", event);
  }
  return timelines;
}

export const stockOf = (coupon) => coupon.quantity - coupon.holders.length;
export const heldBy = (coupon, userId) =>
  coupon.holders.filter((holder) => holder.userId === userId).length;

export const claimsOf = (timelines, couponId) =>
  [...timelines.values()].filter(([first]) => first.couponId === couponId);

/** The order that holds or has spent the claim. */
export const orderAt = ({ state, order }, time) =>
  state === "RESERVED" && time >= Date.parse(order.expiresAt) ? undefined : order?.orderId;

export function statusAt(claim, time) {
  if (orderAt(claim, time)) return claim.state;
  const hasLapsedForGood = claim.ofOrder && claim.state === "RESERVED";
  if (hasLapsedForGood || ["RETURNED", "VOIDED"].includes(claim.state)) return "CANCELLED";
  return time >= claim.expiresAt ? "EXPIRED" : "AVAILABLE";
}

export const isDueBack = (claim, coupon, time) =>
  claim.ofOrder
    ? claim.state === "RESERVED" && !orderAt(claim, time)
    : coupon.restockExpired && statusAt(claim, time) === "EXPIRED";

export function newClaim(coupon, userId, time) {
  return {
    couponId: coupon.id,
    userId,
    discount: coupon.discount,
    expiresAt: time + (coupon.claimLifetimeSeconds ?? Infinity) * 1000,
    state: "AVAILABLE",
    order: null,
    refunded: [],
  };
}

function claimChange(verb, data, { refunded, order, firstSubtotal }) {
  const sale = { shipping: 0, ...data };
  return {
    reserved: { state: "RESERVED", order: { ...data } },
    released: { state: "AVAILABLE", order: null },
    redeemed: { state: "REDEEMED", order: sale, firstSubtotal: undefined },
    adjusted: { order: sale, firstSubtotal: firstSubtotal ?? order?.subtotal },
    reversed: {
      state: data.restored ? "AVAILABLE" : "VOIDED",
      order: null,
      refunded: [...refunded, data.orderId],
    },
    cancelled: { state: "RETURNED", order: null },
    revoked: { state: "VOIDED", order: null },
    extended: { expiresAt: Date.parse(data.expiresAt) },
  }[verb];
}

/**
 * The states that can have been current at some moment of a request. A state's witnesses are the
 * requests that may have made it: it began after the first was sent, and before any was answered.
 */
export function statesDuring(timeline = [], request) {
  const tooNew = timeline.findIndex(({ witnesses, at }) =>
    witnesses.length > 0
      ? witnesses.every((witness) => witness.sent.tick > request.answered.tick)
      : at > request.answered.time + 1,
  );
  const oldest = timeline.findLastIndex((state) => predates(state, request));
  return timeline.slice(Math.max(oldest, 0), tooNew < 0 ? undefined : tooNew);
}

const predates = ({ witnesses }, { sent }) =>
  witnesses.some(({ answered }) => answered.tick < sent.tick);

/**
 * Each way that a claim can have looked during a request: a state, at a time from each stretch in which
 * its status can differ. A view with no `claim` says that it may not have existed yet.
 */
export function viewsDuring(timeline, request) {
  const [first, last] = [request.sent.time - 1, request.answered.time + 1];
  const views = statesDuring(timeline, request)
    // These states last only within one transaction.
    .filter(({ ofOrder, state }) => !(ofOrder && state === "AVAILABLE"))
    .flatMap((claim) =>
      [first, Date.parse(claim.order?.expiresAt), last]
        .filter((time) => time >= first && time <= last)
        .map((time) => ({ claim, time })),
    );
  return timeline.some((state) => predates(state, request)) ? views : [{}, ...views];
}
