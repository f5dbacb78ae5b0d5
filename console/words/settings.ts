import type {
  CouponDetailsFragment,
  CouponInput,
  PeriodLimitInput,
  Visibility,
} from "../api/operations.generated.ts";
import { describeDiscount } from "./discount.ts";
import { shortMoney } from "./money.ts";
import { formatCount } from "./numbers.ts";
import { formatDuration, formatTime } from "./time.ts";

/** All that an operator chooses, spelled as the API takes it. */
export type Settings = Required<CouponInput>;
export type Setting = keyof Settings;

export function settingsOf(coupon: CouponDetailsFragment): Settings {
  const settings = Object.fromEntries(SETTINGS.map((name) => [name, coupon[name]])) as Settings;
  return {
    ...settings,
    periodLimits: coupon.periodLimits.map(({ max, per, scope }) => ({ max, per, scope })),
    budgets: (coupon.budgets ?? []).map(({ amount, currency }) => ({ amount, currency })),
  };
}

export const VISIBILITIES: Record<Visibility, string> = {
  PRIVATE: "Only through your shop or staff",
  UNLISTED: "Anyone with its code or link",
  PUBLIC: "Anyone, and it is listed",
};

export function describePeriodLimit({ max, per, scope }: PeriodLimitInput): string {
  const period = `${per === "HOUR" ? "an" : "a"} ${per.toLowerCase()}`;
  return `${formatCount(max)} ${period}${scope === "USER" ? " for each user" : ""}`;
}

interface Wording<Value> {
  label: string;
  /** What it means to leave it empty. */
  unset?: string;
  describe(value: Value): string;
}

const yesOrNo = (value: boolean): string => (value ? "Yes" : "No");

const WORDING: { [Name in Setting]: Wording<NonNullable<Settings[Name]>> } = {
  name: { label: "Name", describe: String },
  description: { label: "Description", describe: String },
  discount: { label: "Discount", describe: describeDiscount },
  code: { label: "Promo code", describe: String },
  visibility: { label: "Who can claim it", describe: (value) => VISIBILITIES[value] },
  quantity: { label: "Quantity", describe: formatCount },
  perUserLimit: { label: "Limit for each user", unset: "No limit", describe: formatCount },
  startsAt: { label: "Claim from", unset: "At once", describe: formatTime },
  endsAt: { label: "Claim until", unset: "No end", describe: formatTime },
  redeemBy: { label: "Use until", unset: "No end", describe: formatTime },
  claimLifetimeSeconds: { label: "Each claim lasts", unset: "No limit", describe: formatDuration },
  restockExpired: { label: "Restock expired claims", describe: yesOrNo },
  periodLimits: {
    label: "Limits over time",
    describe: (limits) => limits.map(describePeriodLimit).join(", "),
  },
  timeZone: { label: "Time zone of limits", describe: String },
  budgets: {
    label: "Budget",
    describe: (all) => all.map(({ amount, currency }) => shortMoney(amount, currency)).join(", "),
  },
  handsOutCodes: { label: "Hands out codes", describe: yesOrNo },
  metadata: { label: "Metadata", describe: (value) => JSON.stringify(value) },
};

export const SETTINGS = Object.keys(WORDING) as Setting[];

export function labelOf(name: Setting): string {
  return WORDING[name].label;
}

export function describeSetting(name: Setting, settings: Partial<Settings>): string {
  const { describe, unset = "None" } = WORDING[name] as Wording<unknown>;
  return (settings[name] != null && describe(settings[name])) || unset;
}
