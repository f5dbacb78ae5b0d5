import { claimStatus, liveReservation, type Claim, type ClaimStatus } from "./claim.ts";
import { quote, type Purchase } from "./discount.ts";
import type { ClaimEventType } from "./event.ts";
import { invalid, type ConflictCode, type Invalid } from "./result.ts";
import { isoTime } from "./time.ts";

interface Order extends Purchase {
  id: string;
}

/** One arrow in the diagram of a claim's life. */
export type Transition = (claim: Claim) => Step | "REPLAY" | ConflictCode | Invalid;

export interface Step {
  type: ClaimEventType;
  set: Partial<Claim>;
  /** What its event says, besides the claim's version and user. */
  details: object;
}

/** A reservation can be made and released without end, so only the latest orders are kept. */
const RELEASES_REMEMBERED = 20;

const OBSTACLES: Record<ClaimStatus, ConflictCode | null> = {
  AVAILABLE: null,
  RESERVED: "ALREADY_RESERVED",
  REDEEMED: "ALREADY_REDEEMED",
  CANCELLED: "CLAIM_CANCELLED",
  EXPIRED: "CLAIM_EXPIRED",
};

export function reserve(order: Order, ttlSeconds: number): Transition {
  return (claim) => {
    if (claim.redemption?.orderId === order.id) return "REPLAY";
    // Even the holder is checked: its cart may have changed, and it is about to take a payment.
    const code = obstacleToUse(claim, order);
    if (code) return code;
    if (isHeldBy(claim, order.id)) return "REPLAY";

    const reservation = { orderId: order.id, expiresAt: claim.asOf + ttlSeconds * 1000 };
    return {
      type: "claim.reserved",
      set: { ...withoutReservation(claim), state: "RESERVED", reservation },
      details: { orderId: order.id, expiresAt: isoTime(reservation.expiresAt) },
    };
  };
}

export function release(orderId: string): Transition {
  return (claim) => {
    if (isHeldBy(claim, orderId)) {
      const set = { ...withoutReservation(claim), state: "AVAILABLE" } as const;
      return { type: "claim.released", set, details: { orderId } };
    }
    if (claim.redemption?.orderId === orderId) return "ALREADY_REDEEMED";
    if (claim.releasedOrders.includes(orderId)) return "REPLAY";
    if (claim.redemption) return "ALREADY_REDEEMED";
    return liveReservation(claim) ? "ALREADY_RESERVED" : "REPLAY";
  };
}

export function redeem(order: Order): Transition {
  return (claim) => {
    const { id: orderId, subtotal, currency } = order;
    if (claim.redemption?.orderId === orderId) {
      const first = claim.redemption;
      if (first.subtotal === subtotal && first.currency === currency) return "REPLAY";
      const message = `has already redeemed this claim, for ${first.subtotal} ${first.currency}`;
      return invalid("IDEMPOTENCY_KEY_REUSED", [{ path: ["order", "id"], message }]);
    }
    const code = obstacleToUse(claim, order);
    if (code) return code;

    const { amountOff, total } = quote(claim.discount, order);
    const redemption = { orderId, subtotal, currency, amountOff, redeemedAt: claim.asOf };
    return {
      type: "claim.redeemed",
      set: { ...withoutReservation(claim), state: "REDEEMED", redemption },
      details: { orderId, subtotal, currency, amountOff, total },
    };
  };
}

export function reverse(orderId: string, restore: boolean): Transition {
  return (claim) => {
    if (claim.reversedOrders.includes(orderId)) return "REPLAY";
    if (claim.redemption?.orderId !== orderId) return "NOT_REDEEMED";

    const { amountOff, currency } = claim.redemption;
    const reversedOrders = [...claim.reversedOrders, orderId];
    return {
      type: "claim.reversed",
      set: { state: restore ? "AVAILABLE" : "VOIDED", redemption: null, reversedOrders },
      details: { orderId, amountOff, currency, restored: restore },
    };
  };
}

export const cancel: Transition = (claim) => {
  if (claim.state === "RETURNED") return "REPLAY";
  const set = { ...withoutReservation(claim), state: "RETURNED" } as const;
  return OBSTACLES[claimStatus(claim)] ?? { type: "claim.cancelled", set, details: {} };
};

function isHeldBy(claim: Claim, orderId: string): boolean {
  return liveReservation(claim)?.orderId === orderId;
}

function obstacleToUse(claim: Claim, order: Order): ConflictCode | null {
  if (claim.reversedOrders.includes(order.id)) return "ORDER_REVERSED";
  const code = isHeldBy(claim, order.id) ? null : OBSTACLES[claimStatus(claim)];
  return code ?? quote(claim.discount, order).reason;
}

/** Ends the stored reservation, live or lapsed, and remembers its order. */
function withoutReservation({ reservation, releasedOrders }: Claim): Partial<Claim> {
  if (!reservation) return {};
  const remembered = [...releasedOrders, reservation.orderId].slice(-RELEASES_REMEMBERED);
  return { reservation: null, releasedOrders: remembered };
}
