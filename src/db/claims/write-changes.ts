import { orderOf, type Claim } from "../../domain/claim.ts";
import type { Changes, Drift } from "../../domain/changes.ts";
import { isoTime } from "../../domain/time.ts";
import { Prisma } from "../generated/client.ts";
import { SHARE_REDEMPTIONS_LOCK } from "../locks.ts";
import { json, jsonb, textArray } from "../sql.ts";
import type { Transaction } from "../transaction.ts";
import {
  confirmReplays,
  findUnbudgeted,
  findUnpaused,
  moveStock,
  requireNoNewReversal,
  updateClaims,
  updatePoolCodes,
} from "./guards.ts";
import { CHANGING_COLUMNS, CHANGING_TYPES, toChangedColumns } from "./rows.ts";

const { sql, join, raw } = Prisma;

/**
 * In `moved`, the version is the drift. It is negative if a prediction has built on a batch that then
 * failed. The update cannot test that itself: it would pass over the row, and not wait for that batch.
 */
const IS_NOT_BEHIND = sql`WHERE version >= 0`;

interface Options {
  /** The coupons whose stock this transaction has already moved. */
  alreadyMoved?: ReadonlySet<string>;
  /** For a batch of new claims only. It is tested before any lock is taken, and raises no error. */
  precondition?: Prisma.Sql;
}

export interface Committed {
  drifts: Drift[];
  now: number;
}

/**
 * Writes a batch in one statement and commits it. If any guard fails, nothing is written and this
 * throws Contention. If the precondition fails, nothing is written and this gives undefined.
 */
export async function commitChanges(
  tx: Transaction,
  changes: Changes,
  { alreadyMoved, precondition = sql`true` }: Options,
): Promise<Committed | undefined> {
  const { created, updated, events, knownClaimsByOrder, now } = changes;
  const moves = [...changes.moves.values()].filter(({ before }) => !alreadyMoved?.has(before.id));
  // The guard of a move covers a pause and a new budget, and that of an update covers a replay.
  const unmoved = (ids: Set<string>): string[] => [...ids].filter((id) => !changes.moves.has(id));
  const mustBeUnpaused = unmoved(changes.mustBeUnpaused);
  const mustHaveNoBudget = unmoved(changes.mustHaveNoBudget);
  const replayed = [...changes.replayed.values()].filter(({ id }) => !updated.has(id));
  // A unique index is checked row by row, so claims let go of their orders before others take them.
  const updates = [...updated.values()];
  const takesOrder = ({ before, after }: (typeof updates)[number]): boolean =>
    orderOf(after) !== undefined && orderOf(after) !== orderOf(before);

  const ctes = [sql`precondition AS MATERIALIZED (SELECT ${precondition} AS holds)`];
  const holds = sql`(SELECT holds FROM precondition)`;
  // PostgreSQL works this out from left to right, which is therefore the order of steps and locks.
  const conditions = [holds];
  function guard<Item>(
    name: string,
    items: Item[],
    step: (items: Item[]) => Prisma.Sql,
    where = Prisma.empty,
  ): void {
    if (items.length === 0) return;
    ctes.push(sql`${raw(name)} AS (${step(items)})`);
    conditions.push(
      sql`require_no_conflict((SELECT count(*) FROM ${raw(name)} ${where}) = ${items.length})`,
    );
  }
  guard("moved", moves, (moves) => moveStock(moves, now, holds), IS_NOT_BEHIND);
  guard("unpaused", mustBeUnpaused, findUnpaused);
  guard("unbudgeted", mustHaveNoBudget, findUnbudgeted);
  guard("coded", [...changes.poolCodes.values()], updatePoolCodes);
  guard(
    "updated",
    updates.filter((update) => !takesOrder(update)),
    updateClaims,
  );
  guard("given_to_orders", updates.filter(takesOrder), updateClaims);
  guard("confirmed", replayed, confirmReplays);

  const drifts =
    moves.length > 0
      ? sql`(SELECT jsonb_object_agg(id, moved) FROM moved WHERE version <> 0 OR stock <> 0)`
      : sql`NULL::jsonb`;
  ctes.push(
    sql`guard AS MATERIALIZED (SELECT ${join(conditions, " AND ")} AS passed, ${drifts} AS drifts)`,
  );
  if (created.size > 0) ctes.push(sql`inserted AS (${insertClaims(changes)})`);
  if (events.length > 0) ctes.push(sql`outbox AS (${insertEvents(changes)})`);

  const found = await tx.commitWith<{ drifts: Record<string, Drift> | null }>(
    sql`SELECT drifts FROM guard WHERE passed`,
    {
      before:
        mustBeUnpaused.length + mustHaveNoBudget.length > 0 ? SHARE_REDEMPTIONS_LOCK : undefined,
      ctes: join(ctes),
      after: knownClaimsByOrder.size > 0 ? requireNoNewReversal(changes) : undefined,
    },
  );
  const [row] = found.rows;
  return row && { drifts: Object.values(row.drifts ?? {}), now: found.now };
}

