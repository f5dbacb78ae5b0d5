import { z } from "zod";
import { LIMITS } from "../limits.ts";
import { timeZoneNamed } from "../period.ts";

// GraphQL has already checked the built-in types, so null is the only wrong type that can arrive.
export const string = z.string({ error: "must not be null" });

export function whole(min: number, max: number): z.ZodType<number> {
  const error = `must be a whole number from ${min} to ${max}`;
  return z.number({ error }).refine((n) => Number.isInteger(n) && n >= min && n <= max, { error });
}

/** The length is checked first, so that a list that is too long is refused quickly. */
export function list<Item>(item: z.ZodType<Item>, max: number, noun: string): z.ZodType<Item[]> {
  const error = `must have at most ${max} ${noun}`;
  return z
    .custom<unknown[]>((items) => (items as unknown[]).length <= max, { error })
    .pipe(z.array(item));
}

/** A check that no two items of a list have the same name. */
export function distinct<Item>(
  field: string,
  nameOf: (item: Item) => string,
): (items: Item[], context: z.RefinementCtx) => void {
  return (items, context) =>
    items.map(nameOf).forEach((name, n, names) => {
      if (names.indexOf(name) === n) return;
      context.addIssue({ code: "custom", path: [n, field], message: `repeats ${name}` });
    });
}

export const flag = z.boolean({ error: "must be true or false" });

export const MAX_INT = 2 ** 31 - 1;

/** PostgreSQL cannot store a NUL, and UTF-8 cannot carry half of a surrogate pair. */
export function isStorable(text: string): boolean {
  return !/[\0\p{Surrogate}]/u.test(text);
}

export const UNSTORABLE = "must not hold a NUL character or half of a surrogate pair";

export function prose(maxLength: number): z.ZodString {
  return string
    .trim()
    .max(maxLength, { error: `must be at most ${maxLength} characters`, abort: true })
    .refine(isStorable, { error: UNSTORABLE });
}

/** Another system's id. Tidying it could merge two that differ, so a doubtful one is refused. */
export const identifier = string
  .min(1, { error: "must not be empty" })
  .max(LIMITS.identifierLength, {
    error: `must be at most ${LIMITS.identifierLength} characters`,
    abort: true,
  })
  .regex(/^[^\p{Control}\p{Surrogate}]*$/u, {
    error: "must not hold a control character or half of a surrogate pair",
  })
  .refine((text) => text === text.trim(), { error: "must not start or end with a space" });

/** One of coupond's own ids. One that is malformed is simply not found. */
export const id = string.trim();

export const minorUnits = whole(0, Number.MAX_SAFE_INTEGER);

const currencyNames = new Intl.DisplayNames("en", { type: "currency", fallback: "none" });
/** Asking Intl takes 2 µs of each checkout. */
const knownCurrencies = new Set<string>();

function isCurrency(code: string): boolean {
  if (knownCurrencies.has(code)) return true;
  if (/^[A-Z]{3}$/.test(code) && currencyNames.of(code)) knownCurrencies.add(code);
  return knownCurrencies.has(code);
}

export const currency = string.trim().toUpperCase().refine(isCurrency, {
  error: "must be an ISO 4217 code such as USD",
});

const timeError = "must be a date and time with an offset, such as 2027-03-14T09:00:00Z";

export const instant = z
  .string({ error: timeError })
  .transform((text) => text.trim().toUpperCase().replace(" ", "T"))
  .pipe(z.iso.datetime({ offset: true, error: timeError }))
  .transform((text) => Date.parse(text))
  .refine((time) => time >= 0 && time < Date.UTC(10_000, 0), {
    error: "must be in the years 1970 to 9999",
  });

export const timeZone = string
  .transform((typed) => timeZoneNamed(typed.trim()))
  .pipe(z.string({ error: "must be an IANA time zone, such as Europe/Paris or UTC" }));

export const expectation = {
  expectedVersion: whole(1, MAX_INT).nullish(),
  match: z.enum(["EXACT", "COMPATIBLE", "ANY"]).nullish(),
  ifMatch: z.array(z.number()).optional(),
};
