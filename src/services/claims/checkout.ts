import type { z } from "zod";
import { authorise, type Caller, type Permission } from "../../domain/caller.ts";
import { isId } from "../../domain/id.ts";
import { check } from "../../domain/input/check.ts";
import { cancelInput, redeemInput, releaseInput } from "../../domain/input/claim.ts";
import { reserveInput, reverseInput } from "../../domain/input/claim.ts";
import type { UncheckedPurchase } from "../../domain/input/order.ts";
import { isRefusal, notFound, type ClaimResult } from "../../domain/result.ts";
import type { Order } from "../../domain/sale.ts";
import { adjust, cancel, redeem, release, reserve, reverse } from "../../domain/transitions.ts";
import type { Transition } from "../../domain/transitions.ts";
import type { Expectation } from "../../domain/version.ts";
import { onlyResult } from "../batching/job.ts";
import type { Services } from "../services.ts";
import { submitSteps } from "./steps.ts";

type Needs = Pick<Services, "limitMutations" | "claimWrites" | "loaders">;
type UseCase<Arguments> = (
  services: Needs,
  caller: Caller,
  given: Target & Arguments,
) => Promise<ClaimResult>;

interface Target extends Expectation {
  id: string;
}

export interface OrderArgument {
  order: UncheckedPurchase & { id: string };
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
});

export const cancelClaim: UseCase<object> = useCase({
  permission: "claim",
  schema: cancelInput,
  transitionFor: () => cancel,
  movesStock: true,
});

function useCase<Input extends Target & { order?: Order }>(spec: {
  permission: Permission;
  schema: z.ZodType<Input>;
  transitionFor(input: Input): Transition;
  /** The step always moves stock, so it queues on the coupon from the start. */
  movesStock?: boolean;
}): UseCase<object> {
  return async ({ limitMutations, claimWrites, loaders }, caller, given) => {
    authorise(caller, spec.permission);
    await limitMutations(caller, 1);
    const input = check(spec.schema, given);
    if (isRefusal(input)) return input;
    const { id: claimId } = input;
    if (!isId("clm", claimId)) return notFound("id", "claim");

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
    const claim = spec.movesStock && (await loaders.claim.load(claimId));
    return onlyResult(
      claim
        ? claimWrites.submit({ requests: [request], rows: [claim.couponId, claimId] })
        : submitSteps(claimWrites, [claimId], [request]),
    );
  };
}
