import type { Coupon } from "../../domain/coupon.ts";
import type { Grant } from "../../domain/decide-claims.ts";
import { textArray, type Session } from "../database.ts";
import type { WhenLocked } from "../locks.ts";
import { takeStock, takeStockOfMany, type Take } from "./take-stock.ts";

/**
 * Takes the stock and stores the claims, with their events. `coupons` are those that the decision
 * read, and only one may be waited for. Gives the ids of the coupons whose guard failed: none of
 * their grants are written.
 */
export async function writeGrants(
  tx: Session,
  coupons: ReadonlyMap<string, Coupon>,
  grants: Grant[],
  whenLocked: WhenLocked,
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
  if (whenLocked === "skip") for (const id of await takeStockOfMany(tx, takes, at)) lost.delete(id);
  else if (await takeStock(tx, take, at)) lost.clear();

  const won = grants.filter(({ claim }) => !lost.has(claim.couponId));
  if (won.length > 0) await insertClaims(tx, won, at);
  return lost;
}

/** The terms come from the coupon's row, which the guard has just shown to be as it was read. */
async function insertClaims(tx: Session, grants: Grant[], at: Date): Promise<void> {
  const column = (pick: (grant: Grant) => string | number | null) => textArray(grants.map(pick));
  await tx.prisma.$executeRaw`
    WITH granted AS (
      SELECT * FROM unnest(
        ${column(({ claim }) => claim.id)}, ${column(({ claim }) => claim.couponId)},
        ${column(({ claim }) => claim.userId)}, ${column(({ claim }) => claim.code)},
        ${column(({ claim }) => claim.expiresAt)}::float8[], ${column(({ slot }) => slot)}::int[],
        ${column(({ request }) => request.idempotencyKey)},
        ${column(({ request }) => request.caller.actor)},
        ${column(({ couponVersion }) => couponVersion)}::int[]
      ) AS granted(id, coupon_id, user_id, code, expiry, slot, key, actor, coupon_version)
    ), audit AS (
      INSERT INTO pending_events (count, events)
      SELECT count(*), json_agg(event) FROM (
        SELECT 'claim.created' AS type, coupon_id AS "couponId", id AS "claimId", actor,
               ${at.getTime()}::bigint AS "occurredAt",
               (SELECT data FROM (
                  SELECT 1 AS version, user_id AS "userId", coupon_version AS "couponVersion"
                ) data) AS data
        FROM granted
      ) event
    )
    INSERT INTO claims (id, coupon_id, user_id, code, idempotency_key, allowance, slot, discount,
                        claimed_at, expires_at)
    SELECT granted.id, coupon_id, user_id, granted.code, key, per_user_limit, slot, discount,
           ${at}, to_timestamp(expiry / 1000)
    FROM granted JOIN coupons ON coupons.id = coupon_id`;
}
