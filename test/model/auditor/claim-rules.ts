import { obstacleOnPaper, saleOnPaper } from "./money.ts";
import { hasValues, isStale } from "./rules.ts";
import { orderAt, statusAt } from "./timelines.ts";

// What the manual says a step gets from one state of a claim: a refusal's code, CHANGE or UNCHANGED.

const BLOCKED = {
  RESERVED: "ALREADY_RESERVED",
  REDEEMED: "ALREADY_REDEEMED",
  CANCELLED: "CLAIM_CANCELLED",
  EXPIRED: "CLAIM_EXPIRED",
};

/**
 * A list, because the manual leaves open how a release by an order with no hold is answered. `bars`
 * lists what else may have kept a new order from the claim: a refusal's code, or null for nothing.
 */
export function claimVerdicts({ field, args, byCode }, claim, time, bars = [null]) {
  const status = statusAt(claim, time);
  const orderId = args.order?.id ?? args.orderId;
  const isOwn = orderId !== undefined && orderAt(claim, time) === orderId;
  const [holds, spent] = [isOwn && status === "RESERVED", isOwn && status === "REDEEMED"];
  const refunded = claim.refunded.includes(orderId);
  const change = !byCode && isStale(args, claim) ? "VERSION_CONFLICT" : "CHANGE";
  const blocked = !holds && BLOCKED[status];

  if (field === "cancelClaim") {
    if (claim.state === "RETURNED") return ["UNCHANGED"];
    // Only keys cancel here. They may give back an expired claim, or one whose unit is due back.
    const isDue = status === "EXPIRED" || (status === "CANCELLED" && claim.state === "RESERVED");
    return [isDue ? change : blocked || change];
  }
  if (field === "reverseRedemption") {
    return [isOwn ? change : refunded ? "UNCHANGED" : "NOT_REDEEMED"];
  }
  if (field === "releaseClaim") {
    return holds ? [change] : spent ? [blocked] : ["UNCHANGED", blocked];
  }
  if (refunded) return ["ORDER_REVERSED"];

  const { subtotal, currency } = args.order;
  const isSameSale = isOwn && hasValues(claim.order, saleOnPaper(claim.discount, args.order));
  if (field === "adjustRedemption") {
    if (!spent) return ["NOT_REDEEMED"];
    if (currency !== claim.order.currency) return ["CURRENCY_MISMATCH"];
    return [isSameSale ? "UNCHANGED" : change];
  }
  if (spent) {
    const isRepeat =
      isSameSale || (currency === claim.order.currency && subtotal === claim.firstSubtotal);
    return [field === "reserveClaim" || isRepeat ? "UNCHANGED" : "IDEMPOTENCY_KEY_REUSED"];
  }
  if (blocked) return [blocked];

  const money = obstacleOnPaper(claim.discount, args.order);
  if (!holds) return bars.map((bar) => bar ?? money ?? change);
  const isRepeat =
    field === "reserveClaim" && isSameSale && args.ttlSeconds === claim.order.ttlSeconds;
  return [money ?? (isRepeat ? "UNCHANGED" : change)];
}
