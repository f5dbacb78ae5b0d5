import type { z } from "zod";
import { authorise, type Caller, type Permission } from "../../domain/caller.ts";
import type { Claim } from "../../domain/claim.ts";
import { isId } from "../../domain/id.ts";
import { check } from "../../domain/input/check.ts";
import { cancelInput, redeemInput, releaseInput } from "../../domain/input/claim.ts";
import { reserveInput, reverseInput } from "../../domain/input/claim.ts";
import { isRefusal, notFound, type ClaimResult } from "../../domain/result.ts";
import { adjust, cancel, redeem, release, reserve, reverse } from "../../domain/transitions.ts";
import type { Order, Transition } from "../../domain/transitions.ts";
import type { Expectation } from "../../domain/version.ts";
import { onlyResult } from "../batching/bulk.ts";
import type { Services } from "../services.ts";

type Needs = Pick<Services, "limitMutations" | "claimWrites" | "loaders">;
type UseCase<Arguments> = (
  services: Needs,
  caller: Caller,
  given: Target & Arguments,
) => Promise<ClaimResult>;

interface Target extends Expectation {
  id: string;
}

/** Amounts are checked here and not by GraphQL, so that all problems are listed at once. */
export interface OrderArgument {
  order: { id: string; subtotal: unknown; currency: string };
}

export const reserveClaim: UseCase<OrderArgument & { ttlSeconds?: number | null }> = useCase({
  permission: "checkout",
  schema: reserveInput,
  transitionFor: ({ order, ttlSeconds }) => reserve(order, ttlSeconds),
});

export const releaseClaim: UseCase<{ orderId: string }> = useCase({
  permission: "checkout",
  schema: releaseInput,
  transitionFor: ({ orderId }) => release(orderId),
  movesStock: ({ belongsToOrder }) => belongsToOrder,
});

export const redeemClaim: UseCase<OrderArgument> = useCase({
  permission: "checkout",
  schema: redeemInput,
  transitionFor: ({ order }) => redeem(order),
});

export const adjustRedemption: UseCase<OrderArgument> = useCase({
  permission: "checkout",
  schema: redeemInput,
  transitionFor: ({ order }) => adjust(order),
});

export const reverseRedemption: UseCase<{ orderId: string; restore?: boolean | null }> = useCase({
  permission: "checkout",
  schema: reverseInput,
  transitionFor: ({ orderId, restore }) => reverse(orderId, restore),
  movesStock: ({ belongsToOrder }) => belongsToOrder,
});

export const cancelClaim: UseCase<object> = useCase({
  permission: "claim",
  schema: cancelInput,
  transitionFor: () => cancel,
  movesStock: () => true,
});

function useCase<Input extends Target & { order?: Order }>(spec: {
  permission: Permission;
  schema: z.ZodType<Input>;
  transitionFor(input: Input): Transition;
  /** Whether it may give the claim back (see `Draft.apply`). Only then does it queue on the coupon. */
  movesStock?(claim: Claim): boolean;
}): UseCase<object> {
  return async ({ limitMutations, claimWrites, loaders }, caller, given) => {
    authorise(caller, spec.permission);
    await limitMutations(caller, 1);
    const input = check(spec.schema, given);
    if (isRefusal(input)) return input;
    const { id: claimId } = input;
    if (!isId("clm", claimId)) return notFound("id", "claim");

    const claim = spec.movesStock && (await loaders.claim.load(claimId));
    const orderId = input.order?.id;
    const transition = spec.transitionFor(input);
    const request = {
      kind: "transition",
      caller,
      claimId,
      transition,
      orderId,
      expectation: input,
    } as const;
    const rows = claim && spec.movesStock?.(claim) ? [claim.couponId, claimId] : [claimId];
    return onlyResult(claimWrites.submit({ requests: [request], rows }));
  };
}
