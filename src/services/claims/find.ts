import type { ClaimFilter, Owner } from "../../db/claims/find.ts";
import { authorise, canSeeClaim, requireKnown, type Caller } from "../../domain/caller.ts";
import type { Claim } from "../../domain/claim.ts";
import { claimCodeKey, poolCodeKey } from "../../domain/code.ts";
import type { Coupon } from "../../domain/coupon.ts";
import { isId } from "../../domain/id.ts";
import { checkOrThrow } from "../../domain/input/check.ts";
import { claimPageInput, type PageArguments } from "../../domain/input/page.ts";
import { toPage, type Page } from "../../domain/page.ts";
import type { Services } from "../services.ts";

export async function findClaim(
  { loaders }: Pick<Services, "loaders">,
  caller: Caller,
  typedId: string,
): Promise<Claim | null> {
  requireKnown(caller);
  const id = typedId.trim();
  const claim = isId("clm", id) && (await loaders.claim.load(id));
  return claim && canSeeClaim(caller, claim) ? claim : null;
}

/** By its own code, or by the pool code that it has. */
export async function findClaimByCode(
  { loaders, limitWrongCodes }: Pick<Services, "loaders" | "limitWrongCodes">,
  caller: Caller,
  typed: string,
): Promise<Claim | null> {
  requireKnown(caller);
  const code = claimCodeKey(typed);
  const poolKey = poolCodeKey(typed);
  const [byOwnCode, poolCode] = await Promise.all([
    code ? loaders.claimByCode.load(code) : null,
    poolKey ? loaders.poolCode.load(poolKey) : null,
  ]);
  const stored = byOwnCode ?? (poolCode?.claimId && (await loaders.claim.load(poolCode.claimId)));
  const claim = stored && canSeeClaim(caller, stored) ? stored : null;
  await limitWrongCodes(caller, claim ? 0 : 1);
  return claim;
}

export async function findClaims(
  { loaders }: Pick<Services, "loaders">,
  caller: Caller,
  given: PageArguments & Omit<ClaimFilter, "first"> & Owner,
): Promise<Page<Claim>> {
  authorise(caller, "claim");
  const { couponId = null, userId: named, ...filter } = checkOrThrow(claimPageInput, given);
  const userId = caller.role === "user" ? caller.userId : named;
  const isForAnother = (named ?? userId) !== userId;
  if (isForAnother || (couponId !== null && !isId("cpn", couponId))) return toPage([], filter);
  return loaders.claimPage.load({ owner: { couponId, userId }, filter });
}

/** Whoever may see a claim may see its coupon, and a coupon is never deleted. */
export function couponOf(
  { loaders }: Pick<Services, "loaders">,
  claim: Claim,
): Coupon | Promise<Coupon> {
  return claim.coupon ?? (loaders.coupon.load(claim.couponId) as Promise<Coupon>);
}
