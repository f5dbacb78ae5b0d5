import type { Coupon } from "../../domain/coupon.ts";
import type { EditDecision } from "../../domain/decide-edits.ts";
import { Contention } from "../../domain/fault.ts";
import { Prisma } from "../generated/client.ts";
import { jsonb, textArray } from "../sql.ts";
import type { Transaction } from "../transaction.ts";
import {
  COUPON_COLUMNS,
  EDITABLE_COLUMNS,
  toCoupon,
  toCouponMap,
  toPrismaData,
  toRecord,
} from "./columns.ts";
import type { CouponRow } from "./columns.ts";

interface Creation {
  idempotencyKey: string | null;
  inputDigest: string | null;
}

type CouponUpdate = EditDecision["changes"][number];

/**
 * The coupon that an idempotency key has made, if any, and the database's time. The row lock is
 * logged, so the commit of a replay waits until the first creation is durable too.
 */
export async function readCreation(
  tx: Transaction,
  idempotencyKey: string | null,
): Promise<{ earlier?: { coupon: Coupon; inputDigest: string | null }; now: number }> {
  const { rows, now } = await tx.query<CouponRow & Pick<Creation, "inputDigest">>(Prisma.sql`
    SELECT ${COUPON_COLUMNS}, input_digest AS "inputDigest" FROM coupons
    WHERE idempotency_key = ${idempotencyKey} FOR KEY SHARE`);
  const [row] = rows;
  return { earlier: row && { coupon: toCoupon(row, now), inputDigest: row.inputDigest }, now };
}

export async function insertCoupon(
  tx: Transaction,
  coupon: Coupon,
  creation: Creation,
): Promise<void> {
  const data = { ...toPrismaData(coupon), ...creation };
  await tx.prisma((prisma) => prisma.coupon.createMany({ data }));
}

export async function lockCoupons(tx: Transaction, ids: Set<string>): Promise<Map<string, Coupon>> {
  const { rows, now } = await tx.query<CouponRow>(Prisma.sql`
    SELECT ${COUPON_COLUMNS} FROM coupons WHERE id = ANY(${textArray(ids)})
    ORDER BY coupons.id FOR NO KEY UPDATE`);
  return toCouponMap(rows, now);
}

/** Guarded on id, version and stock. The rows are locked, so a guard that fails aborts them all. */
export async function writeEdits(tx: Transaction, changes: CouponUpdate[]): Promise<void> {
  const [only] = changes;
  if (!only) return;
  const count = changes.length === 1 ? await updateOne(tx, only) : await updateSet(tx, changes);
  if (count !== changes.length) throw new Contention("A coupon changed while it was locked.");
}

async function updateOne(tx: Transaction, { before, after }: CouponUpdate): Promise<number> {
  const { id, version, stock } = before;
  const { count } = await tx.prisma((prisma) =>
    prisma.coupon.updateMany({ where: { id, version, stock }, data: toPrismaData(after) }),
  );
  return count;
}

function updateSet(tx: Transaction, changes: CouponUpdate[]): Promise<number> {
  const edits = Object.fromEntries(
    changes.map(({ before: { id, version, stock }, after }) => [
      id,
      Object.assign(toRecord(after), { seen: [version, stock] }),
    ]),
  );
  return tx.execute(Prisma.sql`
    UPDATE coupons SET (${EDITABLE_COLUMNS}) = (
      SELECT ${EDITABLE_COLUMNS} FROM jsonb_populate_record(NULL::coupons, edits -> coupons.id))
    FROM (SELECT ${jsonb(edits)} AS edits) given
    WHERE id = ANY(${textArray(Object.keys(edits))})
      AND edits -> id -> 'seen' = jsonb_build_array(version, stock)`);
}
