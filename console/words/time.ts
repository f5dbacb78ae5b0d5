// Times are shown and typed in the operator's own zone.
import { counted, Unreadable } from "./numbers.ts";

export const OWN_ZONE: string = new Intl.DateTimeFormat().resolvedOptions().timeZone;

const dateTime = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export function formatTime(instant: string): string {
  return dateTime.format(new Date(instant));
}

/** The value for an `<input type="datetime-local">`. */
export function typedTime(instant: string): string {
  const date = new Date(instant);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

export function parseTime(typed: string): string {
  const date = new Date(typed);
  if (Number.isNaN(date.getTime())) throw new Unreadable("Enter a date and a time.");
  if (typedTime(date.toISOString()) !== typed) {
    throw new Unreadable(`The clocks skip that time in ${OWN_ZONE}. Choose another.`);
  }
  return date.toISOString();
}

export const UNIT_SECONDS = { day: 86_400, hour: 3_600, minute: 60, second: 1 };
export type TimeUnit = keyof typeof UNIT_SECONDS;

/** In the largest unit that leaves nothing over. */
export function splitDuration(seconds: number): [number, TimeUnit] {
  const units = Object.keys(UNIT_SECONDS) as TimeUnit[];
  const unit = units.find((unit) => seconds % UNIT_SECONDS[unit] === 0) ?? "second";
  return [seconds / UNIT_SECONDS[unit], unit];
}

export function formatDuration(seconds: number): string {
  return counted(...splitDuration(seconds));
}
