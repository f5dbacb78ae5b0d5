import { authorise, onBehalfOf, type Caller, type KnownCaller } from "../../domain/caller.ts";
import type { CodeRequest } from "../../domain/decide-code.ts";
import type { IssueRequest } from "../../domain/decide-issue.ts";
import { isId } from "../../domain/id.ts";
import { check } from "../../domain/input/check.ts";
import { claimInput } from "../../domain/input/claim.ts";
import { isRefusal, notFound } from "../../domain/result.ts";
import type { ClaimResult, Invalid } from "../../domain/result.ts";
import { isExact, type Expectation } from "../../domain/version.ts";
import { checkBulkSize, runBulk } from "../batching/bulk.ts";
import { onlyResult } from "../batching/job.ts";
import type { Services } from "../services.ts";
import type { ClaimJob } from "./pipeline.ts";

interface ClaimArguments extends Expectation {
  couponId: string;
  userId?: string | null;
  idempotencyKey?: string | null;
}

export async function claimCoupon(
  { limitMutations, submitClaim }: Pick<Services, "limitMutations" | "submitClaim">,
  caller: Caller,
  input: ClaimArguments,
): Promise<ClaimResult> {
  authorise(caller, "claim");
  await limitMutations(caller, 1);
  const request = toRequest(caller, input);
  return isRefusal(request) ? request : await onlyResult(submitClaim(jobOnCoupon(request)));
}

export function jobOnCoupon(request: IssueRequest | CodeRequest): ClaimJob {
  const { couponId, expectation } = request;
  return { requests: [request], rows: [couponId], viaUpdateMany: isExact(expectation) };
}

/** A bulk call is already a batch, so it needs no strategy. */
export async function claimCoupons(
  { limitMutations, claimWrites }: Pick<Services, "limitMutations" | "claimWrites">,
  caller: Caller,
  { claims, atomic }: { claims: ClaimArguments[]; atomic?: boolean | null },
): Promise<ClaimResult[]> {
  authorise(caller, "claim");
  checkBulkSize("claims", claims);
  await limitMutations(caller, claims.length);
  // Across coupons, one statement holds every EXACT item to its version, however many there are.
  const onOneCoupon = claims.every(({ couponId }) => couponId === claims[0]?.couponId);
  return runBulk<IssueRequest, ClaimResult>({
    items: claims.map((input) => toRequest(caller, input)),
    atomic: atomic ?? false,
    rowOf: ({ couponId }) => couponId,
    submit: (job) =>
      claimWrites.submit({
        ...job,
        viaUpdateMany: onOneCoupon && job.requests.some((it) => isExact(it.expectation)),
      }),
  });
}

function toRequest(caller: KnownCaller, given: ClaimArguments): IssueRequest | Invalid {
  const input = check(claimInput, onBehalfOf(caller, given));
  if (isRefusal(input)) return input;

  const { couponId, userId, idempotencyKey = null } = input;
  if (!isId("cpn", couponId)) return notFound("couponId", "coupon");
  return { kind: "issue", caller, couponId, userId, idempotencyKey, expectation: input };
}
