import { couponCodeKey } from "../../domain/code.ts";
import type { Coupon } from "../../domain/coupon.ts";
import { Prisma } from "../generated/client.ts";

type Field = Exclude<keyof Coupon, "asOf">;

/** How each of a coupon's fields is stored. Its column has the same name, in snake case. */
const FIELDS: Record<Field, "plain" | "instant" | "json"> = {
  id: "plain",
  version: "plain",
  name: "plain",
  description: "plain",
  code: "plain",
  visibility: "plain",
  state: "plain",
  redemptionsPaused: "plain",
  quantity: "plain",
  stock: "plain",
  perUserLimit: "plain",
  discount: "json",
  startsAt: "instant",
  endsAt: "instant",
  redeemBy: "instant",
  claimLifetimeSeconds: "plain",
  restockExpired: "plain",
  handsOutCodes: "plain",
  pool: "json",
  periodLimits: "json",
  timeZone: "plain",
  budgets: "json",
  usage: "json",
  metadata: "json",
  fieldVersions: "json",
  createdAt: "instant",
  updatedAt: "instant",
};

const fields = Object.keys(FIELDS) as Field[];
const columnOf = (field: string): string => field.replace(/[A-Z]/g, "_$&").toLowerCase();

/** A select list whose rows lack only `asOf` to be coupons. */
export const COUPON_COLUMNS = Prisma.raw(
  fields
    .map((field) => {
      const column = `coupons.${columnOf(field)}`;
      const isInstant = FIELDS[field] === "instant";
      return `${isInstant ? `(date_part('epoch', ${column}) * 1000)::bigint` : column} AS "${field}"`;
    })
    .join(", "),
);

export type CouponRow = Omit<Coupon, "asOf">;

export function toCoupon(row: CouponRow, asOf: number): Coupon {
  return Object.assign(row, { asOf });
}

export function toCouponMap(rows: CouponRow[], asOf: number): Map<string, Coupon> {
  return new Map(rows.map((row) => [row.id, toCoupon(row, asOf)]));
}

const COLUMNS = fields.map(columnOf);

/** The columns of `toRecord`, but for the key. */
export const EDITABLE_COLUMNS = Prisma.raw(
  [...COLUMNS.filter((column) => column !== "id"), "code_key"].join(", "),
);

function storedValue(coupon: Coupon, field: Field): unknown {
  const value = coupon[field];
  return FIELDS[field] === "instant" && value !== null ? new Date(value as number) : value;
}

/** The coupon as `jsonb_populate_record` takes it. */
export function toRecord(coupon: Coupon): Record<string, unknown> {
  const record: Record<string, unknown> = { code_key: couponCodeKey(coupon.code) };
  fields.forEach((field, n) => (record[COLUMNS[n] as string] = storedValue(coupon, field)));
  return record;
}

/** The coupon as Prisma takes it. */
export function toPrismaData(coupon: Coupon): Prisma.CouponCreateManyInput {
  const data: Record<string, unknown> = { codeKey: couponCodeKey(coupon.code) };
  for (const field of fields) {
    const value = storedValue(coupon, field);
    data[field] = FIELDS[field] === "json" ? toPrismaJson(value) : value;
  }
  return data as Prisma.CouponCreateManyInput;
}

/** Prisma reads keys such as `$type` in an object as its own tags, so it is given finished text. */
export function toPrismaJson(value: unknown): Prisma.InputJsonValue | typeof Prisma.DbNull {
  if (value === null) return Prisma.DbNull;
  return { toJSON: () => ({ $type: "Json", value: JSON.stringify(value) }) };
}
