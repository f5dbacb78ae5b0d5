import { eventId } from "../db/events/feed.ts";
import {
  advanceCursor,
  leaseCursor,
  postponeCursor,
  readCursor,
} from "../db/events/webhook-cursor.ts";
import { MOST_EVENTS, webhookMessage, type WebhookMessage } from "./message.ts";
import type { Logger } from "../telemetry/log.ts";
import { repeat, type Stop } from "../services/background-task.ts";
import { readFeed } from "../services/events/feed.ts";
import type { Services } from "../services/services.ts";

export interface Receiver {
  /** Rejects unless the receiver accepts the message within `timeoutMs`. */
  send(message: WebhookMessage): Promise<void>;
  timeoutMs: number;
}

const POLL_INTERVAL_MS = 200;
/** How long a lease outlasts the attempt that it covers. */
const LEASE_MARGIN_MS = 3_000;
const FIRST_BACK_OFF_MS = 500;
const LONGEST_BACK_OFF_MS = 60_000;

/** Sends the feed to the receiver, in order and at least once. Instances take turns by a lease. */
export function startWebhookDelivery(services: Services, receiver: Receiver, log: Logger): Stop {
  const { db, metrics } = services;
  return repeat("webhook delivery", log, async () => {
    const cursor = await readCursor(db);
    if (!cursor.isFree) return POLL_INTERVAL_MS;
    const first = cursor.batchSize ?? MOST_EVENTS;
    const page = await readFeed(services, { first, after: eventId(cursor.delivered) });
    const message = webhookMessage(page.nodes);
    if (!message) return POLL_INTERVAL_MS;
    const leased = await leaseCursor(
      db,
      cursor,
      message.size,
      receiver.timeoutMs + LEASE_MARGIN_MS,
    );
    if (!leased) return POLL_INTERVAL_MS;

    try {
      await receiver.send(message);
    } catch (err) {
      const failures = leased.failures + 1;
      const retryInMs = backOff(failures);
      metrics.webhookAttempts.inc({ outcome: "failed" });
      log.warn({ err, webhookId: message.id, failures, retryInMs }, "webhook failed");
      await postponeCursor(db, leased, retryInMs);
      return POLL_INTERVAL_MS;
    }
    metrics.webhookAttempts.inc({ outcome: "delivered" });
    await advanceCursor(db, leased);
    return page.hasNextPage || message.size < page.nodes.length ? 0 : POLL_INTERVAL_MS;
  });
}

function backOff(failures: number): number {
  const ceiling = Math.min(FIRST_BACK_OFF_MS * 2 ** (failures - 1), LONGEST_BACK_OFF_MS);
  return Math.round((ceiling * (1 + Math.random())) / 2);
}
