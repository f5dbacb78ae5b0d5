import { z } from "zod";
import type { Purchase } from "../discount.ts";
import { LIMITS } from "../limits.ts";
import { tags } from "./discount.ts";
import { currency, identifier, list, minorUnits } from "./values.ts";

/** Amounts are checked here and not by GraphQL, so that all problems are listed at once. */
export type UncheckedPurchase = { [Field in keyof Purchase]?: unknown };

const amounts = z.object({
  subtotal: minorUnits,
  currency,
  shipping: minorUnits.nullish(),
  lines: list(z.object({ amount: minorUnits, tags }), LIMITS.orderLines, "lines").nullish(),
});

function checkSums({ value, issues }: z.core.ParsePayload<Purchase>): void {
  const { subtotal, shipping, lines } = value;
  if (issues.length > 0) return;
  const refuse = (field: string, message: string): unknown =>
    issues.push({ code: "custom", input: value, path: [field], message });
  if (subtotal + (shipping ?? 0) > Number.MAX_SAFE_INTEGER) {
    refuse("shipping", `and the subtotal must add up to ${Number.MAX_SAFE_INTEGER} at most`);
  }
  const sum = lines?.reduce((sum, { amount }) => sum + BigInt(amount), 0n);
  if (sum !== undefined && sum !== BigInt(subtotal)) {
    refuse("lines", `must add up to the subtotal, ${subtotal}, but add up to ${sum}`);
  }
}

export const purchase = amounts.check(checkSums);
export const order = amounts.extend({ id: identifier }).check(checkSums);
