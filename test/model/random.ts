import { createHash } from "node:crypto";

/** Choices that depend only on the seed, which may be any text. */
export function createRandom(seed) {
  let drawn = 0;
  const below = (n) =>
    createHash("sha256").update(`${seed}/${drawn++}`).digest().readUInt32BE() % n;
  return {
    between: (min, max) => min + below(max - min + 1),
    percent: (chance) => below(100) < chance,
    pick: (items) => items[below(items.length)],
  };
}
