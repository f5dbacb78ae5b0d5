import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { formatMoney, parseMoney, typedMoney } from "../../console/words/money.ts";
import { PROPERTY_SETTINGS } from "../rules/builders.ts";

test.each([
  ["1,234.50", "USD", "en-US", 123450],
  ["1.234,50", "USD", "en-US", 123450],
  ["1 234", "EUR", "fr-FR", 123400],
  ["1\u202f234,5 €", "EUR", "fr-FR", 123450],
  ["1'234.50", "CHF", "de-CH", 123450],
  ["12,34,567.89", "INR", "en-IN", 123456789],
  ["1.234.567", "EUR", "en-US", 123456700],
  ["1,234", "USD", "en-US", 123400],
  ["1.234", "EUR", "de-DE", 123400],
  ["1.234", "KWD", "en-US", 1234],
  ["1.500", "JPY", "en-US", 1500],
  ["１，５００", "JPY", "ja-JP", 1500],
  ["12,5", "USD", "en-US", 1250],
  [".5", "USD", "en-US", 50],
  ["0.500", "USD", "en-US", 50],
  ["19.99", "USD", "en-US", 1999],
  [" $ 20 ", "USD", "en-US", 2000],
  ["20 usd", "USD", "en-US", 2000],
  ["1500", "HUF", "hu-HU", 150000],
])("%j in %s, typed in %s, is %d", (typed, currency, locale, units) => {
  expect(parseMoney(typed, currency, locale)).toBe(units);
});

test.each([
  ["1.234", "USD", "en-US", "could mark thousands or decimals"],
  ["1,234", "EUR", "de-DE", "could mark thousands or decimals"],
  ["1,234", "KWD", "en-US", "could mark thousands or decimals"],
  ["1.2345", "USD", "en-US", "at most 2 decimals"],
  ["10.5", "JPY", "en-US", "whole number"],
  ["1,23,4", "USD", "en-US", "out of place"],
  ["1000,000", "USD", "en-US", "out of place"],
  ["10,0000", "USD", "en-US", "out of place"],
  ["2500.000", "EUR", "de-DE", "out of place"],
  ["10,00", "JPY", "en-US", "out of place"],
  ["12 34", "USD", "en-US", "out of place"],
  ["-5", "USD", "en-US", "negative"],
  ["€5", "USD", "en-US", "Enter a number"],
  ["1e3", "USD", "en-US", "Enter a number"],
  ["", "USD", "en-US", "Enter a number"],
  ["90071992547409.92", "USD", "en-US", "too large"],
])("%j in %s, typed in %s, is refused: %s", (typed, currency, locale, reason) => {
  expect(() => parseMoney(typed, currency, locale)).toThrow(reason);
});

test("an amount that a form is filled with reads back as itself", () => {
  const amounts = fc.oneof(fc.nat(2_000_000), fc.maxSafeNat());
  const currencies = fc.constantFrom("USD", "JPY", "KWD", "CLF");
  const locales = fc.constantFrom("en-US", "de-DE", "fr-FR", "ar-EG");
  fc.assert(
    fc.property(amounts, currencies, locales, (units, currency, locale) => {
      expect(parseMoney(typedMoney(units, currency, locale), currency, locale)).toBe(units);
    }),
    PROPERTY_SETTINGS,
  );
});

test.each([
  ["HUF", 150000, /1\D?500\D00/],
  ["IQD", 150000, /150\D000/],
  ["JPY", 1500, /1\D?500(?!\D\d)/],
  ["USD", Number.MAX_SAFE_INTEGER, /409\D91/],
])("%s is shown exactly, in ISO 4217's minor units", (currency, units, shown) => {
  expect(formatMoney(units, currency)).toMatch(shown);
});
