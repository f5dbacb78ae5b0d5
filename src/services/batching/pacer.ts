const CALLS_PER_TURN = 12;

/**
 * Spreads a burst of calls over turns of the event loop. Answering a whole batch in one turn would
 * leave the next batch's statements unattended meanwhile, and then leave the loop idle.
 */
export function createPacer(): (calls: (() => void)[]) => void {
  const queue: (() => void)[] = [];

  function turn(): void {
    for (const call of queue.splice(0, CALLS_PER_TURN)) call();
    if (queue.length > 0) setImmediate(turn);
  }

  return (calls) => {
    if (queue.length === 0 && calls.length > 0) setImmediate(turn);
    queue.push(...calls);
  };
}
