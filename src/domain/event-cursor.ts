import { hash } from "node:crypto";
import type { FeedEvent } from "./event.ts";
import { Fault } from "./fault.ts";

// After a restore or a lossy failover, the positions of the lost events go to new ones. A cursor
// therefore holds a checksum of its event beside the position.

interface EventCursor {
  position: number;
  /** Null in the cursors that 0.1.0 gave out, of which only the position can be checked. */
  checksum: string | null;
}

/** Where the feed begins and ends. `EventFeed` in events.prisma says what each part means. */
export interface FeedBounds {
  head: number;
  prunedThrough: number;
  prunedChecksum: string | null;
}

export const EVENT_ID_PREFIX = "evt_";
const CURSOR = new RegExp(`^${EVENT_ID_PREFIX}(\\d{1,15})(?:\\.([0-9a-f]{16}))?$`);

const HOW_TO_RESUME =
  "To resume, read again with no `after`, and skip the events that you have already handled. Recognise them by `type`, `couponId`, `claimId`, `occurredAt` and `data.version`.";
const LOST = `The cursor names an event that this database does not have. It may have been restored from a backup, or have lost recent writes in a failover, and then gives the lost events' ids to new ones. ${HOW_TO_RESUME}`;
const PRUNED =
  "The cursor is older than the events that are still kept, so some that followed it may be gone. To resume from the oldest that is kept, read again with no `after`.";

/** Leaves out `actor` and `data`, so that erasing a user id from them breaks no cursor. */
export function eventChecksum({ type, couponId, claimId, occurredAt }: FeedEvent): string {
  return hash("sha256", JSON.stringify([type, couponId, claimId, occurredAt])).slice(0, 16);
}

export function cursorOfEvent(event: FeedEvent): string {
  return formatEventCursor({ position: event.position, checksum: eventChecksum(event) });
}

export function formatEventCursor({ position, checksum }: EventCursor): string {
  return EVENT_ID_PREFIX + position + (checksum === null ? "" : `.${checksum}`);
}

export function parseEventCursor(text: string): EventCursor | null {
  const [, position, checksum = null] = CURSOR.exec(text) ?? [];
  return position === undefined ? null : { position: Number(position), checksum };
}

/**
 * Throws unless reading on from the cursor would miss nothing. `event` is the one now at its
 * position. Returns the cursor with its checksum, which one from 0.1.0 thereby gains.
 */
export function verifyEventCursor(
  cursor: EventCursor,
  event: FeedEvent | null,
  { prunedThrough, prunedChecksum }: FeedBounds,
): EventCursor {
  const { position } = cursor;
  if (position < prunedThrough) throw new Fault("BAD_USER_INPUT", PRUNED);
  if (position > prunedThrough && !event) throw new Fault("BAD_USER_INPUT", LOST);
  const checksum = event ? eventChecksum(event) : prunedChecksum;
  if ((cursor.checksum ?? checksum) !== checksum) throw new Fault("BAD_USER_INPUT", LOST);
  return { position, checksum };
}
