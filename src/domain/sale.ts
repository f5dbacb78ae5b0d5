// What a claim records of the order that holds it or has spent it.
import type { Claim, Redemption, Sale } from "./claim.ts";
import { eligibleAmount, hasTags, quote, totalOf, type Purchase } from "./discount.ts";

export interface Order extends Purchase {
  id: string;
}

export function saleOf({ discount }: Claim, order: Order): Sale {
  const { subtotal, currency } = order;
  const { amountOff } = quote(discount, order);
  return { subtotal, currency, shipping: order.shipping ?? 0, amountOff };
}

/** Lines count only through what is taken off them. */
export function isSameSale(a: Sale, b: Sale): boolean {
  return (
    a.subtotal === b.subtotal &&
    a.currency === b.currency &&
    a.shipping === b.shipping &&
    a.amountOff === b.amountOff
  );
}

export function redemptionOf(
  claim: Claim,
  order: Order,
  redeemedAt: number,
  firstSubtotal: number | null,
): Redemption {
  const eligible = hasTags(claim.discount) ? (eligibleAmount(claim.discount, order) ?? 0) : null;
  const sale = saleOf(claim, order);
  return Object.assign(sale, { orderId: order.id, eligible, redeemedAt, firstSubtotal });
}

/** What its events say. */
export function describeRedemption(redemption: Redemption): object {
  const { orderId, subtotal, currency, shipping, amountOff } = redemption;
  const details = { orderId, subtotal, currency, amountOff, total: totalOf(redemption, amountOff) };
  return shipping > 0 ? { ...details, shipping } : details;
}
