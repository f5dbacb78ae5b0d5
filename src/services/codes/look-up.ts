import { LRUCache } from "lru-cache/raw";
import { isKey, type KnownCaller } from "../../domain/caller.ts";
import { claimCodeKey, couponCodeKey, poolCodeKey } from "../../domain/code.ts";
import { wasTakenWith, type CodeTarget } from "../../domain/decide-code.ts";
import { STALE_CODE, type Refusal } from "../../domain/result.ts";
import { ifVisible } from "../coupons/find.ts";
import type { Services } from "../services.ts";

export type Lookups = Pick<Services, "loaders" | "limitWrongCodes" | "recentCodes">;

export interface Typed {
  code: string;
  userId?: string | null;
}

/**
 * What keys' promo codes last led to. The decision checks that the coupon still has the code, so an
 * entry is only a hint. It spares a look-up, which makes `redeemCode` on one code a seventh faster.
 */
export type RecentCodes = LRUCache<string, CodeTarget>;

export function createRecentCodes(): RecentCodes {
  return new LRUCache({ max: 1_000 });
}

/**
 * Runs `use` on what the text stands for, or on null. If the coupon has lost the code since it was
 * looked up, the text is looked up once more.
 */
export async function withTarget<Answer>(
  services: Lookups,
  caller: KnownCaller,
  typed: Typed & { orderId?: string },
  use: (target: CodeTarget | null) => Promise<Answer>,
  refusalOf: (answer: Answer) => Answer | Refusal | null = (answer) => answer,
): Promise<Answer> {
  const promoKey = couponCodeKey(typed.code);
  const answer = await use(await lookUp(services, caller, typed, promoKey));
  if (!promoKey || refusalOf(answer) !== STALE_CODE) return answer;
  services.recentCodes.delete(promoKey);
  return use(await lookUp(services, caller, typed, promoKey));
}

/** Past the limit on wrong codes a right one is refused too, or the refusals would show which were wrong. */
async function lookUp(
  services: Lookups,
  caller: KnownCaller,
  typed: Typed & { orderId?: string },
  promoKey: string | null,
): Promise<CodeTarget | null> {
  const { code, userId, orderId } = typed;
  const recent = promoKey && isKey(caller) ? services.recentCodes.get(promoKey) : undefined;
  const target = recent ?? (await findTarget(services, caller, typed, promoKey));

  // The code that the order already has is no guess, even if its coupon has since lost it.
  const ordersOwn = async (): Promise<CodeTarget | null> => {
    const claims = orderId && isKey(caller) && (await services.loaders.claimsOfOrder.load(orderId));
    const keys = { promoKey, poolKey: poolCodeKey(code) };
    const claim = (claims || []).find(
      (it) => wasTakenWith(it, keys) || it.code === claimCodeKey(code),
    );
    return claim ? { couponId: claim.couponId, named: { claimId: claim.id } } : null;
  };
  const own = target ? null : await ordersOwn();
  if (own) return own;
  try {
    await services.limitWrongCodes(caller, target ? 0 : 1, userId);
    return target;
  } catch (error) {
    return (await ordersOwn()) ?? Promise.reject(error);
  }
}

/** A promo code that the caller may see, or else a pool code, or else one of the user's claims. */
async function findTarget(
  services: Lookups,
  caller: KnownCaller,
  { code, userId }: Typed,
  promoKey: string | null,
): Promise<CodeTarget | null> {
  const { loaders, recentCodes } = services;
  const claimKey = claimCodeKey(code);
  const poolKey = poolCodeKey(code);
  // All at once, so that guesses of one shape are charged in the order in which they came.
  const [stored, poolCode, claim] = await Promise.all([
    promoKey ? loaders.couponByCode.load(promoKey) : null,
    poolKey ? loaders.poolCode.load(poolKey) : null,
    claimKey ? loaders.claimByCode.load(claimKey) : null,
  ]);
  const coupon = await ifVisible(services, caller, stored);
  if (promoKey && coupon) {
    const target = { couponId: coupon.id, named: { code: coupon.code, promoKey } };
    recentCodes.set(promoKey, target);
    return target;
  }
  if (poolCode) return { couponId: poolCode.couponId, named: { poolKey: poolCode.key } };
  if (!claim || claim.userId !== (userId ?? claim.userId)) return null;
  return { couponId: claim.couponId, named: { claimId: claim.id } };
}
