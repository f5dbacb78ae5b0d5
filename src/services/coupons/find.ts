import { listCoupons } from "../../db/coupons/find.ts";
import {
  canReach,
  canSeeClaim,
  isKey,
  may,
  requireKnown,
  type Caller,
  type KnownCaller,
} from "../../domain/caller.ts";
import { couponCodeKey, poolCodeKey } from "../../domain/code.ts";
import type { Coupon, CouponStatus } from "../../domain/coupon.ts";
import { isId } from "../../domain/id.ts";
import { checkOrThrow } from "../../domain/input/check.ts";
import { couponPageInput, type PageArguments } from "../../domain/input/page.ts";
import type { Page } from "../../domain/page.ts";
import type { PoolCode } from "../../domain/pool.ts";
import type { Services } from "../services.ts";

export async function findCoupon(
  services: Pick<Services, "loaders">,
  caller: Caller,
  typedId: string,
): Promise<Coupon | null> {
  requireKnown(caller);
  const id = typedId.trim();
  if (!isId("cpn", id)) return null;
  return ifVisible(services, caller, await services.loaders.coupon.load(id));
}

export async function findCouponByCode(
  services: Pick<Services, "loaders" | "limitWrongCodes">,
  caller: Caller,
  typed: string,
): Promise<Coupon | null> {
  requireKnown(caller);
  const { loaders } = services;
  const [promoKey, poolKey] = [couponCodeKey(typed), may(caller, "claim") && poolCodeKey(typed)];
  // Both at once, so that a right guess cannot overtake the wrong ones before it.
  const [stored, poolCode] = await Promise.all([
    promoKey ? loaders.couponByCode.load(promoKey) : null,
    poolKey ? loaders.poolCode.load(poolKey) : null,
  ]);
  const coupon = poolCode
    ? await couponOfPoolCode(services, caller, poolCode)
    : await ifVisible(services, caller, stored);
  // Past the limit a right code is refused too, or the refusals would show which were wrong.
  await services.limitWrongCodes(caller, coupon ? 0 : 1);
  return coupon;
}

/** To have an unused code is enough, whatever the coupon's visibility. Otherwise one must see its claim. */
async function couponOfPoolCode(
  { loaders }: Pick<Services, "loaders">,
  caller: KnownCaller,
  code: PoolCode,
): Promise<Coupon | null> {
  const claim = code.claimId && (await loaders.claim.load(code.claimId));
  const isGood = claim ? canSeeClaim(caller, claim) : !code.revoked;
  return isGood ? loaders.coupon.load(code.couponId) : null;
}

export function findCoupons(
  { db }: Pick<Services, "db">,
  caller: Caller,
  given: PageArguments & { status?: CouponStatus | null; search?: string | null },
): Promise<Page<Coupon>> {
  requireKnown(caller);
  return listCoupons(db, { ...checkOrThrow(couponPageInput, given), onlyPublic: !isKey(caller) });
}

/** An end user may read a private coupon only if they have a claim on it. */
export async function ifVisible(
  { loaders }: Pick<Services, "loaders">,
  caller: KnownCaller,
  coupon: Coupon | null,
): Promise<Coupon | null> {
  if (!coupon || caller.role !== "user" || canReach(caller, coupon)) return coupon;
  const owner = { couponId: coupon.id, userId: caller.userId };
  const own = await loaders.claimPage.load({ owner, filter: { first: 1 } });
  return own.nodes.length > 0 ? coupon : null;
}
