import { programs } from "./programs.js";

/**
 * Skips the rest of this file or `describe` block unless the programs ("postgres", "redis",
 * "chromium") are installed. Call it first.
 */
export function requires(...names) {
  if (names.some((name) => !programs[name])) globalThis.skipCurrentBlock();
}
