import { customAlphabet } from "nanoid";
import { poolCodeProblem } from "./code.ts";

export const DEFAULT_PATTERN = "####-####-####";

/** No vowels, so that no word is spelled, and none of 0 O, 1 I L, or the B G S Z that pass for digits. */
const ALPHABET = "23456789CDFHJKMNPQRTVWX";

/** A random guess may hit one of a pattern's codes once in this many tries. */
const GUESSES_PER_HIT = 1_000_000;

const randomCharacters = customAlphabet(ALPHABET);

const countRandom = (pattern: string): number => pattern.split("#").length - 1;

/** Why the pattern's codes would not be valid, or null if they would. */
export function patternProblem(pattern: string): string | null {
  if (!pattern.includes("#")) return "must have a # for each random character";
  const problem = poolCodeProblem(pattern.replaceAll("#", "X"));
  return problem && `${problem}, counting each # as a letter`;
}

/** Patterns that differ only in case and hyphens make the same codes. */
export function patternKey(pattern: string): string {
  return pattern.toUpperCase().replaceAll("-", "");
}

/** Why `count` more codes would make the pattern too easy to guess, or null if they would not. */
export function guessProblem(pattern: string, count: number, generated: number): string | null {
  let needed = 1;
  while (ALPHABET.length ** needed < (generated + count) * GUESSES_PER_HIT) needed += 1;
  if (countRandom(pattern) >= needed) return null;
  const earlier = generated > 0 ? ` on top of the ${generated} that it has already made` : "";
  return `is too easy to guess: for a count of ${count}${earlier}, it needs at least ${needed} # signs`;
}

/** They come from the system's secure random source, and may repeat. */
export function randomCodes(pattern: string, count: number): string[] {
  const [prefix = "", ...afterEach] = pattern.split("#");
  return Array.from({ length: count }, () => {
    const random = randomCharacters(afterEach.length);
    return afterEach.reduce((code, fixed, n) => code + random.charAt(n) + fixed, prefix);
  });
}
