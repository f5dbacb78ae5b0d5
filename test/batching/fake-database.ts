import { Scheduler } from "../../src/services/batching/scheduler.ts";
import { Contention, LockTimeout, Rejection } from "../../src/domain/fault.ts";
import { createMetrics } from "../../src/telemetry/metrics.ts";

export const LOCK_TIMEOUT_MS = 2000;
export const WRITE_MS = 10;

const metrics = createMetrics();
// The global timer, which Jest can fake.
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/**
 * A scheduler that writes to a stand-in for the database. A test locks a row by adding it to `locked`.
 * A job's `fault` is "race" (it loses unless it locks first), "conflict" (it always loses),
 * "rejected" or "outage". Its `unnamedRow` is one that it locks, but that the scheduler is not told of.
 * Its `writeMs` is how long a batch takes that starts with it. `batches` holds each attempt, and `answers` what each job was told.
 */
export function fakeDatabase({
  maxQueue = 10_000,
  lockWaits = { free: 2 },
  mayOverlap = () => true,
} = {}) {
  metrics.queueDepth.reset();
  const db = {
    lockWaits,
    locked: new Set(),
    batches: [],
    running: new Set(),
    written: [],
    answers: {},
    onBatch: (_batch) => {},
    findLocked: async (rows) => new Set(rows.filter((row) => db.locked.has(row))),
    queueDepth: async () => (await metrics.queueDepth.get()).values[0].value,
    submit(name, rows, options = {}) {
      scheduler.submit({ name, rows, requests: [name], ...options }).then(
        (answer) => (db.answers[name] = answer),
        (error) => (db.answers[name] = error.code ?? error.constructor.name),
      );
    },
  };

  async function lock(rows, timeoutMs) {
    const deadline = performance.now() + timeoutMs;
    while (rows.some((row) => db.locked.has(row))) {
      if (performance.now() >= deadline) throw new LockTimeout();
      await sleep(WRITE_MS);
    }
  }

  async function write(jobs, locking) {
    const batch = { jobs, names: jobs.map(({ name }) => name), ...locking };
    const has = (fault) => jobs.some((job) => job.fault === fault);
    db.batches.push(batch);
    db.running.add(batch);
    db.onBatch(batch);
    try {
      if (locking.waitFor) await lock([locking.waitFor], LOCK_TIMEOUT_MS);
      await lock(
        jobs.flatMap(({ rows, unnamedRow }) => [...rows, unnamedRow]),
        locking.timeoutMs,
      );
      await sleep(jobs[0].writeMs ?? WRITE_MS);
      if (has("outage")) throw new Error();
      if (has("rejected")) throw new Rejection();
      if (has("conflict") || (has("race") && !locking.lockFirst)) throw new Contention();
      db.written.push(...batch.names);
      return batch.names.map((name) => `wrote ${name}`);
    } finally {
      db.running.delete(batch);
    }
  }

  const scheduler = new Scheduler(write, {
    maxQueue,
    lockWaits,
    mayOverlap,
    metrics,
    lockTimeoutMs: LOCK_TIMEOUT_MS,
    findLocked: (rows) => sleep(1).then(() => db.findLocked(rows)),
  });
  return db;
}
