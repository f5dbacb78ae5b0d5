import { hasBudgets } from "./budget.ts";
import { isKey, type KnownCaller } from "./caller.ts";
import { claimStatus, isUnspent, liveReservation, STATUS_OBSTACLES } from "./claim.ts";
import type { Claim } from "./claim.ts";
import type { Coupon } from "./coupon.ts";
import { quote } from "./discount.ts";
import type { ClaimEventType } from "./event.ts";
import { invalid, type ConflictCode, type Invalid } from "./result.ts";
import { describeRedemption, isSameSale, redemptionOf, saleOf, type Order } from "./sale.ts";
import { isoTime } from "./time.ts";

/** What a step may depend on, besides its claim. */
export interface Circumstances {
  caller: KnownCaller;
  coupon: Coupon;
  /** Whether the request's order holds or has spent another claim with the same target. */
  orderHasOther?: boolean;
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
    const orderId = order.id;
    if (claim.redemption?.orderId === orderId) return "NO_CHANGE";
    // Even the holder is checked: its cart may have changed, and it is about to take a payment.
    const code = obstacleToUse(claim, circumstances, order);
    if (code) return code;

    const isUpdate = isHeldBy(claim, orderId);
    const held = isUpdate ? claim.reservation?.terms : null;
    const sale = saleOf(claim, order);
    if (held?.ttlSeconds === ttlSeconds && isSameSale(held, sale)) return "NO_CHANGE";
    const expiresAt = claim.asOf + ttlSeconds * 1000;
    const reservation = { orderId, expiresAt, terms: { ...sale, ttlSeconds } };
    return {
      type: "claim.reserved",
      set: isUpdate
        ? { reservation }
        : Object.assign(forNewOrder(claim), { state: "RESERVED" as const, reservation }),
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
      const isAsAtFirst = subtotal === spent.firstSubtotal && currency === spent.currency;
      if (isAsAtFirst || isSameSale(spent, saleOf(claim, order))) return "NO_CHANGE";
      const shipping = spent.shipping > 0 ? ` and ${spent.shipping} of shipping` : "";
      const message = `has already redeemed this claim, for ${spent.subtotal} ${spent.currency}${shipping}`;
      return invalid("IDEMPOTENCY_KEY_REUSED", [{ path: ["order", "id"], message }]);
    }
    const code = obstacleToUse(claim, circumstances, order);
    if (code) return code;

    const redemption = redemptionOf(claim, order, claim.asOf, null);
    const unheld = isHeldBy(claim, orderId) ? withoutReservation(claim) : forNewOrder(claim);
    return {
      type: "claim.redeemed",
      set: Object.assign(unheld, { state: "REDEEMED" as const, redemption }),
      details: describeRedemption(redemption),
    };
  };
}

/** Works the amount out again for the order as it now is. One that no longer qualifies gets nothing. */
export function adjust(order: Order): Transition {
  return (claim) => {
    const spent = claim.redemption;
    if (claim.reversedOrders.includes(order.id)) return "ORDER_REVERSED";
    if (spent?.orderId !== order.id) return "NOT_REDEEMED";
    if (order.currency !== spent.currency) return "CURRENCY_MISMATCH";

    const firstSubtotal = spent.firstSubtotal ?? spent.subtotal;
    const redemption = redemptionOf(claim, order, spent.redeemedAt, firstSubtotal);
    if (isSameSale(spent, redemption)) return "NO_CHANGE";
    const refunded = spent.amountOff - redemption.amountOff;
    const details = { ...describeRedemption(redemption), refunded };
    return { type: "claim.adjusted", set: { redemption }, details };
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

/** The step that gives back the unit, or the money, of a claim whose time has run out. */
export function stepIfDue(claim: Claim, coupon: Coupon): Step | null {
  if (claim.belongsToOrder) return endLapsedHold(claim);
  if (coupon.restockExpired && claimStatus(claim) === "EXPIRED") return giveBack(claim);
  return hasBudgets(coupon) ? endLapsedHold(claim) : null;
}

export function endLapsedHold(claim: Claim): Step | null {
  if (!claim.reservation || liveReservation(claim)) return null;
  return endHold(claim, { orderId: claim.reservation.orderId, lapsed: true });
}

export function giveBack(claim: Claim): Step {
  const set = { state: "RETURNED", ...withoutReservation(claim) } as const;
  return { type: "claim.cancelled", set, details: {} };
}

/** Whether the step changes what the claim holds or has spent. */
export function movesMoney({ set }: Step): boolean {
  return set.reservation !== undefined || set.redemption !== undefined;
}

function isHeldBy(claim: Claim, orderId: string): boolean {
  return liveReservation(claim)?.orderId === orderId;
}

/** Why the order cannot have the claim. With no order, all but the money is checked. */
export function obstacleToUse(
  claim: Claim,
  { coupon, orderHasOther }: Omit<Circumstances, "caller">,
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
  return { mayShareOrder: false, ...withoutReservation(claim) };
}

/** Ends the stored reservation, live or lapsed, and remembers its order. */
function withoutReservation({ reservation, releasedOrders }: Claim): Partial<Claim> {
  if (!reservation) return {};
  const remembered = [...releasedOrders, reservation.orderId].slice(-RELEASES_REMEMBERED);
  return { reservation: null, releasedOrders: remembered };
}
