import type { Coupon } from "../domain/coupon.ts";
import type { Grant } from "../domain/decide-claims.ts";
import { json, type Session } from "./database.ts";
import { insertEvents } from "./events.ts";
import { takeStock, takeStockOfMany, type Take } from "./take-stock.ts";

/**
 * Takes the stock and stores the claims, with their events. `coupons` are those that the decision
 * read. Gives the ids of the coupons whose guard failed: none of their grants are written.
 */
export async function writeGrants(
  tx: Session,
  coupons: ReadonlyMap<string, Coupon>,
  grants: Grant[],
): Promise<Set<string>> {
  const counts = new Map<string, number>();
  for (const { claim } of grants) counts.set(claim.couponId, (counts.get(claim.couponId) ?? 0) + 1);
  const takes = [...coupons.values()]
    .map(({ id, version }): Take => ({ id, version, n: counts.get(id) ?? 0 }))
    .filter(({ n }) => n > 0);

  const lost = new Set(counts.keys());
  const [take] = takes;
  const [grant] = grants;
  if (!take || !grant) return lost;

  const at = new Date(grant.claim.claimedAt);
  if (coupons.size > 1) for (const id of await takeStockOfMany(tx, takes, at)) lost.delete(id);
  else if (await takeStock(tx, take, at)) lost.clear();

  const won = grants.filter(({ claim }) => !lost.has(claim.couponId));
  if (won.length > 0) await insertClaims(tx, won, at);
  return lost;
}

async function insertClaims(tx: Session, grants: Grant[], at: Date): Promise<void> {
  const rows = grants.map(({ claim, idempotencyKey, allowance, slot }) => ({
    id: claim.id,
    coupon: claim.couponId,
    holder: claim.userId,
    code: claim.code,
    key: idempotencyKey,
    allowance,
    slot,
    discount: claim.discount,
    expiry: claim.expiresAt,
  }));
  await tx.prisma.$executeRaw`
    WITH audit AS (${insertEvents(grants.map((grant) => grant.event))})
    INSERT INTO claims (id, coupon_id, user_id, code, idempotency_key, allowance, slot, discount,
                        claimed_at, expires_at)
    SELECT id, coupon, holder, code, key, allowance, slot, discount,
           ${at}, to_timestamp(expiry / 1000)
    FROM json_to_recordset(${json(rows)}) AS claim(id text, coupon text, holder text, code text,
      key text, allowance int, slot int, discount jsonb, expiry float8)`;
}
