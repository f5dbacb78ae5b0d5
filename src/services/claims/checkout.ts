import type { z } from "zod";
import { requireKey, requireKnown, type Caller } from "../../domain/caller.ts";
import { isId } from "../../domain/id.ts";
import { check } from "../../domain/input/check.ts";
import { cancelInput, redeemInput, releaseInput } from "../../domain/input/claim.ts";
import { reserveInput, reverseInput } from "../../domain/input/claim.ts";
import { asContended, isRefusal, notFound, type ClaimResult } from "../../domain/result.ts";
import { cancel, redeem, release, reserve, reverse } from "../../domain/transitions.ts";
import type { Transition } from "../../domain/transitions.ts";
import type { Expectation } from "../../domain/version.ts";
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
interface OrderArgument {
  order: { id: string; subtotal: unknown; currency: string };
}

export const reserveClaim: UseCase<OrderArgument & { ttlSeconds?: number | null }> = useCase({
  authorise: requireKey,
  schema: reserveInput,
  transitionFor: ({ order, ttlSeconds }) => reserve(order, ttlSeconds),
});

export const releaseClaim: UseCase<{ orderId: string }> = useCase({
  authorise: requireKey,
  schema: releaseInput,
  transitionFor: ({ orderId }) => release(orderId),
});

export const redeemClaim: UseCase<OrderArgument> = useCase({
  authorise: requireKey,
  schema: redeemInput,
  transitionFor: ({ order }) => redeem(order),
});

export const reverseRedemption: UseCase<{ orderId: string; restore?: boolean | null }> = useCase({
  authorise: requireKey,
  schema: reverseInput,
  transitionFor: ({ orderId, restore }) => reverse(orderId, restore),
});

export const cancelClaim: UseCase<object> = useCase({
  authorise: requireKnown,
  schema: cancelInput,
  transitionFor: () => cancel,
  movesStock: true,
});

function useCase<Input extends Target>(step: {
  authorise: typeof requireKnown;
  schema: z.ZodType<Input>;
  transitionFor(input: Input): Transition;
  /** Only such a step queues on its coupon's row. */
  movesStock?: boolean;
}): UseCase<object> {
  const authorise: typeof requireKnown = step.authorise;
  return async ({ limitMutations, claimWrites, loaders }, caller, given) => {
    authorise(caller);
    await limitMutations(caller, 1);
    const input = check(step.schema, given);
    if (isRefusal(input)) return input;
    const { id: claimId } = input;
    if (!isId("clm", claimId)) return notFound("id", "claim");

    const couponId = step.movesStock && (await loaders.claim.load(claimId))?.couponId;
    const transition = step.transitionFor(input);
    return claimWrites
      .submit({
        requests: [{ kind: "transition", caller, claimId, transition, expectation: input }],
        rows: couponId ? [couponId, claimId] : [claimId],
      })
      .then(([result]) => result as ClaimResult, asContended);
  };
}
