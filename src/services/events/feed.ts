import type { Database } from "../../db/database.ts";
import type { Consumer } from "../../db/events/consumers.ts";
import {
  readEvents,
  type EventFilter,
  type EventRange,
  type FeedSlice,
} from "../../db/events/find.ts";
import { authorise, type Caller } from "../../domain/caller.ts";
import {
  formatEventCursor,
  parseEventCursor,
  verifyEventCursor,
} from "../../domain/event-cursor.ts";
import type { FeedEvent } from "../../domain/event.ts";
import { isId } from "../../domain/id.ts";
import { checkOrThrow } from "../../domain/input/check.ts";
import { eventPageInput, type PageArguments } from "../../domain/input/page.ts";
import type { Page } from "../../domain/page.ts";
import type { Services } from "../services.ts";
import { catchUp, drainOutbox } from "./outbox.ts";

const LONGEST_CATCH_UP_MS = 2_000;
const PAST_THE_END = Number.MAX_SAFE_INTEGER;

export async function findEvents(
  { db }: Pick<Services, "db">,
  caller: Caller,
  given: PageArguments & EventFilter,
): Promise<Page<FeedEvent>> {
  authorise(caller, "readEvents");
  const { first, after = null, couponId, claimId, ...filter } = checkOrThrow(eventPageInput, given);
  const cursor = after === null ? null : parseEventCursor(after);
  const position = cursor?.position ?? (filter.newestFirst ? PAST_THE_END : 0);
  const slice = await (filter.newestFirst ? readBackwards : readFeed)(db, {
    ...filter,
    after: position,
    limit: first,
    couponId: wellFormed("cpn", couponId),
    claimId: wellFormed("clm", claimId),
  });
  const page = { nodes: slice.events, hasNextPage: slice.hasMore, after };
  // A restore can put the cursor's event back in the outbox, so there is no verdict on a cursor
  // past the head until the outbox is drained. The page is empty meanwhile.
  const isUndecided = position > slice.head && slice.hasMore && slice.events.length === 0;
  if (!cursor || isUndecided) return page;
  return { ...page, after: formatEventCursor(verifyEventCursor(cursor, slice.previous, slice)) };
}

/** A malformed id matches nothing, and may hold characters that PostgreSQL refuses. */
function wellFormed(prefix: "cpn" | "clm", id: string | null = null): string | null {
  return id === null || isId(prefix, id) ? id : "none";
}

/**
 * A consumer's next events. Its position is restored together with the feed, so it needs no
 * checksum. One at position 0 starts at the oldest event that is kept.
 */
export async function readForConsumer(
  db: Database,
  { name, position }: Consumer,
  limit: number,
): Promise<{ events: FeedEvent[]; hasMore: boolean }> {
  const { events, hasMore, prunedThrough } = await readFeed(db, { after: position, limit });
  if (position > 0 && position < prunedThrough) {
    throw new Error(
      `The consumer ${name} is at position ${position}, but the events up to ${prunedThrough} are no longer kept. To go on without them, set its position to ${prunedThrough}.`,
    );
  }
  return { events, hasMore };
}

/** Unless `hasMore` is set, the slice ends with every event that was committed before the call. */
async function readFeed(
  db: Database,
  range: EventRange,
): Promise<FeedSlice & { hasMore: boolean }> {
  const { limit } = range;
  const deadline = performance.now() + LONGEST_CATCH_UP_MS;
  for (let drained = false; ; drained = !(await drainOutbox(db)).inOutbox) {
    const slice = await readEvents(db, { ...range, limit: limit + 1 });
    const isFull = slice.events.length > limit;
    if (isFull || drained || performance.now() > deadline) {
      return { ...slice, events: slice.events.slice(0, limit), hasMore: isFull || !drained };
    }
  }
}

/**
 * The newest events are in the outbox, so the first page waits for that to be drained. If that takes
 * too long the page is empty: going back from anywhere else would skip them.
 */
async function readBackwards(
  db: Database,
  range: EventRange,
): Promise<FeedSlice & { hasMore: boolean }> {
  const { after, limit } = range;
  const read = (): Promise<FeedSlice> => readEvents(db, { ...range, limit: limit + 1 });
  let slice = after === PAST_THE_END ? null : await read();
  if (!slice || after > slice.head) {
    const drained = await catchUp(db, "inOutbox", LONGEST_CATCH_UP_MS);
    slice = await read();
    if (!drained && after > slice.head) return { ...slice, events: [], hasMore: true };
  }
  return { ...slice, events: slice.events.slice(0, limit), hasMore: slice.events.length > limit };
}
