import { isKey, type KnownCaller } from "./caller.ts";
import { claimStatus, isUnspent, liveReservation, STATUS_OBSTACLES, type Claim } from "./claim.ts";
import type { Coupon } from "./coupon.ts";
import { quote, type Purchase } from "./discount.ts";
import type { ClaimEventType } from "./event.ts";
import { invalid, type ConflictCode, type Invalid } from "./result.ts";
import { isoTime } from "./time.ts";

export interface Order extends Purchase {
  id: string;
}

/** What a step may depend on, besides its claim. */
export interface Circumstances {
  caller: KnownCaller;
  coupon: Coupon;
  /** Whether the request's order holds or has spent another claim. */
  orderHasOther: boolean;
}

/** One arrow in the diagram of a claim's life. */
export type Transition = (
  claim: Claim,
  circumstances: Circumstances,
) => Step | "NO_CHANGE" | ConflictCode | Invalid;

export interface Step {
  type: ClaimEventType;
  set: Partial<Claim>;
  /** What its event says, besides the claim's version and user. */
  details: object;
}

/** A reservation can be made and released without end, so only the latest orders are kept. */
const RELEASES_REMEMBERED = 20;

export function reserve(order: Order, ttlSeconds: number): Transition {
  return (claim, circumstances) => {
    const { id: orderId, subtotal, currency } = order;
    if (claim.redemption?.orderId === orderId) return "NO_CHANGE";
    // Even the holder is checked: its cart may have changed, and it is about to take a payment.
    const code = obstacleToUse(claim, circumstances, order);
    if (code) return code;

    const isUpdate = isHeldBy(claim, orderId);
    const held = isUpdate ? claim.reservation?.terms : null;
    if (
      held?.subtotal === subtotal &&
      held.currency === currency &&
      held.ttlSeconds === ttlSeconds
    ) {
      return "NO_CHANGE";
    }
    const expiresAt = claim.asOf + ttlSeconds * 1000;
    const reservation = { orderId, expiresAt, terms: { subtotal, currency, ttlSeconds } };
    return {
      type: "claim.reserved",
      set: { ...(!isUpdate && forNewOrder(claim)), state: "RESERVED", reservation },
      details: { orderId, expiresAt: isoTime(expiresAt) },
    };
  };
}

export function release(orderId: string): Transition {
  return (claim) => {
    if (isHeldBy(claim, orderId)) return endHold(claim, { orderId });
    if (claim.redemption?.orderId === orderId) return "ALREADY_REDEEMED";
    if (claim.releasedOrders.includes(orderId)) return "NO_CHANGE";
    if (claim.redemption) return "ALREADY_REDEEMED";
    return liveReservation(claim) ? "ALREADY_RESERVED" : "NO_CHANGE";
  };
}

export function redeem(order: Order): Transition {
  return (claim, circumstances) => {
    const { id: orderId, subtotal, currency } = order;
    if (claim.redemption?.orderId === orderId) {
      const spent = claim.redemption;
      const isKnown = subtotal === spent.subtotal || subtotal === spent.firstSubtotal;
      if (isKnown && currency === spent.currency) return "NO_CHANGE";
      const message = `has already redeemed this claim, for ${spent.subtotal} ${spent.currency}`;
      return invalid("IDEMPOTENCY_KEY_REUSED", [{ path: ["order", "id"], message }]);
    }
    const code = obstacleToUse(claim, circumstances, order);
    if (code) return code;

    const { amountOff, total } = quote(claim.discount, order);
    const redeemedAt = claim.asOf;
    const redemption = { orderId, subtotal, currency, amountOff, redeemedAt, firstSubtotal: null };
    const unheld = isHeldBy(claim, orderId) ? withoutReservation(claim) : forNewOrder(claim);
    return {
      type: "claim.redeemed",
      set: { ...unheld, state: "REDEEMED", redemption },
      details: { orderId, subtotal, currency, amountOff, total },
    };
  };
}

/** Works the amount out again for the order as it now is. One that no longer qualifies gets nothing. */
export function adjust(order: Order): Transition {
  return ({ redemption: spent, reversedOrders, discount }) => {
    const { id: orderId, subtotal, currency } = order;
    if (reversedOrders.includes(orderId)) return "ORDER_REVERSED";
    if (spent?.orderId !== orderId) return "NOT_REDEEMED";
    if (currency !== spent.currency) return "CURRENCY_MISMATCH";
    if (subtotal === spent.subtotal) return "NO_CHANGE";

    const { amountOff, total } = quote(discount, order);
    const firstSubtotal = spent.firstSubtotal ?? spent.subtotal;
    const refunded = spent.amountOff - amountOff;
    return {
      type: "claim.adjusted",
      set: { redemption: { ...spent, subtotal, amountOff, firstSubtotal } },
      details: { orderId, subtotal, currency, amountOff, total, refunded },
    };
  };
}

