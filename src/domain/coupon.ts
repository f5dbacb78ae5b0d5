import { isEveryBudgetSpent, type Budget } from "./budget.ts";
import type { Discount } from "./discount.ts";
import { newId } from "./id.ts";
import { fullUntil, leftInPeriod, type PeriodLimit } from "./period-limit.ts";
import type { Pool } from "./pool.ts";
import type { ConflictCode, Problem } from "./result.ts";
import { usageFor, type Usage } from "./usage.ts";

type Visibility = "PRIVATE" | "UNLISTED" | "PUBLIC";
export type CouponState = "OPEN" | "PAUSED" | "ARCHIVED";
export const COUPON_STATUSES = [
  "SCHEDULED",
  "ACTIVE",
  "PAUSED",
  "SOLD_OUT",
  "ENDED",
  "ARCHIVED",
] as const;
export type CouponStatus = (typeof COUPON_STATUSES)[number];

/** Here and throughout, an instant is in milliseconds since 1970. */
export interface Schedule {
  startsAt: number | null;
  endsAt: number | null;
  redeemBy: number | null;
}

/** What an operator chooses. */
export interface CouponSettings extends Schedule {
  name: string;
  description: string | null;
  code: string | null;
  visibility: Visibility;
  quantity: number;
  perUserLimit: number | null;
  discount: Discount;
  claimLifetimeSeconds: number | null;
  restockExpired: boolean;
  handsOutCodes: boolean;
  periodLimits: PeriodLimit[];
  timeZone: string;
  budgets: Budget[];
  metadata: unknown;
}

export interface Coupon extends CouponSettings {
  id: string;
  version: number;
  state: CouponState;
  redemptionsPaused: boolean;
  stock: number;
  pool: Pool | null;
  usage: Usage | null;
  /** For each field that has been edited, under its name in the API, the version that last did so. */
  fieldVersions: Record<string, number>;
  createdAt: number;
  updatedAt: number;
  /** The database's time when this was read. */
  asOf: number;
}

export function newCoupon(settings: CouponSettings, now: number): Coupon {
  return {
    ...settings,
    id: newId("cpn", now),
    version: 1,
    state: "OPEN",
    redemptionsPaused: false,
    stock: settings.quantity,
    pool: null,
    usage: usageFor(settings, now),
    fieldVersions: {},
    createdAt: now,
    updatedAt: now,
    asOf: now,
  };
}

/** Every claim makes one. With a spread, V8 takes 7 µs longer once the copies are of copies. */
export function copyCoupon(from: Coupon): Coupon {
  return {
    id: from.id,
    version: from.version,
    name: from.name,
    description: from.description,
    code: from.code,
    visibility: from.visibility,
    state: from.state,
    redemptionsPaused: from.redemptionsPaused,
    quantity: from.quantity,
    stock: from.stock,
    perUserLimit: from.perUserLimit,
    discount: from.discount,
    startsAt: from.startsAt,
    endsAt: from.endsAt,
    redeemBy: from.redeemBy,
    claimLifetimeSeconds: from.claimLifetimeSeconds,
    restockExpired: from.restockExpired,
    handsOutCodes: from.handsOutCodes,
    pool: from.pool,
    periodLimits: from.periodLimits,
    timeZone: from.timeZone,
    budgets: from.budgets,
    usage: from.usage,
    metadata: from.metadata,
    fieldVersions: from.fieldVersions,
    createdAt: from.createdAt,
    updatedAt: from.updatedAt,
    asOf: from.asOf,
  };
}

export function couponStatus(coupon: Coupon): CouponStatus {
  const { state, startsAt, endsAt, redeemBy, asOf } = coupon;
  if (state === "ARCHIVED") return "ARCHIVED";
  // Past `redeemBy`, a new claim would take stock and be born expired.
  if (asOf >= Math.min(endsAt ?? Infinity, redeemBy ?? Infinity)) return "ENDED";
  if (state === "PAUSED") return "PAUSED";
  if (asOf < (startsAt ?? 0)) return "SCHEDULED";
  return coupon.stock <= 0 ? "SOLD_OUT" : "ACTIVE";
}

/** Why nobody can claim the coupon now. */
export function obstacleToClaim(coupon: Coupon): ConflictCode | null {
  const status = couponStatus(coupon);
  if (status === "SCHEDULED") return "NOT_STARTED";
  if (status !== "ACTIVE") return status;
  if (codesLeft(coupon) === 0) return "OUT_OF_CODES";
  if (isEveryBudgetSpent(coupon)) return "BUDGET_EXHAUSTED";
  return fullUntil(coupon) === null ? null : "PERIOD_LIMIT_REACHED";
}

/** Whether more than its stock moves with its claims. */
export function hasCounters({ pool, usage }: Coupon): boolean {
  return pool !== null || usage !== null;
}

export function available(coupon: Coupon): number {
  return Math.min(coupon.stock, leftInPeriod(coupon), codesLeft(coupon));
}

function codesLeft({ handsOutCodes, pool }: Coupon): number {
  return handsOutCodes ? (pool?.unused ?? 0) : Infinity;
}

export function issued(coupon: Coupon): number {
  return coupon.quantity - coupon.stock;
}

export function scheduleProblems(schedule: Partial<Record<keyof Schedule, unknown>>): Problem[] {
  const { startsAt } = schedule;
  if (typeof startsAt !== "number") return [];
  return (["endsAt", "redeemBy"] as const)
    .filter((field) => typeof schedule[field] === "number" && schedule[field] <= startsAt)
    .map((field) => ({ path: [field], message: "must be later than startsAt" }));
}
