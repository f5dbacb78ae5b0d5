import { LRUCache } from "lru-cache/raw";
import { Temporal } from "temporal-polyfill";

export const PERIODS = ["MINUTE", "HOUR", "DAY", "WEEK", "MONTH"] as const;
export type Period = (typeof PERIODS)[number];

/** From `start`, inclusive, to `end`, exclusive. */
export interface Interval {
  readonly start: number;
  readonly end: number;
}

const CLOCK_MS = { MINUTE: 60_000, HOUR: 3_600_000 };

/** Working one out takes tens of microseconds, and a rush asks for the same one with every claim. */
const latest = new LRUCache<string, Interval>({ max: 5_000 });

/** The calendar period that holds an instant. A zone's periods have no gaps, and never overlap. */
export function periodAt(per: Period, timeZone: string, instant: number): Interval {
  const key = `${per} ${timeZone}`;
  const known = latest.get(key);
  if (known && known.start <= instant && instant < known.end) return known;

  const time = Temporal.Instant.fromEpochMilliseconds(instant).toZonedDateTimeISO(timeZone);
  const period = per === "MINUTE" || per === "HOUR" ? onClock(per, time) : onCalendar(per, time);
  latest.set(key, period);
  return period;
}

/** A change of the clocks ends the hour, so the hour that is repeated in autumn counts as two. */
function onClock(per: "MINUTE" | "HOUR", time: Temporal.ZonedDateTime): Interval {
  const length = CLOCK_MS[per];
  const offset = time.offsetNanoseconds / 1e6;
  const start = Math.floor((time.epochMilliseconds + offset) / length) * length - offset;
  const lastChange = time.add({ milliseconds: 1 }).getTimeZoneTransition("previous");
  const nextChange = time.getTimeZoneTransition("next");
  return {
    start: Math.max(start, lastChange?.epochMilliseconds ?? -Infinity),
    end: Math.min(start + length, nextChange?.epochMilliseconds ?? Infinity),
  };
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
