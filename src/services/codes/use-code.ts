// Checkout for a shop that has a typed code, a user and an order, and nothing else.
import type { z } from "zod";
import { authorise, onBehalfOf, type Caller } from "../../domain/caller.ts";
import { refusedCheck, type CodeCheck } from "../../domain/check-code.ts";
import type { CodeRequest, CodeTarget } from "../../domain/decide-code.ts";
import type { IssueRequest } from "../../domain/decide-issue.ts";
import { LockTimeout } from "../../domain/fault.ts";
import { check } from "../../domain/input/check.ts";
import { checkCodeInput, claimCodeInput } from "../../domain/input/claim.ts";
import { redeemCodeInput, reserveCodeInput } from "../../domain/input/claim.ts";
import { isRefusal, UNKNOWN_CODE, type ClaimResult } from "../../domain/result.ts";
import { obstacleToUse, redeem, reserve, type Transition } from "../../domain/transitions.ts";
import type { Expectation } from "../../domain/version.ts";
import { onlyResult } from "../batching/job.ts";
import type { OrderArgument } from "../claims/checkout.ts";
import { jobOnCoupon } from "../claims/claim.ts";
import { submitSteps } from "../claims/steps.ts";
import type { Services } from "../services.ts";
import { withTarget, type Lookups, type Typed } from "./look-up.ts";

type Needs = Lookups & Pick<Services, "claimWrites" | "submitClaim">;
type CheckoutArguments = Typed & OrderArgument & Expectation;

export async function checkCode(
  services: Lookups,
  caller: Caller,
  given: Typed & { order?: OrderArgument["order"] | null },
): Promise<CodeCheck> {
  authorise(caller, "claim");
  const input = check(checkCodeInput, onBehalfOf(caller, given));
  if (isRefusal(input)) return refusedCheck(input);
  const { userId, order = null } = input;
  const orderId = order?.id;
  // The length of a hold decides only whether a success is a replay.
  const transition: Transition = order
    ? reserve(order, 1)
    : (claim, circumstances) => obstacleToUse(claim, circumstances, null) ?? "NO_CHANGE";

  const run = async (target: CodeTarget | null): Promise<CodeCheck> => {
    if (!target) return refusedCheck(UNKNOWN_CODE);
    // No user has the empty id, so with none named the answer is a new user's.
    const request = { caller, userId: userId ?? "", order, orderId, transition, expectation: {} };
    return services.loaders.codeCheck.load({ kind: "code", ...target, ...request });
  };
  const typed = { code: given.code, userId, orderId };
  return withTarget(services, caller, typed, run, ({ refusal }) => refusal);
}

/** Puts a claim in the user's wallet. The code of one that is already there gives that one. */
export async function claimCode(
  services: Needs & Pick<Services, "limitMutations">,
  caller: Caller,
  given: Typed & { idempotencyKey?: string | null },
): Promise<ClaimResult> {
  authorise(caller, "claim");
  await services.limitMutations(caller, 1);
  const input = check(claimCodeInput, onBehalfOf(caller, given));
  if (isRefusal(input)) return input;
  const { userId, idempotencyKey = null } = input;

  return withTarget(services, caller, { code: given.code, userId }, async (target) => {
    if (!target) return UNKNOWN_CODE;
    const { couponId, named } = target;
    const common = { caller, couponId, userId, expectation: {} };
    const request: IssueRequest | CodeRequest =
      "claimId" in named
        ? { kind: "code", ...common, named, order: null, transition: () => "NO_CHANGE" }
        : { kind: "issue", ...common, idempotencyKey, ...named };
    const result = await onlyResult(services.submitClaim(jobOnCoupon(request)));
    // A user can read a private coupon that they have a claim on, but cannot claim it.
    return isRefusal(result) && result.code === "NOT_FOUND" ? UNKNOWN_CODE : result;
  });
}

export function reserveCode(
  services: Needs,
  caller: Caller,
  given: CheckoutArguments & { ttlSeconds?: number | null },
): Promise<ClaimResult> {
  return useCode(services, caller, given, reserveCodeInput, (it) =>
    reserve(it.order, it.ttlSeconds),
  );
}

export function redeemCode(
  services: Needs,
  caller: Caller,
  given: CheckoutArguments,
): Promise<ClaimResult> {
  return useCode(services, caller, given, redeemCodeInput, (it) => redeem(it.order));
}

async function useCode<Input extends z.output<typeof redeemCodeInput>>(
  services: Needs,
  caller: Caller,
  given: CheckoutArguments,
  schema: z.ZodType<Input>,
  transitionFor: (input: Input) => Transition,
): Promise<ClaimResult> {
  authorise(caller, "checkout");
  const input = check(schema, given);
  if (isRefusal(input)) return input;
  const { code, userId, order } = input;
  const orderId = order.id;
  const transition = transitionFor(input);

  return withTarget(services, caller, { code, userId, orderId }, async (target) => {
    if (!target) return UNKNOWN_CODE;
    const { couponId, named } = target;
    return onlyResult(
      submit(services, {
        kind: "code",
        caller,
        couponId,
        named,
        userId,
        order,
        orderId,
        transition,
        expectation: input,
      }),
    );
  });
}

/** A request that uses a stored claim moves no stock, so it does not wait for a locked coupon. */
async function submit(services: Needs, request: CodeRequest): Promise<ClaimResult[]> {
  const { claimWrites, submitClaim, loaders } = services;
  const onClaim = (id: string): Promise<ClaimResult[]> => submitSteps(claimWrites, [id], [request]);
  if ("claimId" in request.named) return onClaim(request.named.claimId);

  const job = jobOnCoupon(request);
  try {
    if (!claimWrites.isBlocked(job)) return await submitClaim({ failsIfLocked: true, ...job });
  } catch (error) {
    if (!(error instanceof LockTimeout)) throw error;
  }
  const { claim } = await loaders.codeCheck.load(request);
  return claim ? onClaim(claim.id) : submitClaim(job);
}
