import { couponCodeKey } from "../../domain/code.ts";
import type { Coupon } from "../../domain/coupon.ts";
import type { EditDecision } from "../../domain/decide-edits.ts";
import { Contention } from "../../domain/fault.ts";
import { isoTime } from "../../domain/time.ts";
import { json, type Session } from "../database.ts";
import { Prisma } from "../generated/client.ts";
import { toCoupon, type CouponRow } from "../rows.ts";

interface Creation {
  idempotencyKey: string | null;
  inputDigest: string | null;
}

/** The coupon that an idempotency key has made, if any, and the database's time. */
export async function readCreation(
  tx: Session,
  idempotencyKey: string | null,
): Promise<{ earlier?: { coupon: Coupon; inputDigest: string | null }; now: number }> {
  const { rows, now } = await tx.query<CouponRow>(
    Prisma.sql`SELECT * FROM coupons WHERE idempotency_key = ${idempotencyKey}`,
  );
  const [row] = rows;
  return { earlier: row && { coupon: toCoupon(row, now), inputDigest: row.input_digest }, now };
}

export async function insertCoupon(tx: Session, coupon: Coupon, creation: Creation): Promise<void> {
  const createdAt = new Date(coupon.createdAt);
  await tx.prisma.coupon.createMany({
    data: { ...prismaColumns(coupon), ...creation, id: coupon.id, createdAt },
  });
}

/** Guarded on id, version and stock. The rows are locked, so a guard that fails aborts them all. */
export async function writeEdits(tx: Session, changes: EditDecision["changes"]): Promise<void> {
  const [only] = changes;
  if (!only) return;
  const count = changes.length === 1 ? await updateOne(tx, only) : await updateSet(tx, changes);
  if (count !== changes.length) throw new Contention("A coupon changed while it was locked.");
}

async function updateOne(tx: Session, change: EditDecision["changes"][number]): Promise<number> {
  const { id, version, stock } = change.before;
  const { count } = await tx.prisma.coupon.updateMany({
    where: { id, version, stock },
    data: prismaColumns(change.after),
  });
  return count;
}

function updateSet(tx: Session, changes: EditDecision["changes"]): Promise<number> {
  const rows = changes.map(({ before, after }) => ({
    ...columns(after),
    id: before.id,
    seenVersion: before.version,
    seenStock: before.stock,
  }));
  return tx.prisma.$executeRaw`
    UPDATE coupons SET
      (version, name, description, code, code_key, visibility, state, quantity, stock,
       per_user_limit, discount, starts_at, ends_at, redeem_by, claim_lifetime_seconds, metadata,
       field_versions, updated_at)
      = (e.version, e.name, e.description, e.code, "codeKey", e.visibility, e.state, e.quantity,
         e.stock, "perUserLimit", e.discount, "startsAt", "endsAt", "redeemBy",
         "claimLifetimeSeconds", e.metadata, "fieldVersions", "updatedAt")
    FROM json_to_recordset(${json(rows)}) AS e(
      id text, "seenVersion" int, "seenStock" int, version int, name text, description text,
      code text, "codeKey" text, visibility text, state text, quantity int, stock int,
      "perUserLimit" int, discount jsonb, "startsAt" timestamptz, "endsAt" timestamptz,
      "redeemBy" timestamptz, "claimLifetimeSeconds" int, metadata jsonb, "fieldVersions" jsonb,
      "updatedAt" timestamptz)
    WHERE coupons.id = e.id AND coupons.version = "seenVersion" AND coupons.stock = "seenStock"`;
}

function columns(coupon: Coupon) {
  return {
    version: coupon.version,
    name: coupon.name,
    description: coupon.description,
    code: coupon.code,
    codeKey: couponCodeKey(coupon.code),
    visibility: coupon.visibility,
    state: coupon.state,
    quantity: coupon.quantity,
    stock: coupon.stock,
    perUserLimit: coupon.perUserLimit,
    discount: { ...coupon.discount },
    startsAt: isoTime(coupon.startsAt),
    endsAt: isoTime(coupon.endsAt),
    redeemBy: isoTime(coupon.redeemBy),
    claimLifetimeSeconds: coupon.claimLifetimeSeconds,
    metadata: coupon.metadata,
    fieldVersions: coupon.fieldVersions,
    updatedAt: new Date(coupon.updatedAt),
  };
}

function prismaColumns(coupon: Coupon) {
  // Prisma reads keys such as `$type` in an object as its own tags. This hands it finished JSON text.
  const asText = { toJSON: () => ({ $type: "Json", value: JSON.stringify(coupon.metadata) }) };
  const metadata = coupon.metadata === null ? Prisma.DbNull : asText;
  return { ...columns(coupon), metadata };
}
