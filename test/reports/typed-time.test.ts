import { expect, test } from "@jest/globals";
import { parseTypedTime } from "../../src/cli/typed-time.ts";

const NOW = Date.parse("2026-03-30T10:00:00Z");

test.each([
  ["2026-03-14", "2026-03-13T23:00"],
  [" ２０２６/3/4 ", "2026-03-03T23:00"],
  ["2026-07-01 9:30", "2026-07-01T07:30"],
  ["2026-07-01t09:30:00.000z", "2026-07-01T09:30"],
  ["2026-07-01 09:30 UTC", "2026-07-01T09:30"],
  ["2026-07-01T09:30:00+05:45", "2026-07-01T03:45"],
  ["now", "2026-03-30T10:00"],
  ["Today", "2026-03-29T22:00"],
  ["yesterday", "2026-03-28T23:00"],
  ["2 days ago", "2026-03-28T11:00"],
])("in Paris, %j is %s UTC", (typed, expected) => {
  expect(parseTypedTime("--from", typed, "Europe/Paris", NOW)).toBe(Date.parse(`${expected}Z`));
});

test.each([
  ["03/04/2026", "could have the day or the month first"],
  ["2026-02-30", "is not a date and time that exists"],
  ["2026-02-03 25:00", "is not a date and time that exists"],
  ["0026-02-03", "is not in the years 1970 to 9999"],
  ["90", "is not a date or a time. Write it like 2027-03-14"],
  ["", "is not a date or a time"],
])("%j is refused, because it %s", (typed, why) => {
  expect(() => parseTypedTime("--from", typed)).toThrow(`--from "${typed}" ${why}`);
});
