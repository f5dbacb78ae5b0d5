/** Lets a fixed number of tasks run at once, first come first served. */
export interface Semaphore {
  run<Value>(task: () => Promise<Value>): Promise<Value>;
  readonly running: number;
  readonly waiting: number;
}

/** A task that has waited `timeoutMs` for its permit is not run, and fails with `timedOut()`. */
export function createSemaphore(
  permits: number,
  timeoutMs: number,
  timedOut: () => Error,
): Semaphore {
  const queue = new Set<() => void>();
  let running = 0;

  function waitForPermit(): Promise<void> {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => {
        queue.delete(admit);
        reject(timedOut());
      }, timeoutMs);
      const admit = (): void => {
        queue.delete(admit);
        clearTimeout(timer);
        resolve();
      };
      queue.add(admit);
    });
  }

  return {
    get running() {
      return running;
    },
    get waiting() {
      return queue.size;
    },
    async run(task) {
      if (running < permits) running += 1;
      else await waitForPermit();
      try {
        return await task();
      } finally {
        // The permit passes straight to the head of the queue, so a newcomer cannot jump ahead.
        const [admitNext] = queue;
        if (admitNext) admitNext();
        else running -= 1;
      }
    },
  };
}
