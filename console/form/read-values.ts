import type { FieldPath } from "react-hook-form";
import { LIMITS } from "../../src/domain/limits.ts";
import type { CurrencyTermsInput, DiscountInput } from "../api/operations.generated.ts";
import { parseMoney } from "../words/money.ts";
import { attempt, formatCount, parseDecimal, Unreadable } from "../words/numbers.ts";
import type { Settings } from "../words/settings.ts";
import { parseTime, UNIT_SECONDS } from "../words/time.ts";
import type { Amounts, Values } from "./values.ts";

export type Path = FieldPath<Values>;
export type Problems = Map<Path, string>;

/** Reads one field. It gives null for one that is empty or unreadable, and notes the problem. */
type Read = <Value>(
  path: Path,
  text: string,
  parse: (text: string) => Value,
  ifEmpty?: string,
) => Value | null;

const LONGEST_LIFETIME = 2 ** 31 - 1;

/** Turns what was typed into settings, which are sound only if there are no problems. */
export function readValues(values: Values): { settings: Settings; problems: Problems } {
  const problems: Problems = new Map();
  const read: Read = (path, text, parse, ifEmpty) => {
    const { value, problem } = text.trim()
      ? attempt(() => parse(text.trim()))
      : { problem: ifEmpty };
    if (problem) problems.set(path, problem);
    return value ?? null;
  };

  const { visibility, timeZone, restockExpired, handsOutCodes } = values;
  const settings: Settings = {
    visibility,
    timeZone,
    restockExpired,
    handsOutCodes,
    name: read("name", values.name, String, "Give it a name.") ?? "",
    description: read("description", values.description, String),
    code: read("code", values.code, String),
    discount: readDiscount(values, read),
    quantity: read("quantity", values.quantity, count(0), "Say how many there are.") ?? 0,
    perUserLimit: read("perUserLimit", values.perUserLimit, count(1)),
    periodLimits: values.periodLimits.map(({ max, per, scope }, n) => ({
      max: read(`periodLimits.${n}.max`, max, count(1), "Enter a number.") ?? 0,
      per,
      scope,
    })),
    budgets: values.budgets.map(({ amount, currency }, n) => ({
      currency: read(`budgets.${n}.currency`, currency, String, "Choose a currency.") ?? "",
      amount: read(`budgets.${n}.amount`, amount, money(currency), "Enter an amount.") ?? 0,
    })),
    ...readSchedule(values, read),
    metadata: read("metadata", values.metadata, parseJson),
  };
  return { settings, problems };
}

function readDiscount(values: Values, read: Read): DiscountInput {
  const isFixed = values.kind === "amount";
  function readAmounts(typed: Amounts, n: number): CurrencyTermsInput {
    const { currency, maxAmountOff, minSubtotal } = typed;
    if (isFixed || maxAmountOff.trim() || minSubtotal.trim() || values.amounts.length > 1) {
      read(`amounts.${n}.currency`, currency, String, "Choose a currency.");
    }
    const amount = (term: keyof Amounts, least: number, ifEmpty?: string): number | null =>
      read(`amounts.${n}.${term}`, typed[term], money(currency, least), ifEmpty);
    return {
      currency,
      amountOff: isFixed ? amount("amountOff", 1, "Enter an amount.") : null,
      maxAmountOff: amount("maxAmountOff", 1),
      minSubtotal: amount("minSubtotal", 0),
    };
  }
  const [main, ...otherCurrencies] = values.amounts.map(readAmounts);
  return {
    ...main,
    currency: main?.currency || null,
    percentOff: isFixed
      ? null
      : read("percentOff", values.percentOff, percent, "Enter a percentage."),
    otherCurrencies,
    appliesTo: values.appliesTo,
    itemTags: linesOf(values.itemTags),
    excludedTags: linesOf(values.excludedTags),
  };
}

function readSchedule(
  values: Values,
  read: Read,
): Pick<Settings, "startsAt" | "endsAt" | "redeemBy" | "claimLifetimeSeconds"> {
  const startsAt = read("startsAt", values.startsAt, parseTime);
  function end(text: string): string {
    const time = parseTime(text);
    if (startsAt && time <= startsAt) throw new Unreadable("It must be after “Claim from”.");
    return time;
  }
  const endsAt = read("endsAt", values.endsAt, end);
  const redeemBy =
    values.useUntil === "date"
      ? read("redeemBy", values.redeemBy, end, "Enter a date and a time.")
      : { same: endsAt, forever: null }[values.useUntil];

  const unit = UNIT_SECONDS[values.lifetimeUnit];
  const units = read(
    "claimLifetimeSeconds",
    values.claimLifetimeSeconds,
    count(1, Math.floor(LONGEST_LIFETIME / unit)),
  );
  return { startsAt, endsAt, redeemBy, claimLifetimeSeconds: units && units * unit };
}

const count =
  (least: number, most: number = LIMITS.quantity) =>
  (text: string): number => {
    const value = parseDecimal(text, 0);
    if (value >= least && value <= most) return value;
    throw new Unreadable(`It must be from ${least} to ${formatCount(most)}.`);
  };

const money =
  (currency: string, least = 0) =>
  (text: string): number | null => {
    // With no currency there is nothing to read it by, and that field has its own message.
    const units = currency ? parseMoney(text, currency) : null;
    if (units !== null && units < least) throw new Unreadable("It must be more than 0.");
    return units;
  };

function percent(text: string): number {
  const basisPoints = parseDecimal(text.replace("%", ""), 2);
  if (basisPoints > 0 && basisPoints <= 10_000) return basisPoints / 100;
  throw new Unreadable("It must be above 0, and at most 100.");
}

function linesOf(text: string): string[] {
  return text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Unreadable(`It is not JSON: ${(error as Error).message}`);
  }
}
