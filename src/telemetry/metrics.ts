import {
  collectDefaultMetrics,
  Counter,
  exponentialBuckets,
  Gauge,
  Histogram,
  Registry,
} from "prom-client";

/** Every label takes its values from a fixed set: never an id, nor text from a client. */
export interface Metrics {
  registry: Registry;
  responses: Counter<"status">;
  outcomes: Counter<"mutation" | "code">;
  conflicts: Counter<"mutation">;
  latency: Histogram<"mutation">;
  retries: Counter;
  batchSize: Histogram;
  queueDepth: Gauge;
  lockWait: Histogram<"lock">;
  subscriptions: Gauge;
  webhookAttempts: Counter<"outcome">;
  webhookLagEvents: Gauge;
  webhookLagSeconds: Gauge;
}

const SECONDS = exponentialBuckets(0.001, 2, 15);

export function createMetrics(): Metrics {
  const registry = new Registry();
  collectDefaultMetrics({ register: registry });
  const named = (name: string, help: string) => ({
    name: `coupond_${name}`,
    help,
    registers: [registry],
  });
  return {
    registry,
    responses: new Counter({
      ...named("responses_total", "Answers to GraphQL requests, by HTTP status."),
      labelNames: ["status"],
    }),
    outcomes: new Counter({
      ...named("mutations_total", "Results of mutations and bulk items: OK, REPLAYED or a code."),
      labelNames: ["mutation", "code"],
    }),
    conflicts: new Counter({
      ...named(
        "conflicts_total",
        "Results that lost to a concurrent writer: VERSION_CONFLICT or CONTENDED.",
      ),
      labelNames: ["mutation"],
    }),
    latency: new Histogram({
      ...named("mutation_duration_seconds", "Time to run a mutation, queueing included."),
      labelNames: ["mutation"],
      buckets: SECONDS,
    }),
    retries: new Counter(named("retries_total", "Attempts that lost a race and were made again.")),
    batchSize: new Histogram({
      ...named("batch_size", "Requests in one group commit."),
      buckets: exponentialBuckets(1, 2, 11),
    }),
    queueDepth: new Gauge(named("queue_depth", "Requests waiting for their turn to write.")),
    lockWait: new Histogram({
      ...named("lock_wait_seconds", "Time spent getting a lock: row, process or redis."),
      labelNames: ["lock"],
      buckets: SECONDS,
    }),
    subscriptions: new Gauge(named("subscriptions", "Subscriptions open on this instance.")),
    webhookAttempts: new Counter({
      ...named("webhook_attempts_total", "POSTs from this instance: delivered or failed."),
      labelNames: ["outcome"],
    }),
    webhookLagEvents: new Gauge(named("webhook_lag_events", "Events not yet delivered.")),
    webhookLagSeconds: new Gauge(
      named("webhook_lag_seconds", "Age of the oldest of those events."),
    ),
  };
}
