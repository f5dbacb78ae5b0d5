import { z } from "zod";
import { LIMITS } from "../limits.ts";
import { order } from "./order.ts";
import { expectation, flag, id, identifier, instant, string, whole } from "./values.ts";

export const claimInput = z.object({
  couponId: id,
  userId: z.string({ error: "is required when a key makes the claim" }).pipe(identifier),
  idempotencyKey: identifier.nullish(),
  ...expectation,
});

const ttlSeconds = whole(1, LIMITS.reservationSeconds);

export const cancelInput = z.object({ id, ...expectation });
export const redeemInput = cancelInput.extend({ order });
export const reserveInput = redeemInput.extend({ ttlSeconds });
export const releaseInput = cancelInput.extend({ orderId: identifier });
export const reverseInput = releaseInput.extend({ restore: flag });

export const claimCodeInput = claimInput.pick({ userId: true, idempotencyKey: true });
export const checkCodeInput = z.object({ userId: identifier.nullish(), order: order.nullish() });
export const redeemCodeInput = z.object({
  code: string,
  userId: identifier,
  order,
  ...expectation,
});
export const reserveCodeInput = redeemCodeInput.extend({ ttlSeconds });

export const revokeInput = z
  .object({ ids: z.array(id).nullish(), couponId: id.nullish() })
  .refine(({ ids, couponId }) => (ids == null) !== (couponId == null), {
    path: ["ids"],
    error: "or couponId is required, but not both",
  });
export const extendInput = revokeInput.safeExtend({
  expiresAt: instant.refine((time) => time > Date.now(), { error: "must be in the future" }),
});
