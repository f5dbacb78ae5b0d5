import { listEvents, sequenceEvents, type EventFilter } from "../../db/events/feed.ts";
import { requireKey, type Caller } from "../../domain/caller.ts";
import type { FeedEvent } from "../../domain/event.ts";
import { Contention } from "../../domain/fault.ts";
import { isId } from "../../domain/id.ts";
import { checkOrThrow } from "../../domain/input/check.ts";
import { eventPageInput } from "../../domain/input/page.ts";
import { toPage, type Page } from "../../domain/page.ts";
import type { Logger } from "../../telemetry/log.ts";
import { repeat, type Stop } from "../background-task.ts";
import type { Services } from "../services.ts";

const LONGEST_CATCH_UP_MS = 2_000;
const UPKEEP_INTERVAL_MS = 1_000;
/** The share of its time that the event loop may be busy for and still count as quiet. */
const QUIET = 0.5;

export async function findEvents(
  services: Services,
  caller: Caller,
  given: object,
): Promise<Page<FeedEvent>> {
  requireKey(caller);
  const filter = checkOrThrow(eventPageInput, given);
  const { couponId = null } = filter;
  if (couponId !== null && !isId("cpn", couponId)) return toPage([], filter);
  return readFeed(services, filter);
}

/** A page that says it is the last holds every event that was committed before it was asked for. */
export async function readFeed(services: Services, filter: EventFilter): Promise<Page<FeedEvent>> {
  const deadline = performance.now() + LONGEST_CATCH_UP_MS;
  for (let caughtUp = false; ; caughtUp = await sequence(services)) {
    const page = await listEvents(services.db, filter);
    if (page.hasNextPage || caughtUp) return page;
    if (performance.now() > deadline) return { ...page, hasNextPage: true };
  }
}

/** Works off pending events between rushes, so that a later reader need not wait for them. */
export function startFeedUpkeep(services: Services, log: Logger): Stop {
  let since = performance.eventLoopUtilization();
  return repeat("feed upkeep", log, async () => {
    const { utilization } = performance.eventLoopUtilization(since);
    since = performance.eventLoopUtilization();
    const more = utilization < QUIET && !(await sequence(services));
    return more ? 0 : UPKEEP_INTERVAL_MS;
  });
}

function sequence({ db, oneAtATime }: Services): Promise<boolean> {
  return oneAtATime("feed", () => sequenceEvents(db)).catch((error: unknown) => {
    // Another instance is at the same work.
    if (error instanceof Contention) return false;
    throw error;
  });
}
