import { customAlphabet } from "nanoid";

type Prefix = "cpn" | "clm" | "bat" | "key";

const random80Bits = customAlphabet("0123456789abcdefghijklmnopqrstuv", 16);
const ID = /^(cpn|clm|bat|key)_[0-9a-v]{25}$/;

let latest = { now: NaN, text: "" };

/** The time keeps inserts at the end of each index and orders lists; the rest cannot be guessed. */
export function newId(prefix: Prefix, now: number): string {
  // A batch makes all of its ids at one instant.
  if (now !== latest.now) latest = { now, text: timeText(now) };
  return `${prefix}_${latest.text}${random80Bits()}`;
}

/** It sorts before every id made at this instant or later, and after every earlier one. */
export function firstIdAt(prefix: Prefix, instant: number): string {
  return `${prefix}_${timeText(instant)}`;
}

function timeText(instant: number): string {
  return instant.toString(32).padStart(9, "0");
}

export function isId(prefix: Prefix, text: string): boolean {
  return text.startsWith(prefix) && ID.test(text);
}
