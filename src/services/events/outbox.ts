// Moves events from the outbox to the feed: in the background, and for a reader who cannot wait.
import type { Database } from "../../db/database.ts";
import { numberEvents, type Backlog } from "../../db/events/feed.ts";
import { Contention } from "../../domain/fault.ts";
import type { Logger } from "../../telemetry/log.ts";
import { repeat, type Stop } from "../background-task.ts";
import type { Services } from "../services.ts";

const EVENTS_PER_RUN = 5_000;
/**
 * Each run writes the statistics of every coupon that it touches, so more runs cost more. Fewer and
 * longer ones hold up the batches of a rush: at one a second, its rate is 4% lower.
 */
const UPKEEP_INTERVAL_MS = 250;

export function startFeedUpkeep({ db }: Pick<Services, "db">, log: Logger): Stop {
  return repeat("feed upkeep", log, async () => {
    const { inOutbox, toRollUp } = await drainOutbox(db);
    return inOutbox || toRollUp ? 0 : UPKEEP_INTERVAL_MS;
  });
}

/** Works off one part of the backlog. False if the time ran out first. */
export async function catchUp(db: Database, part: keyof Backlog, ms: number): Promise<boolean> {
  const deadline = performance.now() + ms;
  while ((await drainOutbox(db))[part]) {
    if (performance.now() > deadline) return false;
  }
  return true;
}

const runs = new WeakMap<Database, { latest: Promise<Backlog>; hasStarted: boolean }>();

/**
 * Numbers some events, and says what is left. Runs go one at a time, so they hold one connection.
 * Callers share the next run, never the one in progress, which may have missed what was committed
 * just before they asked.
 */
export function drainOutbox(db: Database): Promise<Backlog> {
  const previous = runs.get(db);
  if (previous && !previous.hasStarted) return previous.latest;

  const start = (): Promise<Backlog> => {
    run.hasStarted = true;
    return numberEvents(db, EVENTS_PER_RUN).catch((error: unknown) => {
      // Another instance is at the same work.
      if (error instanceof Contention) return { inOutbox: true, toRollUp: true };
      throw error;
    });
  };
  const run = { latest: Promise.resolve(previous?.latest).then(start, start), hasStarted: false };
  runs.set(db, run);
  return run.latest;
}
