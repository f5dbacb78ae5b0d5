import { Temporal } from "temporal-polyfill";
import { OperatorError } from "../domain/fault.ts";
import { inZone } from "../domain/period.ts";

const DATE = String.raw`(\d{4})[-/.](\d{1,2})[-/.](\d{1,2})`;
const TIME = String.raw`(\d{1,2})(:\d\d(?::\d\d(?:\.\d+)?)?) ?(z|utc|[+-]\d\d(?::?\d\d)?)?`;
const DATE_AND_TIME = new RegExp(`^${DATE}(?:[t ]${TIME})?$`);
const AGO = /^(\d{1,5}) ?(minute|hour|day|week|month|year)s? ago$/;
const YEAR_LAST = /^\d{1,2}[-/.]\d{1,2}[-/.]\d{2,4}\b/;

const EXAMPLES = `2027-03-14, "2027-03-14 09:30", 2027-03-14T09:30:00Z, today, yesterday, now or "90 days ago"`;

/**
 * The instant that someone means by a command's option, such as `--before`. Without an offset it is
 * read in `timeZone`, and a day stands for its first instant.
 */
export function parseTypedTime(
  option: string,
  typed: string,
  timeZone = "UTC",
  now = Date.now(),
): number {
  const refuse = (why: string): never => {
    throw new OperatorError(`${option} ${JSON.stringify(typed)} ${why}.`);
  };
  const text = typed.normalize("NFKC").trim().toLowerCase().replace(/\s+/g, " ");
  if (YEAR_LAST.test(text)) {
    refuse("could have the day or the month first. Start with the year, as in 2027-03-14");
  }

  let time: Temporal.ZonedDateTime | Temporal.Instant | null;
  try {
    time = relative(text, timeZone, now) ?? absolute(text, timeZone);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    return refuse("is not a date and time that exists");
  }
  if (!time) return refuse(`is not a date or a time. Write it like ${EXAMPLES}`);
  const instant = time.epochMilliseconds;
  const isInRange = instant >= Date.UTC(1969, 11, 31) && instant < Date.UTC(10_000, 0);
  return isInRange ? instant : refuse("is not in the years 1970 to 9999");
}

function relative(text: string, timeZone: string, now: number): Temporal.ZonedDateTime | null {
  const present = inZone(timeZone, now);
  if (text === "now") return present;
  if (text === "today") return present.startOfDay();
  if (text === "yesterday") return present.subtract({ days: 1 }).startOfDay();
  const [, count, unit] = AGO.exec(text) ?? [];
  return unit ? present.subtract({ [`${unit}s`]: Number(count) }) : null;
}

function absolute(
  text: string,
  timeZone: string,
): Temporal.ZonedDateTime | Temporal.Instant | null {
  const [, year, month = "", day = "", hour, rest, offset] = DATE_AND_TIME.exec(text) ?? [];
  if (!year) return null;
  const date = `${year}-${month.padStart(2, "0")}-${day.padStart(2, "0")}`;
  if (!hour) return Temporal.PlainDate.from(date).toZonedDateTime(timeZone);
  const local = `${date}T${hour.padStart(2, "0")}${rest}`;
  if (offset) return Temporal.Instant.from(local + offset.replace("utc", "z"));
  return Temporal.PlainDateTime.from(local).toZonedDateTime(timeZone);
}
