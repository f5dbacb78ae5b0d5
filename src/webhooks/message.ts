import type { FeedEvent } from "../domain/event.ts";
import { isoTime } from "../domain/time.ts";

export interface WebhookMessage {
  id: string;
  body: string;
  /** How many events it holds. */
  size: number;
  lastEvent: FeedEvent;
}

/** With no stored key there is no `actorName`, so a retry of what 0.1.0 sent has the same bytes. */
type NamedEvent = FeedEvent & { actorName: string | undefined };

export const MOST_EVENTS = 500;
const MOST_BYTES = 256 * 1024;
const ENVELOPE_BYTES = 100;

/**
 * As many of the events as fit, and always the first; null if there are none. It depends on nothing
 * but them, so that a retry from any instance has the same id and the same bytes.
 */
export function webhookMessage(events: NamedEvent[]): WebhookMessage | null {
  const texts: string[] = [];
  let bytes = ENVELOPE_BYTES;
  for (const { id, type, couponId, claimId, actor, actorName, data, ...rest } of events) {
    const occurredAt = isoTime(rest.occurredAt);
    const event = { id, type, couponId, claimId, actor, actorName, occurredAt, data };
    const text = JSON.stringify(event);
    bytes += Buffer.byteLength(text) + 1;
    if (bytes > MOST_BYTES && texts.length > 0) break;
    texts.push(text);
  }
  const [first, last] = [events[0], events[texts.length - 1]];
  if (!first || !last) return null;
  return {
    // Positions alone would repeat after a restore from backup, and be dropped as duplicates.
    id: `msg_${first.position}_${last.position}_${last.occurredAt}`,
    body: `{"type":"events","timestamp":"${isoTime(last.occurredAt)}","events":[${texts.join()}]}`,
    size: texts.length,
    lastEvent: last,
  };
}
