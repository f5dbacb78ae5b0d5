/** Starts `count` calls at once, each given its number. */
export const atOnce = (count, call) =>
  Promise.all(Array.from({ length: count }, (_, n) => call(n)));

/** A mutation's result in one word: OK, REPLAYED or the refusal's code. */
export const outcome = (result) => result.code ?? (result.replayed ? "REPLAYED" : "OK");

/** How many results had each outcome. */
export function tally(results) {
  const counts = {};
  for (const word of results.map(outcome)) counts[word] = (counts[word] ?? 0) + 1;
  return counts;
}

/** Where an InputError's problems are, as sorted dotted paths. */
export const problemPaths = ({ problems }) => problems.map(({ path }) => path.join(".")).sort();
