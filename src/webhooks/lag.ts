import { readConsumerLag } from "../db/events/consumers.ts";
import type { Logger } from "../telemetry/log.ts";
import { repeat, type Stop } from "../services/background-task.ts";
import type { Store } from "../services/store.ts";

const INTERVAL_MS = 1_000;

/** Runs by itself, so that a hung receiver cannot freeze the gauges, nor an outage fail a scrape. */
export function startWebhookLagGauges({ db, metrics }: Store, log: Logger): Stop {
  return repeat("webhook lag", log, async () => {
    const { events, seconds } = await readConsumerLag(db, "webhook");
    metrics.webhookLagEvents.set(events);
    metrics.webhookLagSeconds.set(seconds);
    return INTERVAL_MS;
  });
}
