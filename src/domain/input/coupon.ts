import { z } from "zod";
import { COUPON_CODE, COUPON_CODE_RULE, unmangle } from "../code.ts";
import { scheduleProblems, type CouponSettings, type Schedule } from "../coupon.ts";
import { LIMITS } from "../limits.ts";
import { PERIODS } from "../period.ts";
import { byCurrency, discount, discountPatch, evenIfFieldsFail } from "./discount.ts";
import { metadata } from "./metadata.ts";
import {
  currency,
  distinct,
  list,
  minorUnits,
  timeZone,
  expectation,
  flag,
  id,
  identifier,
  instant,
  MAX_INT,
  prose,
  string,
  whole,
} from "./values.ts";

/** Settings as a client sent them. */
export type UncheckedSettings = { [Field in keyof CouponSettings]?: unknown };

const code = string.transform(unmangle).refine((text) => COUPON_CODE.test(text), {
  error: COUPON_CODE_RULE,
});

const periodLimit = z.object({
  max: whole(1, LIMITS.quantity),
  per: z.enum(PERIODS),
  scope: z.enum(["COUPON", "USER"], { error: "must not be null" }),
});

const periodLimits = list(periodLimit, LIMITS.periodLimits, "limits").superRefine(
  distinct("per", ({ per, scope }) => `${per} for the scope ${scope}`),
);

const noneIfNull = <Item>(items: z.ZodType<Item[]>): z.ZodType<Item[]> =>
  items.nullable().transform((given) => given ?? []);

const settings = z.object({
  name: prose(LIMITS.nameLength).min(1, { error: "must not be blank" }),
  description: prose(LIMITS.descriptionLength).nullable(),
  code: code.nullable(),
  visibility: z.enum(["PRIVATE", "UNLISTED", "PUBLIC"], { error: "must not be null" }),
  quantity: whole(0, LIMITS.quantity),
  perUserLimit: whole(1, LIMITS.quantity).nullable(),
  discount,
  startsAt: instant.nullable(),
  endsAt: instant.nullable(),
  redeemBy: instant.nullable(),
  claimLifetimeSeconds: whole(1, MAX_INT).nullable(),
  restockExpired: flag,
  handsOutCodes: flag,
  periodLimits: noneIfNull(periodLimits),
  timeZone,
  budgets: noneIfNull(byCurrency(z.object({ currency, amount: minorUnits }))),
  metadata,
});

function checkSchedule(schedule: Partial<Schedule>, context: z.RefinementCtx): void {
  for (const problem of scheduleProblems(schedule)) {
    context.addIssue({ code: "custom", ...problem });
  }
}

const UNSET = {
  description: null,
  code: null,
  startsAt: null,
  endsAt: null,
  redeemBy: null,
  claimLifetimeSeconds: null,
  periodLimits: [],
  budgets: [],
  metadata: null,
} satisfies Partial<CouponSettings>;

export const newCouponInput = z.object({
  input: z.preprocess(
    (given: object) => ({ ...UNSET, ...given }),
    settings.superRefine(checkSchedule, evenIfFieldsFail),
  ),
  idempotencyKey: identifier.nullish(),
});

export const couponUpdateInput = z.object({
  id,
  ...expectation,
  patch: settings
    .extend({ discount: discountPatch })
    .partial()
    .superRefine(checkSchedule, evenIfFieldsFail),
});

export const stateChangeInput = z.object({ id, ...expectation, redemptions: flag.optional() });
