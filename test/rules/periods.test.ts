import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { periodAt, PERIODS } from "../../src/domain/period.ts";
import { PROPERTY_SETTINGS } from "./builders.ts";

const HOUR = 3_600_000;

test.each([
  ["a 23-hour day", "DAY", "Europe/Paris", "2027-03-28T12:00Z", "2027-03-27T23:00Z", 23],
  ["a 25-hour day", "DAY", "America/New_York", "2027-11-08T04:59Z", "2027-11-07T04:00Z", 25],
  [
    "a day with no midnight",
    "DAY",
    "America/Santiago",
    "2027-09-05T12:00Z",
    "2027-09-05T04:00Z",
    23,
  ],
  [
    "an hour at 45 minutes' offset",
    "HOUR",
    "Asia/Kathmandu",
    "2027-01-01T00:14Z",
    "2026-12-31T23:15Z",
    1,
  ],
  ["the repeated hour", "HOUR", "Europe/Paris", "2027-10-31T01:30Z", "2027-10-31T01:00Z", 1],
  [
    "half an hour after a change",
    "HOUR",
    "Australia/Lord_Howe",
    "2027-10-02T15:40Z",
    "2027-10-02T15:30Z",
    0.5,
  ],
  ["a week, from Monday", "WEEK", "UTC", "2027-01-03T23:59Z", "2026-12-28T00:00Z", 7 * 24],
  [
    "a leap February",
    "MONTH",
    "Pacific/Chatham",
    "2028-02-29T10:14Z",
    "2028-01-31T10:15Z",
    29 * 24,
  ],
  [
    "the month after it",
    "MONTH",
    "Pacific/Chatham",
    "2028-02-29T10:15Z",
    "2028-02-29T10:15Z",
    31 * 24,
  ],
])("%s has the right bounds", (_name, per, zone, instant, start, hours) => {
  const period = periodAt(per, zone, Date.parse(instant));
  expect(period).toEqual({ start: Date.parse(start), end: Date.parse(start) + hours * HOUR });
});

test("in every zone, a period holds its instant and meets the next one", () => {
  const instants = fc.integer({ min: Date.UTC(2020, 0), max: Date.UTC(2040, 0) });
  const zones = fc.constantFrom(...Intl.supportedValuesOf("timeZone"));
  fc.assert(
    fc.property(fc.constantFrom(...PERIODS), zones, instants, (per, zone, instant) => {
      const { start, end } = periodAt(per, zone, instant);
      expect(start <= instant && instant < end).toBe(true);
      expect([periodAt(per, zone, start - 1).end, periodAt(per, zone, end).start]).toEqual([
        start,
        end,
      ]);
    }),
    PROPERTY_SETTINGS,
  );
});

test.each([2027, 2100, 9000])("in %i, a zone's hours follow each change of its clocks", (year) => {
  const minuteOfStart = (month) =>
    new Date(periodAt("HOUR", "Australia/Lord_Howe", Date.UTC(year, month)).start).getUTCMinutes();
  expect([0, 6, 11, 6, 0].map(minuteOfStart)).toEqual([0, 30, 0, 30, 0]);
});
