import { LRUCache } from "lru-cache/raw";
import { Temporal } from "temporal-polyfill";

export const PERIODS = ["MINUTE", "HOUR", "DAY", "WEEK", "MONTH"] as const;
export type Period = (typeof PERIODS)[number];

/** From `start`, inclusive, to `end`, exclusive. */
export interface Interval {
  readonly start: number;
  readonly end: number;
}

const holds = ({ start, end }: Interval, instant: number): boolean =>
  start <= instant && instant < end;

const CLOCK_MS = { MINUTE: 60_000, HOUR: 3_600_000 };

/** Working one out takes tens of microseconds, and a rush asks for the same one with every claim. */
const latest = new LRUCache<string, Interval>({ max: 5_000 });

/** The calendar period that holds an instant. A zone's periods have no gaps, and never overlap. */
export function periodAt(per: Period, timeZone: string, instant: number): Interval {
  const key = `${per} ${timeZone}`;
  const known = latest.get(key);
  if (known && holds(known, instant)) return known;

  const period =
    per === "MINUTE" || per === "HOUR"
      ? onClock(CLOCK_MS[per], timeZone, instant)
      : onCalendar(per, inZone(timeZone, instant));
  latest.set(key, period);
  return period;
}

export const inZone = (timeZone: string, instant: number): Temporal.ZonedDateTime =>
  Temporal.Instant.fromEpochMilliseconds(instant).toZonedDateTimeISO(timeZone);

/** A change of the clocks ends the hour, so the hour that is repeated in autumn counts as two. */
function onClock(length: number, timeZone: string, instant: number): Interval {
  const { offset, ...between } = offsetAt(timeZone, instant);
  const start = Math.floor((instant + offset) / length) * length - offset;
  return { start: Math.max(start, between.start), end: Math.min(start + length, between.end) };
}

/** A zone's offset from UTC, from one change of its clocks to the next. */
type Offset = Interval & { offset: number };

/** Keeping these takes the edges of 1,500 minutes or hours from about 80 ms to under 10. */
const latestOffsets = new LRUCache<string, Offset>({ max: 1_000 });

function offsetAt(timeZone: string, instant: number): Offset {
  const known = latestOffsets.get(timeZone);
  if (known && holds(known, instant)) return known;

  const time = inZone(timeZone, instant);
  const lastChange = time.add({ milliseconds: 1 }).getTimeZoneTransition("previous");
  const found = {
    start: lastChange?.epochMilliseconds ?? -Infinity,
    end: time.getTimeZoneTransition("next")?.epochMilliseconds ?? Infinity,
    offset: time.offsetNanoseconds / 1e6,
  };
  latestOffsets.set(timeZone, found);
  return found;
}

/** A day starts at its first instant, which is not midnight where the clocks skip that. */
function onCalendar(per: "DAY" | "WEEK" | "MONTH", time: Temporal.ZonedDateTime): Interval {
  const date = time.toPlainDate();
  const { daysIn, length } = {
    DAY: { daysIn: 0, length: { days: 1 } },
    WEEK: { daysIn: date.dayOfWeek - 1, length: { weeks: 1 } },
    MONTH: { daysIn: date.day - 1, length: { months: 1 } },
  }[per];
  const first = date.subtract({ days: daysIn });
  const startOf = (day: Temporal.PlainDate): number =>
    day.toZonedDateTime(time.timeZoneId).epochMilliseconds;
  return { start: startOf(first), end: startOf(first.add(length)) };
}

/** The zone's name as the IANA database spells it, or null if it has none such. An offset is no zone. */
export function timeZoneNamed(typed: string): string | null {
  try {
    const { timeZoneId } = new Temporal.ZonedDateTime(0n, typed);
    return /^[+-]/.test(timeZoneId) ? null : timeZoneId;
  } catch {
    return null;
  }
}
