import { readOutboxAge } from "../db/events/feed.ts";
import { pruneStretch, readConsumers, readStretch } from "../db/prune.ts";
import { Contention, Fault } from "../domain/fault.ts";
import { catchUp } from "./events/outbox.ts";
import type { Services } from "./services.ts";

/** A step keeps the embedded database's server, and the webhook, waiting while it runs. */
const DELETED_PER_STEP = 2_000;
const COUNTED_PER_STEP = 20_000;
const MOST_ATTEMPTS = 5;

interface PruneRequest {
  before: number;
  /** Whether this process's settings name a webhook. One that only a server knows counts as well. */
  hasWebhook: boolean;
}

export interface PrunePlan {
  /** How many events are old, and consumed by every consumer. */
  count: number;
  /** How many more are old, and the consumers that have yet to reach the last of those. */
  heldBack: number;
  laggards: { name: string; position: number }[];
}

/** Moves the old events that are still in the outbox to the feed, and has the statistics count them. */
export async function catchUpStatistics(
  { db }: Pick<Services, "db">,
  before: number,
): Promise<void> {
  // In a rush the outbox never empties.
  const hasOldEvents = async (): Promise<boolean> =>
    Date.now() - (await readOutboxAge(db)) < before;
  while (!(await catchUp(db, "inOutbox", 0)) && (await hasOldEvents()));
  await catchUp(db, "toRollUp", Infinity);
}

/** Says what a prune would do now, and deletes nothing. */
export async function planPrune(
  { db }: Pick<Services, "db">,
  { before, hasWebhook }: PruneRequest,
): Promise<PrunePlan> {
  const consumers = await readConsumers(db, hasWebhook);
  let [count, heldBack, after] = [0, 0, 0];
  for (;;) {
    const stretch = await readStretch(db, { after, before, limit: COUNTED_PER_STEP }, consumers);
    count += stretch.count;
    heldBack += stretch.unconsumed;
    after = Math.max(after, stretch.end);
    if (stretch.count + stretch.unconsumed < COUNTED_PER_STEP) break;
  }
  return { count, heldBack, laggards: consumers.filter(({ position }) => position < after) };
}

/** Deletes the oldest events, and yields how many after each step. It may be stopped at any point. */
export async function* pruneEvents(
  { db }: Pick<Services, "db">,
  { before, hasWebhook }: PruneRequest,
): AsyncGenerator<number> {
  const range = { after: 0, before, limit: DELETED_PER_STEP };
  for (;;) {
    const step = await withRetries(() => pruneStretch(db, range, hasWebhook));
    if (!step) return;
    range.after = step.through;
    yield step.deleted;
  }
}

async function withRetries<Value>(step: () => Promise<Value>): Promise<Value> {
  for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
    try {
      return await step();
    } catch (error) {
      if (!(error instanceof Contention)) throw error;
    }
  }
  throw new Fault(
    "UNAVAILABLE",
    "Another transaction keeps the oldest events, or the feed, locked. Run the command again to go on.",
  );
}
