import { readConsumerLag } from "../db/events/consumers.ts";
import type { Logger } from "../telemetry/log.ts";
import { repeat, type Stop } from "../services/background-task.ts";
import type { Services } from "../services/services.ts";

const INTERVAL_MS = 1_000;

/** Runs by itself, so that a hung receiver cannot freeze the gauges, nor an outage fail a scrape. */
export function startWebhookLagGauges(
  { db, metrics }: Pick<Services, "db" | "metrics">,
  log: Logger,
): Stop {
  return repeat("webhook lag", log, async () => {
    const { events, seconds } = await readConsumerLag(db, "webhook");
    metrics.webhookLagEvents.set(events);
    metrics.webhookLagSeconds.set(seconds);
    return INTERVAL_MS;
  });
}
