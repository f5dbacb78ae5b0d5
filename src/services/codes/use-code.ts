// Checkout for a shop that has a typed code, a user and an order, and nothing else.
import type { z } from "zod";
import { onBehalfOf, requireKey, requireKnown } from "../../domain/caller.ts";
import type { Caller, KnownCaller } from "../../domain/caller.ts";
import { refusedCheck, type CodeCheck } from "../../domain/check-code.ts";
import { claimCodeKey, couponCodeKey } from "../../domain/code.ts";
import type { CodeRequest } from "../../domain/decide-code.ts";
import { check } from "../../domain/input/check.ts";
import { checkCodeInput, claimCodeInput } from "../../domain/input/claim.ts";
import { redeemCodeInput, reserveCodeInput } from "../../domain/input/claim.ts";
import { asContended, isRefusal, UNKNOWN_CODE, type ClaimResult } from "../../domain/result.ts";
import { obstacleToUse, redeem, reserve, type Transition } from "../../domain/transitions.ts";
import type { Expectation } from "../../domain/version.ts";
import type { OrderArgument } from "../claims/checkout.ts";
import { submitOne } from "../claims/claim.ts";
import { ifVisible } from "../coupons/find.ts";
import type { Services } from "../services.ts";

type Lookups = Pick<Services, "loaders" | "limitWrongCodes">;
type Needs = Lookups & Pick<Services, "claimWrites" | "submitClaim">;

interface Typed {
  code: string;
  userId?: string | null;
}

/** What a typed text stands for. */
type Meaning = Pick<CodeRequest, "couponId" | "named">;

type CheckoutArguments = Typed & OrderArgument & Expectation;

export async function checkCode(
  services: Lookups,
  caller: Caller,
  given: Typed & { order?: OrderArgument["order"] | null },
): Promise<CodeCheck> {
  requireKnown(caller);
  const input = check(checkCodeInput, onBehalfOf(caller, given));
  if (isRefusal(input)) return refusedCheck(input);
  const { userId, order = null } = input;
  const found = await lookUp(services, caller, given.code, userId);
  if (!found) return refusedCheck(UNKNOWN_CODE);

  // The length of a hold decides only whether a success is a replay.
  const transition: Transition = order
    ? reserve(order, 1)
    : (claim, circumstances) => obstacleToUse(claim, circumstances, null) ?? "REPLAY";
  // No user has the empty id, so with none named the answer is a new user's.
  const request = { ...found, caller, userId: userId ?? "", order, orderId: order?.id, transition };
  return services.loaders.codeCheck.load({ kind: "code", ...request, expectation: {} });
}

/** Puts a claim in the user's wallet. The code of one that is already there gives that one. */
export async function claimCode(
  services: Needs & Pick<Services, "limitMutations">,
  caller: Caller,
  given: Typed & { idempotencyKey?: string | null },
): Promise<ClaimResult> {
  requireKnown(caller);
  await services.limitMutations(caller, 1);
  const input = check(claimCodeInput, onBehalfOf(caller, given));
  if (isRefusal(input)) return input;
  const { userId, idempotencyKey = null } = input;
  const found = await lookUp(services, caller, given.code, userId);
  if (!found) return UNKNOWN_CODE;

  const { couponId, named } = found;
  const common = { caller, couponId, userId, expectation: {} };
  const result = await submitOne(
    services.submitClaim,
    "claimId" in named
      ? { kind: "code", ...common, named, order: null, transition: () => "REPLAY" }
      : { kind: "issue", ...common, idempotencyKey },
  );
  // A user can read a private coupon that they have a claim on, but cannot claim it.
  return isRefusal(result) && result.code === "NOT_FOUND" ? UNKNOWN_CODE : result;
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
  requireKey(caller);
  const input = check(schema, given);
  if (isRefusal(input)) return input;
  const { code, userId, order } = input;
  const [found, ofOrder] = await Promise.all([
    findMeaning(services, caller, code, userId),
    services.loaders.claimOfOrder.load(order.id),
  ]);
  const claimId = found && existingClaim(found, ofOrder);
  // The code that the order already has is no guess, and its payment must not wait on the limit.
  const isOrdersCode = ofOrder !== null && claimId === ofOrder.id;
  if (!isOrdersCode) await services.limitWrongCodes(caller, found ? 0 : 1, userId);
  if (!found) return UNKNOWN_CODE;

  const { couponId, named } = found;
  const request: CodeRequest = {
    kind: "code",
    caller,
    couponId,
    named,
    userId,
    order,
    orderId: order.id,
    transition: transitionFor(input),
    expectation: input,
  };
  // With a claim that exists the stock does not move, so the request need not queue on the coupon.
  if (!claimId) return submitOne(services.submitClaim, request);
  return services.claimWrites
    .submit({ requests: [request], rows: [claimId] })
    .then(([result]) => result as ClaimResult, asContended);
}

/** The id of the claim that the code leads to, if that is known before the request is decided. */
function existingClaim(
  { couponId, named }: Meaning,
  ofOrder: { id: string; couponId: string } | null,
): string | null {
  if ("claimId" in named) return named.claimId;
  return ofOrder?.couponId === couponId ? ofOrder.id : null;
}

/** Past the limit on wrong codes a right one is refused too, or the refusals would show which were wrong. */
async function lookUp(
  services: Lookups,
  caller: KnownCaller,
  typed: string,
  userId: string | null | undefined,
): Promise<Meaning | null> {
  const found = await findMeaning(services, caller, typed, userId);
  await services.limitWrongCodes(caller, found ? 0 : 1, userId);
  return found;
}

/** A promo code that the caller may see, or else one of the user's claims. */
async function findMeaning(
  services: Lookups,
  caller: KnownCaller,
  typed: string,
  userId: string | null | undefined,
): Promise<Meaning | null> {
  const { loaders } = services;
  const promoKey = couponCodeKey(typed);
  const stored = promoKey ? await loaders.couponByCode.load(promoKey) : null;
  const coupon = await ifVisible(services, caller, stored);
  if (coupon) return { couponId: coupon.id, named: { code: coupon.code } };

  const claimKey = claimCodeKey(typed);
  const claim = claimKey ? await loaders.claimByCode.load(claimKey) : null;
  if (!claim || claim.userId !== (userId ?? claim.userId)) return null;
  return { couponId: claim.couponId, named: { claimId: claim.id } };
}
