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
  countResponse(status: number): void;
  countOutcome(mutation: string, code: string): void;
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

  // Every request moves these two. Counting in maps until a scrape saves 1 µs of building label keys.
  const responses = new Map<number, number>();
  const outcomes = new Map<string, Map<string, number>>();
  new Counter({
    ...named("responses_total", "Answers to GraphQL requests, by HTTP status."),
    labelNames: ["status"],
    collect() {
      responses.forEach((count, status) => this.inc({ status }, count));
      responses.clear();
    },
  });
  new Counter({
    ...named("mutations_total", "Results of mutations and bulk items: OK, REPLAYED or a code."),
    labelNames: ["mutation", "code"],
    collect() {
      for (const [mutation, byCode] of outcomes) {
        byCode.forEach((count, code) => this.inc({ mutation, code }, count));
      }
      outcomes.clear();
    },
  });

  return {
    registry,
    countResponse: (status) => void responses.set(status, (responses.get(status) ?? 0) + 1),
    countOutcome(mutation, code) {
      const byCode = outcomes.get(mutation) ?? new Map<string, number>();
      outcomes.set(mutation, byCode.set(code, (byCode.get(code) ?? 0) + 1));
    },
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
