import { requireKnown, type Caller, type KnownCaller } from "../../domain/caller.ts";
import type { ClaimRequest } from "../../domain/decide-claims.ts";
import { Fault } from "../../domain/fault.ts";
import { isId } from "../../domain/id.ts";
import { check } from "../../domain/input/check.ts";
import { claimInput } from "../../domain/input/claim.ts";
import { isRefusal, notFound, type ClaimResult, type Invalid } from "../../domain/result.ts";
import { checkBulkSize, runBulk } from "../batching/bulk.ts";
import { asContended } from "../concurrency/contention.ts";
import { issueUnderLock, tryToIssue } from "./pipeline.ts";
import type { Services } from "../services.ts";

interface ClaimArguments {
  userId?: string | null;
}

export async function claimCoupon(
  services: Services,
  caller: Caller,
  input: ClaimArguments,
): Promise<ClaimResult> {
  requireKnown(caller);
  await services.limitMutations(caller, 1);
  const request = toRequest(caller, input);
  return isRefusal(request) ? request : services.strategy(request).catch(asContended);
}

/** A bulk call is already a batch, so it needs no strategy. */
export async function claimCoupons(
  services: Services,
  caller: Caller,
  { claims, atomic }: { claims: ClaimArguments[]; atomic?: boolean | null },
): Promise<ClaimResult[]> {
  requireKnown(caller);
  checkBulkSize("claims", claims);
  await services.limitMutations(caller, claims.length);
  const checked = claims.map((input) => toRequest(caller, input));
  return runBulk(services.oneAtATime, checked, atomic ?? false, {
    keyOf: ({ couponId }) => couponId,
    attempt: (requests) => tryToIssue(services, requests),
    insist: (requests, shouldCommit) => issueUnderLock(services, requests, shouldCommit),
  });
}

function toRequest(caller: KnownCaller, given: ClaimArguments): ClaimRequest | Invalid {
  const self = caller.role === "user" ? caller.userId : null;
  if (self !== null && (given.userId ?? self) !== self) {
    throw new Fault("FORBIDDEN", "An end user can claim only for themselves: leave out userId.");
  }
  const input = check(claimInput, self === null ? given : { ...given, userId: self });
  if (isRefusal(input)) return input;

  const { couponId, userId, idempotencyKey = null } = input;
  if (!isId("cpn", couponId)) return notFound("couponId", "coupon");
  return { caller, couponId, userId, idempotencyKey, expectation: input };
}
