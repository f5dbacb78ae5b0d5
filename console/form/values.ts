// What the form holds: text, as it was typed.
import type {
  CurrencyTermsInput,
  DiscountTarget,
  LimitScope,
  Period,
  Visibility,
} from "../api/operations.generated.ts";
import { typedMoney } from "../words/money.ts";
import { toTyped } from "../words/numbers.ts";
import type { Settings } from "../words/settings.ts";
import { OWN_ZONE, splitDuration, typedTime, type TimeUnit } from "../words/time.ts";

export interface Amounts {
  /** Empty for a percentage that holds in any currency. */
  currency: string;
  amountOff: string;
  maxAmountOff: string;
  minSubtotal: string;
}

export interface Values {
  name: string;
  description: string;
  code: string;
  visibility: Visibility;
  kind: "percent" | "amount";
  percentOff: string;
  appliesTo: DiscountTarget;
  /** The discount's own currency, and then its others. */
  amounts: Amounts[];
  itemTags: string;
  excludedTags: string;
  quantity: string;
  perUserLimit: string;
  periodLimits: { max: string; per: Period; scope: LimitScope }[];
  timeZone: string;
  budgets: { amount: string; currency: string }[];
  startsAt: string;
  endsAt: string;
  useUntil: "same" | "date" | "forever";
  redeemBy: string;
  claimLifetimeSeconds: string;
  lifetimeUnit: TimeUnit;
  restockExpired: boolean;
  handsOutCodes: boolean;
  metadata: string;
}

export const NO_AMOUNTS: Amounts = {
  currency: "",
  amountOff: "",
  maxAmountOff: "",
  minSubtotal: "",
};

export const BLANK: Values = {
  name: "",
  description: "",
  code: "",
  visibility: "PRIVATE",
  kind: "percent",
  percentOff: "",
  appliesTo: "GOODS",
  amounts: [NO_AMOUNTS],
  itemTags: "",
  excludedTags: "",
  quantity: "",
  perUserLimit: "1",
  periodLimits: [],
  timeZone: OWN_ZONE,
  budgets: [],
  startsAt: "",
  endsAt: "",
  useUntil: "same",
  redeemBy: "",
  claimLifetimeSeconds: "",
  lifetimeUnit: "day",
  restockExpired: false,
  handsOutCodes: false,
  metadata: "",
};

function typedAmounts({ currency, ...terms }: CurrencyTermsInput): Amounts {
  const typed = (units?: number | null): string =>
    units == null ? "" : typedMoney(units, currency);
  return {
    currency,
    amountOff: typed(terms.amountOff),
    maxAmountOff: typed(terms.maxAmountOff),
    minSubtotal: typed(terms.minSubtotal),
  };
}

export function valuesOf(settings: Settings): Values {
  const { discount, endsAt, redeemBy, claimLifetimeSeconds, metadata } = settings;
  const [lifetime, lifetimeUnit] = claimLifetimeSeconds
    ? splitDuration(claimLifetimeSeconds)
    : (["", "day"] as const);
  const time = (instant: string | null): string => (instant ? typedTime(instant) : "");
  const main = { ...discount, currency: discount.currency ?? "" };
  return {
    name: settings.name,
    description: settings.description ?? "",
    code: settings.code ?? "",
    visibility: settings.visibility ?? "PRIVATE",
    kind: discount.percentOff ? "percent" : "amount",
    percentOff: discount.percentOff ? toTyped(Math.round(discount.percentOff * 100), 2) : "",
    appliesTo: discount.appliesTo ?? "GOODS",
    amounts: [main, ...(discount.otherCurrencies ?? [])].map(typedAmounts),
    itemTags: discount.itemTags?.join("\n") ?? "",
    excludedTags: discount.excludedTags?.join("\n") ?? "",
    quantity: String(settings.quantity),
    perUserLimit: String(settings.perUserLimit ?? ""),
    periodLimits: (settings.periodLimits ?? []).map(({ max, per, scope }) => ({
      max: String(max),
      per,
      scope: scope ?? "COUPON",
    })),
    timeZone: settings.timeZone ?? "UTC",
    budgets: (settings.budgets ?? []).map(({ amount, currency }) => ({
      amount: typedMoney(amount, currency),
      currency,
    })),
    startsAt: time(settings.startsAt),
    endsAt: time(endsAt),
    useUntil: redeemBy === endsAt ? "same" : redeemBy ? "date" : "forever",
    redeemBy: time(redeemBy),
    claimLifetimeSeconds: String(lifetime),
    lifetimeUnit,
    restockExpired: settings.restockExpired ?? false,
    handsOutCodes: settings.handsOutCodes ?? false,
    metadata: metadata == null ? "" : JSON.stringify(metadata, null, 2),
  };
}
