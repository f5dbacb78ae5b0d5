import {
  acknowledgeBatch,
  leaseBatch,
  postponeBatch,
  readConsumer,
  readConsumerLag,
} from "../db/events/consumers.ts";
import { repeat, type Stop } from "../services/background-task.ts";
import { readForConsumer } from "../services/events/feed.ts";
import type { Services } from "../services/services.ts";
import type { Logger } from "../telemetry/log.ts";
import { MOST_EVENTS, webhookMessage } from "./message.ts";
import { StatusError, type Receiver } from "./receiver.ts";

const POLL_INTERVAL_MS = 200;
const LAG_INTERVAL_MS = 1_000;
/** How long a lease outlasts the attempt that it covers. */
const LEASE_MARGIN_MS = 3_000;
const FIRST_BACK_OFF_MS = 500;
const LONGEST_BACK_OFF_MS = 60_000;
/** Every later event waits behind a retry, so one mistaken header must not stop them for days. */
const LONGEST_RETRY_AFTER_MS = 15 * 60_000;

export function startWebhooks(
  services: Pick<Services, "db" | "metrics" | "actorName">,
  receiver: Receiver,
  log: Logger,
): Stop[] {
  return [startDelivery(services, receiver, log), startLagGauges(services, log)];
}

/** Sends the feed to the receiver, in order and at least once. A lease picks the instance. */
function startDelivery(
  { db, metrics, actorName }: Pick<Services, "db" | "metrics" | "actorName">,
  receiver: Receiver,
  log: Logger,
): Stop {
  const leaseMs = receiver.timeoutMs + LEASE_MARGIN_MS;
  return repeat("webhook delivery", log, async () => {
    const consumer = await readConsumer(db, "webhook");
    if (consumer.isLeased) return POLL_INTERVAL_MS;
    const limit = consumer.batchSize ?? MOST_EVENTS;
    const { events, hasMore } = await readForConsumer(db, consumer, limit);
    const named = events.map(async (event) => ({
      ...event,
      actorName: (await actorName(event.actor)) ?? undefined,
    }));
    const message = webhookMessage(await Promise.all(named));
    if (!message) return POLL_INTERVAL_MS;
    const leased = await leaseBatch(db, consumer, message.size, leaseMs);
    if (!leased) return POLL_INTERVAL_MS;

    try {
      await receiver.send(message);
    } catch (err) {
      const failures = leased.failures + 1;
      const askedMs = err instanceof StatusError ? err.retryAfterMs : 0;
      const retryInMs = Math.max(backOff(failures), Math.min(askedMs, LONGEST_RETRY_AFTER_MS));
      metrics.webhookAttempts.inc({ outcome: "failed" });
      log.warn({ err, webhookId: message.id, failures, retryInMs }, "webhook failed");
      await postponeBatch(db, leased, retryInMs);
      return POLL_INTERVAL_MS;
    }
    metrics.webhookAttempts.inc({ outcome: "delivered" });
    await acknowledgeBatch(db, leased, message.lastEvent);
    return hasMore || message.size < events.length ? 0 : POLL_INTERVAL_MS;
  });
}

function backOff(failures: number): number {
  const ceiling = Math.min(FIRST_BACK_OFF_MS * 2 ** (failures - 1), LONGEST_BACK_OFF_MS);
  return Math.round((ceiling * (1 + Math.random())) / 2);
}

/** Runs by itself, so that a hung receiver cannot freeze the gauges, nor an outage fail a scrape. */
function startLagGauges({ db, metrics }: Pick<Services, "db" | "metrics">, log: Logger): Stop {
  return repeat("webhook lag", log, async () => {
    const { events, seconds } = await readConsumerLag(db, "webhook");
    metrics.webhookLagEvents.set(events);
    metrics.webhookLagSeconds.set(seconds);
    return LAG_INTERVAL_MS;
  });
}
