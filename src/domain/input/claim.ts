import { z } from "zod";
import { LIMITS } from "../limits.ts";
import { order } from "./order.ts";
import { expectation, flag, id, identifier, instant, string, whole } from "./values.ts";

const claim = z.object({
  couponId: id,
  userId: z.string({ error: "is required when a key makes the claim" }).pipe(identifier),
  idempotencyKey: identifier.nullish(),
  ...expectation,
});

// The inputs of a rush are compiled, which takes two thirds off their time.
export const claimInput = z.compile(claim);

const ttlSeconds = whole(1, LIMITS.reservationSeconds);

export const cancelInput = z.object({ id, ...expectation });
export const redeemInput = z.compile(cancelInput.extend({ order }));
export const reserveInput = z.compile(redeemInput.extend({ ttlSeconds }));
export const releaseInput = cancelInput.extend({ orderId: identifier });
export const reverseInput = releaseInput.extend({ restore: flag });

export const claimCodeInput = claim.pick({ userId: true, idempotencyKey: true });
export const checkCodeInput = z.object({ userId: identifier.nullish(), order: order.nullish() });
export const redeemCodeInput = z.compile(
  z.object({ code: string, userId: identifier, order, ...expectation }),
);
export const reserveCodeInput = z.compile(redeemCodeInput.extend({ ttlSeconds }));

export const revokeInput = z
  .object({ ids: z.array(id).nullish(), couponId: id.nullish() })
  .refine(({ ids, couponId }) => (ids == null) !== (couponId == null), {
    path: ["ids"],
    error: "or couponId is required, but not both",
  });
export const extendInput = revokeInput.safeExtend({
  expiresAt: instant.refine((time) => time > Date.now(), { error: "must be in the future" }),
});
