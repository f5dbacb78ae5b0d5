import { customAlphabet } from "nanoid";

type Prefix = "cpn" | "clm";

const random80Bits = customAlphabet("0123456789abcdefghijklmnopqrstuv", 16);
const ID = /^(cpn|clm)_[0-9a-v]{25}$/;

/** The time keeps inserts at the end of each index and orders lists; the rest cannot be guessed. */
export function idMaker(prefix: Prefix, now: number): () => string {
  const stem = `${prefix}_${now.toString(32).padStart(9, "0")}`;
  return () => stem + random80Bits();
}

export function isId(prefix: Prefix, text: string): boolean {
  return text.startsWith(prefix) && ID.test(text);
}
