// What the use cases on a pool share.
import { hash } from "node:crypto";
import { readBatch, upsertBatch, type Batch } from "../../db/codes/batches.ts";
import { readCoupons } from "../../db/coupons/find.ts";
import { lockCoupons, writeEdits } from "../../db/coupons/write.ts";
import type { Session } from "../../db/database.ts";
import { appendEvents } from "../../db/events/feed.ts";
import type { Transaction } from "../../db/transaction.ts";
import type { Coupon } from "../../domain/coupon.ts";
import type { Change } from "../../domain/decide-edits.ts";
import { isId, newId } from "../../domain/id.ts";
import { notFound, type Invalid } from "../../domain/result.ts";
import type { Services } from "../services.ts";

export interface PoolTarget {
  couponId: string;
  batchId?: string | null;
}

/** The coupon, and its batch if one is named. */
export async function readTarget(
  db: Session,
  { couponId, batchId }: PoolTarget,
): Promise<{ coupon: Coupon; batch?: Batch } | Invalid> {
  const coupon = isId("cpn", couponId) && (await readCoupons(db, "id", [couponId])).get(couponId);
  if (!coupon) return notFound("couponId", "coupon");
  if (batchId == null) return { coupon };
  const batch = await batchOf(db, coupon, batchId);
  return batch ? { coupon, batch } : notFound("batchId", "batch");
}

export async function batchOf(db: Session, coupon: Coupon, id: string): Promise<Batch | null> {
  const batch = isId("bat", id) ? await readBatch(db, id) : undefined;
  return batch?.couponId === coupon.id ? batch : null;
}

/** The same batch for the same purpose, so that a command that is run again continues its own. */
export function resumeBatch(
  { db }: Pick<Services, "db">,
  coupon: Coupon,
  purpose: unknown,
): Promise<Batch> {
  const resumeKey = hash("sha256", JSON.stringify([coupon.id, purpose]));
  return upsertBatch(db, { id: newId("bat", coupon.asOf), couponId: coupon.id, resumeKey });
}

/** For a coupon that has been read before: none is ever deleted. */
export async function lockCoupon(tx: Transaction, id: string): Promise<Coupon> {
  return (await lockCoupons(tx, new Set([id]))).get(id) as Coupon;
}

export async function writePoolChange(
  tx: Transaction,
  before: Coupon,
  { after, event }: Change,
): Promise<void> {
  await writeEdits(tx, [{ before, after }]);
  await appendEvents(tx, [event]);
}