/** Unique indexes are the guard on users' limits, on idempotency keys and on orders. */
function insertClaims({ created, moves, now }: Changes): Prisma.Sql {
  const claims = [...created.values()];
  const column = (
    field: "id" | "couponId" | "userId" | "code" | "idempotencyKey" | "slot" | "poolCode",
  ): Prisma.Sql => textArray(claims.map((claim) => claim[field]));
  const terms: Record<string, unknown> = {};
  for (const [id, { before }] of moves) {
    terms[id] = { limit: before.perUserLimit, discount: before.discount };
  }
  // Most claims are stored as they were issued, and the table's defaults then say all but the expiry.
  // Leaving the rest out saves 6 µs a claim. The column `allowance` is the limit in force.
  const areAsIssued = claims.every(({ version }) => version === 1);
  const changing = areAsIssued ? raw("expires_at") : sql`belongs_to_order, ${CHANGING_COLUMNS}`;
  const toRecord = (claim: Claim): object =>
    Object.assign(toChangedColumns(claim), { belongs_to_order: claim.belongsToOrder });
  const rest = areAsIssued
    ? sql`unnest(${textArray(claims.map(({ expiresAt }) => isoTime(expiresAt)))}::timestamptz[])`
    : sql`json_to_recordset(${json(claims.map(toRecord))}) AS (belongs_to_order boolean, ${CHANGING_TYPES})`;
  return sql`
    INSERT INTO claims (id, coupon_id, user_id, code, idempotency_key, slot, pool_code, ${changing},
                        claimed_at, allowance, discount)
    SELECT claim.*, ${new Date(now)}, (terms -> coupon_id ->> 'limit')::int, terms -> coupon_id -> 'discount'
    FROM (SELECT ${jsonb(terms)} AS terms) given, ROWS FROM (
      unnest(${column("id")}), unnest(${column("couponId")}), unnest(${column("userId")}),
      unnest(${column("code")}), unnest(${column("idempotencyKey")}), unnest(${column("slot")}::int[]),
      unnest(${column("poolCode")}), ${rest}
    ) AS claim(id, coupon_id)
    WHERE (SELECT passed FROM guard)`;
}

/**
 * It follows the guard, and so the row locks: the events of one row then keep their order. Where
 * other writers have moved a coupon since it was read, the versions in its events move as far.
 */
function insertEvents({ events }: Changes): Prisma.Sql {
  return sql`
    INSERT INTO pending_events (count, events)
    SELECT ${events.length}, CASE WHEN drifts IS NULL THEN events ELSE (
      SELECT json_agg(coalesce(jsonb_set(event, '{data,couponVersion}', to_jsonb(
        (event #> '{data,couponVersion}')::int + (drifts -> (event ->> 'couponId') -> 'version')::int
      )), event))
      FROM jsonb_array_elements(events::jsonb) event) END
    FROM (SELECT ${json(events)} AS events) given, guard WHERE passed`;
}