/** It also takes an order that only holds the claim: its refund notice has overtaken its payment's. */
export function reverse(orderId: string, restore: boolean): Transition {
  return (claim) => {
    if (claim.reversedOrders.includes(orderId)) return "NO_CHANGE";
    const { redemption, reservation } = claim;
    if (redemption?.orderId !== orderId && !isHeldBy(claim, orderId)) return "NOT_REDEEMED";

    const amountOff = redemption?.amountOff ?? 0;
    const currency = (redemption ?? reservation?.terms)?.currency ?? null;
    return {
      type: "claim.reversed",
      set: {
        ...withoutReservation(claim),
        state: restore ? "AVAILABLE" : "VOIDED",
        redemption: null,
        reversedOrders: [...claim.reversedOrders, orderId],
      },
      details: { orderId, amountOff, currency, restored: restore },
    };
  };
}

export const cancel: Transition = (claim, { caller }) => {
  if (claim.state === "RETURNED") return "NO_CHANGE";
  const status = claimStatus(claim);
  const isUncollected = status === "CANCELLED" && claim.state === "RESERVED";
  if (isUncollected || (status === "EXPIRED" && isKey(caller))) return giveBack(claim);
  return STATUS_OBSTACLES[status] ?? giveBack(claim);
};

/** Voids an unspent claim. Its unit and its slot stay taken. */
export const revoke: Transition = (claim) => {
  if (!isUnspent(claim)) return "NO_CHANGE";
  const set = { ...withoutReservation(claim), state: "VOIDED" } as const;
  return { type: "claim.revoked", set, details: {} };
};

export function extend(expiresAt: number): Transition {
  return (claim) => {
    if (!isUnspent(claim) || (claim.expiresAt ?? Infinity) >= expiresAt) return "NO_CHANGE";
    const details = { expiresAt: isoTime(expiresAt) };
    return { type: "claim.extended", set: { expiresAt }, details };
  };
}

/** The step that gives back the unit of a claim whose time has run out, if that is due. */
export function stepIfDue(claim: Claim, coupon: Coupon): Step | null {
  if (claim.belongsToOrder) return endLapsedHold(claim);
  const isDue = coupon.restockExpired && claimStatus(claim) === "EXPIRED";
  return isDue ? giveBack(claim) : null;
}

export function endLapsedHold(claim: Claim): Step | null {
  if (!claim.reservation || liveReservation(claim)) return null;
  return endHold(claim, { orderId: claim.reservation.orderId, lapsed: true });
}

export function giveBack(claim: Claim): Step {
  const set = { ...withoutReservation(claim), state: "RETURNED" } as const;
  return { type: "claim.cancelled", set, details: {} };
}

function isHeldBy(claim: Claim, orderId: string): boolean {
  return liveReservation(claim)?.orderId === orderId;
}

/** Why the order cannot have the claim. With no order, all but the money is checked. */
export function obstacleToUse(
  claim: Claim,
  { coupon, orderHasOther }: Circumstances,
  order: Order | null,
): ConflictCode | null {
  if (order && claim.reversedOrders.includes(order.id)) return "ORDER_REVERSED";
  if (!order || !isHeldBy(claim, order.id)) {
    const code = STATUS_OBSTACLES[claimStatus(claim)];
    if (code) return code;
    if (coupon.redemptionsPaused) return "PAUSED";
    if (orderHasOther) return "ORDER_HAS_COUPON";
  }
  return order && quote(claim.discount, order).reason;
}

function endHold(claim: Claim, details: object): Step {
  const set = { ...withoutReservation(claim), state: "AVAILABLE" } as const;
  return { type: "claim.released", set, details };
}

function forNewOrder(claim: Claim): Partial<Claim> {
  return { ...withoutReservation(claim), mayShareOrder: false };
}

/** Ends the stored reservation, live or lapsed, and remembers its order. */
function withoutReservation({ reservation, releasedOrders }: Claim): Partial<Claim> {
  if (!reservation) return {};
  const remembered = [...releasedOrders, reservation.orderId].slice(-RELEASES_REMEMBERED);
  return { reservation: null, releasedOrders: remembered };
}
