import { claimCodeKey, couponCodeKey, poolCodeKey } from "../../domain/code.ts";
import type { Coupon } from "../../domain/coupon.ts";
import { Prisma } from "../generated/client.ts";
import { textArray } from "../sql.ts";
import type { Transaction } from "../transaction.ts";
import { lockCoupons } from "./write.ts";

/** The coupon, claim or batch of pool codes that has a code. */
interface CodeOwner {
  id: string;
  /** Set, and locked, if it is an archived coupon, which gives its code up. */
  archived?: Coupon;
}

/**
 * The owners of those of the promo codes that are in use, by code key. The caller holds the lock
 * on codes, so that stays true until the commit. Claim codes and pool codes count too, since
 * a typed text must mean one thing.
 */
export async function findCodeOwners(
  tx: Transaction,
  codes: (string | null | undefined)[],
): Promise<Map<string, CodeOwner>> {
  const keys = codes.flatMap((code) => couponCodeKey(code) ?? []);
  if (keys.length === 0) return new Map();
  const { rows } = await tx.query<{ key: string; id: string; state: string | null }>(Prisma.sql`
    SELECT key, owner.* FROM unnest(
      ${textArray(keys)}, ${textArray(keys.map(claimCodeKey))}, ${textArray(keys.map(poolCodeKey))}
    ) AS asked(key, as_claim_code, as_pool_code), LATERAL (
      SELECT id, state FROM coupons WHERE code_key = key
      UNION ALL
      SELECT id, state FROM claims WHERE code = as_claim_code
      UNION ALL
      SELECT batch_id, NULL FROM pool_codes WHERE pool_codes.key = as_pool_code LIMIT 1
    ) owner`);
  const ids = rows.filter(({ state }) => state === "ARCHIVED").map(({ id }) => id);
  const archived = ids.length > 0 ? await lockCoupons(tx, new Set(ids)) : undefined;
  return new Map(rows.map(({ key, id }) => [key, { id, archived: archived?.get(id) }]));
}
