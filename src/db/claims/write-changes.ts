import type { Claim } from "../../domain/claim.ts";
import type { Coupon } from "../../domain/coupon.ts";
import type { Changes, Drift, StockMove } from "../../domain/draft.ts";
import { Prisma } from "../generated/client.ts";
import { json, jsonb, textArray } from "../sql.ts";
import type { Transaction } from "../transaction.ts";
import { CHANGING_COLUMNS, toChangedColumns } from "./rows.ts";

const { sql } = Prisma;

/** Stands for a step that has no rows, so that its plan costs the statement nothing. */
const NOTHING = sql`SELECT '' AS id, 0 AS version, 0 AS stock WHERE false`;

/**
 * Writes a batch in one statement and commits it. If any guard fails, nothing is written and this
 * throws Contention. `taken` names the coupons whose stock this transaction has already moved.
 */
export async function commitChanges(
  tx: Transaction,
  changes: Changes,
  taken: ReadonlySet<string>,
): Promise<Drift[]> {
  const { created, updated, events } = changes;
  const replayed = [...changes.replayed.values()].filter(({ id }) => !updated.has(id));
  const moves = [...changes.moves.values()].filter(({ before }) => !taken.has(before.id));
  const steps = sql`
    moved AS (${moves.length > 0 ? moveStock(moves, changes.now) : NOTHING}),
    updated AS (${updated.size > 0 ? updateClaims(changes) : NOTHING}),
    confirmed AS (${replayed.length > 0 ? confirmReplays(replayed) : NOTHING}),
    guard AS MATERIALIZED (
      SELECT require_no_conflict(
        (SELECT count(*) FROM moved) + (SELECT count(*) FROM updated) + (SELECT count(*) FROM confirmed)
          = ${moves.length + updated.size + replayed.length}) AS passed
    ),
    drift AS (SELECT * FROM moved WHERE version <> 0),
    inserted AS (${created.size > 0 ? insertClaims(changes) : NOTHING}),
    outbox AS (${events.length > 0 ? insertEvents(changes) : NOTHING})`;
  const { rows } = await tx.commitWith<{ drifts: Drift[] | null }>(
    sql`SELECT (SELECT json_agg(drift) FROM drift) AS drifts FROM guard WHERE passed`,
    steps,
  );
  return rows[0]?.drifts ?? [];
}

/**
 * The guard is what the decision rests on: the coupon is unedited, and its stock suffices. Another
 * instance's sale does not fail it. Rows are locked in the order of the index, so by id.
 */
function moveStock(moves: StockMove[], now: number): Prisma.Sql {
  const byId: Record<string, unknown> = {};
  for (const { before, steps, needs, exact } of moves) {
    const { version, stock, fieldVersions } = before;
    const taken = stock - (steps.at(-1) as Coupon).stock;
    byId[before.id] = { version, stock, fieldVersions, needs, exact, taken, steps: steps.length };
  }
  const given = (name: string): Prisma.Sql => Prisma.raw(`(moves -> id -> '${name}')::int`);
  return sql`
    UPDATE coupons
    SET stock = stock - ${given("taken")}, version = version + ${given("steps")},
        updated_at = greatest(updated_at, ${new Date(now)})
    FROM (SELECT ${jsonb(byId)} AS moves) given
    WHERE id = ANY(${textArray(Object.keys(byId))})
      AND field_versions = moves -> id -> 'fieldVersions' AND stock >= ${given("needs")}
      AND (version = ${given("version")} OR NOT (moves -> id -> 'exact')::boolean)
    RETURNING id, version - ${given("steps")} - ${given("version")} AS version,
              stock + ${given("taken")} - ${given("stock")} AS stock`;
}

/** Guarded on each claim's version. It reads `moved` so that coupons are locked before claims. */
function updateClaims({ updated }: Changes): Prisma.Sql {
  const byId: Record<string, unknown> = {};
  for (const [id, { before, after }] of updated) {
    byId[id] = Object.assign(toChangedColumns(after), { seen: before.version });
  }
  return sql`
    UPDATE claims SET (${CHANGING_COLUMNS}) = (
      SELECT ${CHANGING_COLUMNS} FROM jsonb_populate_record(NULL::claims, changes -> claims.id))
    FROM (SELECT ${jsonb(byId)} AS changes) given
    WHERE id = ANY(${textArray(updated.keys())}) AND version = (changes -> id -> 'seen')::int
      AND (SELECT count(*) FROM moved) >= 0
    RETURNING id`;
}

/**
 * A commit can be visible before the standby has it. These locks block no writer, but they are logged,
 * so this commit waits until all that came before it is durable, the replayed changes included.
 */
function confirmReplays(replayed: Claim[]): Prisma.Sql {
  const versions = Object.fromEntries(replayed.map(({ id, version }) => [id, version]));
  return sql`
    SELECT id FROM claims
    WHERE id = ANY(${textArray(Object.keys(versions))}) AND version >= (${jsonb(versions)} -> id)::int
    FOR KEY SHARE`;
}

/** Unique indexes are the guard on users' limits and on idempotency keys. */
function insertClaims({ created, moves, now }: Changes): Prisma.Sql {
  const claims = [...created.values()];
  const column = (
    field: "id" | "couponId" | "userId" | "code" | "idempotencyKey" | "slot" | "expiresAt",
  ) => textArray(claims.map((claim: Claim) => claim[field]));
  const terms: Record<string, unknown> = {};
  for (const [id, { before }] of moves) {
    terms[id] = { limit: before.perUserLimit, discount: before.discount };
  }
  return sql`
    INSERT INTO claims (id, coupon_id, user_id, code, idempotency_key, slot, expires_at, claimed_at,
                        allowance, discount)
    SELECT id, coupon_id, user_id, code, key, slot, to_timestamp(expiry / 1000), ${new Date(now)},
           (terms -> coupon_id ->> 'limit')::int, terms -> coupon_id -> 'discount'
    FROM (SELECT ${jsonb(terms)} AS terms) given, unnest(
      ${column("id")}, ${column("couponId")}, ${column("userId")}, ${column("code")},
      ${column("idempotencyKey")}, ${column("slot")}::int[], ${column("expiresAt")}::float8[]
    ) AS claim(id, coupon_id, user_id, code, key, slot, expiry)
    WHERE (SELECT passed FROM guard)`;
}

/** It follows the guard, and so the row locks: the events of one row then keep their order. */
function insertEvents({ events }: Changes): Prisma.Sql {
  return sql`
    INSERT INTO pending_events (count, events)
    SELECT ${events.length}, CASE WHEN drifts IS NULL THEN events ELSE (
      SELECT json_agg(coalesce(jsonb_set(event, '{data,couponVersion}', to_jsonb(
        (event #> '{data,couponVersion}')::int + (drifts -> (event ->> 'couponId'))::int)), event))
      FROM jsonb_array_elements(events::jsonb) event) END
    FROM (SELECT ${json(events)} AS events) given,
         (SELECT jsonb_object_agg(id, version) AS drifts FROM drift) drifted
    WHERE (SELECT passed FROM guard)`;
}
