import type { z } from "zod";
import { canSeeClaim, requireKey, requireKnown, type Caller } from "../../domain/caller.ts";
import {
  cancel,
  decideTransition,
  redeem,
  release,
  reserve,
  reverse,
  type Transition,
} from "../../domain/decide-transition.ts";
import { isId } from "../../domain/id.ts";
import { check } from "../../domain/input/check.ts";
import {
  cancelInput,
  redeemInput,
  releaseInput,
  reserveInput,
  reverseInput,
} from "../../domain/input/claim.ts";
import { isRefusal, notFound, type ClaimResult } from "../../domain/result.ts";
import type { Expectation } from "../../domain/version.ts";
import { asContended } from "../concurrency/contention.ts";
import { LOST, untilWon, type Lost } from "../concurrency/retry.ts";
import type { Services } from "../services.ts";

type UseCase = (services: Services, caller: Caller, given: object) => Promise<ClaimResult>;

export const reserveClaim = useCase(requireKey, reserveInput, (a) =>
  reserve(a.order, a.ttlSeconds),
);
export const releaseClaim = useCase(requireKey, releaseInput, (a) => release(a.orderId));
export const redeemClaim = useCase(requireKey, redeemInput, (a) => redeem(a.order));
export const reverseRedemption = useCase(requireKey, reverseInput, (a) =>
  reverse(a.orderId, a.restore),
);
export const cancelClaim = useCase(requireKnown, cancelInput, () => cancel);

/** Read, decide, write guarded on the claim's version; whoever loses reads again. */
function useCase<Input extends Expectation & { id: string }>(
  authorise: typeof requireKnown,
  schema: z.ZodType<Input>,
  transitionFor: (input: Input) => Transition,
): UseCase {
  return async (services, caller, given) => {
    authorise(caller);
    await services.limitMutations(caller, 1);
    const input = check(schema, given);
    if (isRefusal(input)) return input;

    const attempt = async (): Promise<ClaimResult | Lost> => {
      const claim = isId("clm", input.id) && (await services.loaders.claim.load(input.id));
      if (!claim || !canSeeClaim(caller, claim)) return notFound("id", "claim");
      const decision = decideTransition(claim, transitionFor(input), input, caller.actor);
      if (decision.kind !== "change") return decision;
      const written = await services.commitChange(decision);
      return written ? { kind: "claim", claim: decision.after, replayed: false } : LOST;
    };
    return untilWon(services.metrics, attempt).catch(asContended);
  };
}
