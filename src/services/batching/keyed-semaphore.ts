import { Contention, overloaded } from "../../domain/fault.ts";
import type { Metrics } from "../../telemetry/metrics.ts";

/** Runs the work once there is room under its key. */
export type Gate = <Value>(key: string, work: () => Promise<Value>) => Promise<Value>;

export interface QueueOptions {
  /** The most requests that may wait under one key. */
  maxQueue: number;
  metrics: Metrics;
}

interface Line {
  running: number;
  waiting: Set<() => void>;
}

const LONGEST_WAIT_MS = 8_000;

/**
 * Lets `width` callers through for each key, first come first served; a width of one is a mutex.
 * Rivals wait here rather than in the database, so one busy coupon cannot use up the pool.
 */
export function createGate(width: number, { maxQueue, metrics }: QueueOptions): Gate {
  const lines = new Map<string, Line>();

  async function waitInLine({ waiting }: Line): Promise<void> {
    if (waiting.size >= maxQueue) throw overloaded();
    const stopTimer = metrics.lockWait.startTimer({ lock: "process" });
    metrics.queueDepth.inc();
    const admitted = await new Promise<boolean>((resolve) => {
      const leave = (admitted: boolean): void => {
        clearTimeout(timeout);
        waiting.delete(admit);
        resolve(admitted);
      };
      const admit = (): void => leave(true);
      const timeout = setTimeout(leave, LONGEST_WAIT_MS, false);
      waiting.add(admit);
    });
    metrics.queueDepth.dec();
    stopTimer();
    if (!admitted) throw new Contention("The line did not move.");
  }

  return async (key, work) => {
    const line = lines.get(key) ?? { running: 0, waiting: new Set() };
    lines.set(key, line);
    if (line.running < width) line.running += 1;
    else await waitInLine(line);
    try {
      return await work();
    } finally {
      // The place passes straight to the next in line, so that a newcomer cannot jump ahead.
      const [admitNext] = line.waiting;
      if (admitNext) admitNext();
      else if (--line.running === 0) lines.delete(key);
    }
  };
}
