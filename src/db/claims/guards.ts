// The guarded steps of a batch's write. Each yields one row for every item whose guard holds.
import type { Claim } from "../../domain/claim.ts";
import type { Coupon } from "../../domain/coupon.ts";
import type { Changes, StockMove } from "../../domain/changes.ts";
import type { PoolCode } from "../../domain/pool.ts";
import { CLOCK_TOLERANCE_MS } from "../../domain/snapshot.ts";
import { Prisma } from "../generated/client.ts";
import { jsonb, textArray } from "../sql.ts";
import { claimsOfOrder, HAS_CLAIMED } from "./conditions.ts";
import { CHANGING_COLUMNS, CHANGING_TYPES, toChangedColumns } from "./rows.ts";

const { sql } = Prisma;

/**
 * The guard is what the decision rests on: the coupon is unedited, and its stock suffices. Another
 * instance's sale does not fail it. Rows are locked in the order of the arrays, so by id.
 * A unit that another writer has just given back fails the guard, before it can break the constraint.
 * Each row is a `Drift`: not the version and the stock, but how far other writers had moved them.
 */
export function moveStock(unsorted: StockMove[], now: number, onlyIf: Prisma.Sql): Prisma.Sql {
  const moves = unsorted.toSorted((a, b) => (a.before.id < b.before.id ? -1 : 1));
  const after = ({ states }: StockMove): Coupon => states.at(-1) as Coupon;
  const column = (read: (move: StockMove) => string | number | null): Prisma.Sql =>
    textArray(moves.map(read));
  const asJson = (value: object | null): string | null => value && JSON.stringify(value);
  // With an equality on the id, a plan made on a small table could read all of it.
  return sql`
    UPDATE coupons
    SET stock = stock - units, version = version + changes,
        updated_at = greatest(updated_at, ${new Date(now)}),
        pool = coalesce(new_pool, pool), usage = coalesce(new_usage, usage)
    FROM unnest(
      ${column(({ before }) => before.id)}, ${column(({ before }) => before.version)}::int[],
      ${column(({ before }) => before.stock)}::int[],
      ${column(({ before }) => asJson(before.fieldVersions))}::jsonb[],
      ${column(({ needs }) => needs)}::int[], ${column(({ exact }) => Number(exact))}::boolean[],
      ${column((move) => move.before.stock - after(move).stock)}::int[],
      ${column(({ states }) => states.length)}::int[],
      ${column((move) => asJson(after(move).pool))}::jsonb[],
      ${column((move) => asJson(after(move).usage))}::jsonb[]
    ) AS move(coupon_id, seen_version, seen_stock, seen_field_versions, needs, exact, units, changes,
              new_pool, new_usage)
    WHERE ${onlyIf} AND id BETWEEN coupon_id AND coupon_id
      AND field_versions = seen_field_versions AND stock >= needs AND stock - units <= quantity
      AND (version = seen_version OR NOT exact)
    RETURNING id, version - changes - seen_version AS version, stock + units - seen_stock AS stock`;
}

/**
 * What a predicted snapshot assumes beyond the guard of its stock moves: the time, and that its users
 * and orders are new. Unique indexes would miss a claim from under an earlier limit, or from 0.1.0.
 */
export function predictionHolds({ now, created, knownClaimsByOrder }: Changes): Prisma.Sql {
  const claims = [...created.values()];
  const ordersAreNew = (): Prisma.Sql => sql`AND NOT EXISTS (
    SELECT FROM unnest(${textArray(knownClaimsByOrder.keys())}) AS asked(id),
      LATERAL (${claimsOfOrder(sql`asked.id`)}) claim)`;
  return sql`
    floor(date_part('epoch', clock_timestamp()) * 1000) - ${now} BETWEEN 0 AND ${CLOCK_TOLERANCE_MS}
    AND NOT EXISTS (
      SELECT FROM unnest(
        ${textArray(claims.map(({ couponId }) => couponId))}, ${textArray(claims.map(({ userId }) => userId))}
      ) AS asked("couponId", "userId") WHERE ${HAS_CLAIMED})
    ${knownClaimsByOrder.size > 0 ? ordersAreNew() : Prisma.empty}`;
}

/** Guarded on each claim's version, and on its user, which erasure changes under the same version. */
export function updateClaims(updates: { before: Claim; after: Claim }[]): Prisma.Sql {
  const byId: Record<string, unknown> = {};
  for (const { before, after } of updates) {
    const seen = { seen_version: before.version, seen_user: before.userId };
    byId[before.id] = Object.assign(toChangedColumns(after), seen);
  }
  return sql`
    UPDATE claims SET (${CHANGING_COLUMNS}) = (
      SELECT ${CHANGING_COLUMNS} FROM jsonb_to_record(changes -> claims.id) AS changed(${CHANGING_TYPES}))
    FROM (SELECT ${jsonb(byId)} AS changes) given
    WHERE id = ANY(${textArray(Object.keys(byId))}) AND version = (changes -> id -> 'seen_version')::int
      AND user_id = changes -> id ->> 'seen_user'
    RETURNING id`;
}

/** Guarded on each code's claim and revocation as they were read. */
export function updatePoolCodes(updates: { before: PoolCode; after: PoolCode }[]): Prisma.Sql {
  const byKey = Object.fromEntries(
    updates.map(({ before, after }) => [
      before.key,
      [after.claimId, before.claimId, before.revoked],
    ]),
  );
  return sql`
    UPDATE pool_codes SET claim_id = changes -> key ->> 0
    FROM (SELECT ${jsonb(byKey)} AS changes) given
    WHERE key = ANY(${textArray(Object.keys(byKey))})
      AND claim_id IS NOT DISTINCT FROM changes -> key ->> 1 AND revoked = (changes -> key -> 2)::boolean
    RETURNING key`;
}

/**
 * A commit can be visible before the standby has it. These locks block no writer, but they are logged,
 * so this commit waits until all that came before it is durable, the replayed changes included.
 */
export function confirmReplays(replayed: Claim[]): Prisma.Sql {
  const versions = Object.fromEntries(replayed.map(({ id, version }) => [id, version]));
  return sql`
    SELECT id FROM claims
    WHERE id = ANY(${textArray(Object.keys(versions))}) AND version >= (${jsonb(versions)} -> id)::int
    FOR KEY SHARE`;
}

/**
 * It does not lock the coupons, so it never queues behind their claims. The writer holds the
 * redemptions lock instead, which a pause of redemptions must wait for.
 */
export function findUnpaused(couponIds: string[]): Prisma.Sql {
  return sql`
    SELECT FROM coupons WHERE id = ANY(${textArray(couponIds)}) AND NOT redemptions_paused`;
}

/** Under the same lock, which the edit that sets a budget takes before it sums the claims. */
export function findUnbudgeted(couponIds: string[]): Prisma.Sql {
  return sql`SELECT FROM coupons WHERE id = ANY(${textArray(couponIds)}) AND budgets = '[]'`;
}

/**
 * An order may have spent a claim and been refunded since the snapshot, which leaves nothing in the
 * index of orders. This is a statement of its own, so that it sees what committed during the write.
 */
export function requireNoNewReversal({ knownClaimsByOrder: orders, updated }: Changes): Prisma.Sql {
  const known = [...orders.values(), ...updated.keys()].flat();
  return sql`
    SELECT require_no_conflict(NOT EXISTS (
      SELECT FROM reversals
      WHERE order_id = ANY(${textArray(orders.keys())}) AND claim_id <> ALL(${textArray(known)})))`;
}
