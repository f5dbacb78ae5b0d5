import { customAlphabet } from "nanoid";

type Prefix = "cpn" | "clm" | "bat" | "key";

const random80Bits = customAlphabet("0123456789abcdefghijklmnopqrstuv", 16);
const ID = /^(cpn|clm|bat|key)_[0-9a-v]{25}$/;

let latest = { now: NaN, text: "" };

/** The time keeps inserts at the end of each index and orders lists; the rest cannot be guessed. */
export function newId(prefix: Prefix, now: number): string {
  // A batch makes all of its ids at one instant.
  if (now !== latest.now) latest = { now, text: now.toString(32).padStart(9, "0") };
  return `${prefix}_${latest.text}${random80Bits()}`;
}

export function isId(prefix: Prefix, text: string): boolean {
  return text.startsWith(prefix) && ID.test(text);
}
