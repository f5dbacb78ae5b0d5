// An operator's changes to many claims. They go in small batches, between other requests' writes.
import { findUnspentClaims } from "../../db/claims/find.ts";
import { probeWrite } from "../../db/health.ts";
import { authorise, type Caller, type KnownCaller } from "../../domain/caller.ts";
import { isId } from "../../domain/id.ts";
import { check } from "../../domain/input/check.ts";
import { extendInput, revokeInput } from "../../domain/input/claim.ts";
import { asContended, invalid, isRefusal, notFound } from "../../domain/result.ts";
import type { ChangeResult, Invalid } from "../../domain/result.ts";
import { extend, revoke, type Transition } from "../../domain/transitions.ts";
import { checkBulkSize } from "../batching/bulk.ts";
import type { Services } from "../services.ts";
import { submitSteps } from "./steps.ts";

type Needs = Pick<Services, "db" | "loaders" | "claimWrites">;

interface Selection {
  ids?: string[] | null;
  couponId?: string | null;
}

const CLAIMS_PER_CALL = 10_000;
const CLAIMS_PER_BATCH = 250;

export async function revokeClaims(
  services: Needs,
  caller: Caller,
  given: Selection,
): Promise<ChangeResult> {
  authorise(caller, "edit");
  const input = check(revokeInput, given);
  if (isRefusal(input)) return input;
  return changeAll(services, caller, await select(services, input), revoke);
}

export async function extendClaims(
  services: Needs,
  caller: Caller,
  given: Selection & { expiresAt: unknown },
): Promise<ChangeResult> {
  authorise(caller, "edit");
  const input = check(extendInput, given);
  if (isRefusal(input)) return input;
  const { expiresAt } = input;
  return changeAll(services, caller, await select(services, input, expiresAt), extend(expiresAt));
}

/** The ids of the claims to change, and one more than a call takes if there are more. */
async function select(
  { db, loaders }: Needs,
  { ids, couponId }: Selection,
  expiringBefore?: number,
): Promise<string[] | Invalid> {
  if (!ids) {
    const coupon = couponId && isId("cpn", couponId) && (await loaders.coupon.load(couponId));
    if (!coupon) return notFound("couponId", "coupon");
    return findUnspentClaims(db, coupon.id, { limit: CLAIMS_PER_CALL + 1, expiringBefore });
  }
  checkBulkSize("ids", ids);
  const claims = await Promise.all(ids.map((id) => isId("clm", id) && loaders.claim.load(id)));
  const problems = claims.flatMap((claim, n) =>
    claim ? [] : { path: ["ids", String(n)], message: "names no claim" },
  );
  return problems.length > 0 ? invalid("NOT_FOUND", problems) : ids;
}

async function changeAll(
  { db, claimWrites }: Needs,
  caller: KnownCaller,
  selected: string[] | Invalid,
  transition: Transition,
): Promise<ChangeResult> {
  if (isRefusal(selected)) return selected;
  // An earlier call may have done it all, and this answer has to be as durable as that one's.
  if (selected.length === 0) await probeWrite(db);
  const ids = selected.slice(0, CLAIMS_PER_CALL);
  let changed = 0;
  for (let start = 0; start < ids.length; start += CLAIMS_PER_BATCH) {
    const rows = ids.slice(start, start + CLAIMS_PER_BATCH);
    const requests = rows.map(
      (claimId) => ({ kind: "transition", caller, claimId, transition, expectation: {} }) as const,
    );
    const results = await submitSteps(claimWrites, rows, requests, { alone: true }).catch(
      asContended,
    );
    // A refusal would say that nothing was written.
    if (!Array.isArray(results))
      return changed > 0 ? { kind: "change", changed, hasMore: true } : results;
    changed += results.filter((result) => !isRefusal(result) && !result.replayed).length;
  }
  return { kind: "change", changed, hasMore: selected.length > ids.length };
}
