import { z } from "zod";
import { LIMITS } from "../limits.ts";
import { purchase } from "./discount.ts";
import { expectation, id, identifier, whole } from "./values.ts";

export const claimInput = z.object({
  couponId: id,
  userId: z.string({ error: "is required when a key makes the claim" }).pipe(identifier),
  idempotencyKey: identifier.nullish(),
  ...expectation,
});

const order = purchase.extend({ id: identifier });

export const cancelInput = z.object({ id, ...expectation });
export const redeemInput = cancelInput.extend({ order });
export const reserveInput = redeemInput.extend({ ttlSeconds: whole(1, LIMITS.reservationSeconds) });
export const releaseInput = cancelInput.extend({ orderId: identifier });
export const reverseInput = releaseInput.extend({
  restore: z.boolean({ error: "must be true or false" }),
});
