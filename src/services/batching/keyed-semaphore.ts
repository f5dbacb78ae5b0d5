import { createSemaphore, type Semaphore } from "../../db/semaphore.ts";
import { Contention, overloaded } from "../../domain/fault.ts";
import type { QueueOptions } from "./scheduler.ts";

/** Runs the task once there is room under its key. */
export type KeyedSemaphore = <Value>(key: string, task: () => Promise<Value>) => Promise<Value>;

/** One permit makes it a mutex for each key. Writers wait here, where they hold no connection. */
export function createKeyedSemaphore(permits: number, options: QueueOptions): KeyedSemaphore {
  const { maxQueue, lockTimeoutMs, metrics } = options;
  const semaphores = new Map<string, Semaphore>();
  const timedOut = (): Error => new Contention("The queue did not move.");

  return async (key, task) => {
    const semaphore = semaphores.get(key) ?? createSemaphore(permits, 4 * lockTimeoutMs, timedOut);
    if (semaphore.waiting >= maxQueue) throw overloaded();
    semaphores.set(key, semaphore);

    let stopTimer: (() => void) | undefined = metrics.lockWait.startTimer({ lock: "process" });
    metrics.queueDepth.inc();
    const leaveQueue = (): void => {
      if (!stopTimer) return;
      stopTimer();
      stopTimer = undefined;
      metrics.queueDepth.dec();
    };
    try {
      return await semaphore.run(() => {
        leaveQueue();
        return task();
      });
    } finally {
      leaveQueue();
      if (semaphore.running === 0) semaphores.delete(key);
    }
  };
}
