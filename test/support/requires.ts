import { programs } from "./programs.js";

/**
 * Skips the rest of this file or `describe` block unless the programs (as named in
 * programs.js) are installed. Call it first.
 */
export function requires(...names) {
  if (names.some((name) => !programs[name])) globalThis.skipCurrentBlock();
}
