// Group commit. Jobs that arrive while a batch is in flight form the next one, so a batch's size
// follows the load, and no timer delays a lone request.
//
// Each row has a lane, with at most one batch in flight. Lanes share a batch, which waits for a lock
// only briefly. A row that stays locked for longer is set aside: its jobs wait for it in a batch of
// their own, which holds no other lock, and only some of the pool's connections may wait in that way.
import { setTimeout as sleep } from "node:timers/promises";
import { Contention, LockTimeout, overloaded, Rejection } from "../../domain/fault.ts";
import type { Metrics } from "../../telemetry/metrics.ts";
import { createPacer } from "./pacer.ts";

/** Requests that are decided in order, and in one batch. */
export interface Job<Request> {
  requests: Request[];
  /** The ids of the rows that it may have to lock. The first names its lane. */
  rows: string[];
  /** It shares its batch with no other job. */
  alone?: boolean;
  /** If one of its rows stays locked, it fails at once with LockTimeout, for its sender to split. */
  divisible?: boolean;
}

export interface Locking {
  /** Lock the rows before reading them, so that the batch cannot lose a race. */
  first: boolean;
  /** How long to wait for each row. */
  timeoutMs: number;
  /** A row to lock before all others, with the full lock timeout. */
  waitFor?: string;
}

/** Gives one answer for each job. If it throws Contention or a Rejection, it has written nothing. */
type WriteBatch<Work, Answer> = (jobs: Work[], locking: Locking) => Promise<Answer[]>;

export interface QueueOptions {
  /** The most jobs that may wait for one row. */
  maxQueue: number;
  lockTimeoutMs: number;
  metrics: Metrics;
}

export interface SchedulerOptions extends QueueOptions {
  /** How many more connections may wait for a locked row. Schedulers on one pool share it. */
  lockWaits: { free: number };
  /** Those of the rows that another transaction holds. */
  findLocked(rows: string[]): Promise<Set<string>>;
}

interface Entry<Work, Answer> {
  job: Work;
  resolve(answer: Answer): void;
  reject(error: unknown): void;
  lockFirst: boolean;
  /** Set once it has met a concurrent writer. Past this time it gives up. */
  deadline: number | undefined;
}

interface Lane<Work, Answer> {
  row: string;
  queue: Entry<Work, Answer>[];
  running: boolean;
}

const MAX_BATCH = 1_000;
/** With two, the database works on one while this process works on the other. More only shrinks them. */
const MAX_IN_FLIGHT = 2;
/** A brief wait outlasts a few ordinary batches, within these bounds. */
export const BRIEF_WAIT_MS = 50;
const LONGEST_BRIEF_WAIT_MS = 500;
const POLL_INTERVAL_MS = 50;

export class Scheduler<Work extends Job<unknown>, Answer> {
  readonly #write: WriteBatch<Work, Answer>;
  readonly #options: SchedulerOptions;
  readonly #lanes = new Map<string, Lane<Work, Answer>>();
  readonly #ready = new Set<Lane<Work, Answer>>();
  /** The rows that are set aside, and when each was last found locked. */
  readonly #locked = new Map<string, number>();
  readonly #answer = createPacer();
  #inFlight = 0;
  #dispatchDue = false;
  #polling = false;
  #briefWaitMs = BRIEF_WAIT_MS;

  constructor(write: WriteBatch<Work, Answer>, options: SchedulerOptions) {
    this.#write = write;
    this.#options = options;
  }

  /** Rejects with Contention if concurrent writers keep the job out for the whole lock timeout. */
  submit(job: Work): Promise<Answer> {
    return new Promise((resolve, reject) => {
      const lane = this.#laneOf(job);
      if (!lane) return reject(new LockTimeout("A row is locked."));
      if (lane.queue.length >= this.#options.maxQueue) return reject(overloaded());
      lane.queue.push({ job, resolve, reject, lockFirst: false, deadline: undefined });
      this.#options.metrics.queueDepth.inc();
      if (lane.queue.length === 1) this.#advance(lane);
    });
  }

  /** That of its first row, or of a row of its that is set aside. */
  #laneOf({ rows, divisible }: Work): Lane<Work, Answer> | undefined {
    const locked = this.#locked.size > 0 ? rows.find((row) => this.#locked.has(row)) : undefined;
    if (locked && divisible) return undefined;
    const row = locked ?? (rows[0] as string);
    let lane = this.#lanes.get(row);
    if (!lane) this.#lanes.set(row, (lane = { row, queue: [], running: false }));
    return lane;
  }

  /** Moves an idle lane on: to the next shared batch, to a wait for its row, or out of the map. */
  #advance(lane: Lane<Work, Answer>): void {
    const { lockWaits } = this.#options;
    if (lane.running) return;
    this.#ready.delete(lane);
    if (lane.queue.length === 0) this.#lanes.delete(lane.row);
    else if (!this.#locked.has(lane.row)) {
      this.#ready.add(lane);
      this.#scheduleDispatch();
    } else if (lockWaits.free > 0) {
      lockWaits.free -= 1;
      void this.#run([lane], this.#take(lane), lane.row).then(() => (lockWaits.free += 1));
    }
  }

  #scheduleDispatch(): void {
    if (this.#dispatchDue || this.#inFlight === MAX_IN_FLIGHT || this.#ready.size === 0) return;
    this.#dispatchDue = true;
    setImmediate(() => {
      this.#dispatchDue = false;
      this.#dispatch();
      this.#scheduleDispatch();
    });
  }

  #dispatch(): void {
    const lanes: Lane<Work, Answer>[] = [];
    const batch: Entry<Work, Answer>[] = [];
    let size = 0;
    for (const lane of this.#ready) {
      const { alone } = (lane.queue[0] as Entry<Work, Answer>).job;
      if (alone && lanes.length > 0) continue;
      lanes.push(lane);
      for (const entry of this.#take(lane)) {
        batch.push(entry);
        size += entry.job.requests.length;
      }
      if (alone || size >= MAX_BATCH) break;
    }
    if (batch.length === 0) return;
    this.#inFlight += 1;
    void this.#run(lanes, batch).then(() => {
      this.#inFlight -= 1;
      this.#scheduleDispatch();
    });
  }

  /** The jobs at the head of the lane that fit one batch. */
  #take(lane: Lane<Work, Answer>): Entry<Work, Answer>[] {
    let [count, size] = [0, 0];
    for (const { job } of lane.queue) {
      if (size >= MAX_BATCH || (job.alone && count > 0)) break;
      count += 1;
      size += job.alone ? MAX_BATCH : job.requests.length;
    }
    lane.running = true;
    this.#ready.delete(lane);
    this.#options.metrics.queueDepth.dec(count);
    return lane.queue.splice(0, count);
  }

  async #run(
    lanes: Lane<Work, Answer>[],
    batch: Entry<Work, Answer>[],
    waitFor?: string,
  ): Promise<void> {
    const { metrics } = this.#options;
    metrics.batchSize.observe(batch.reduce((size, { job }) => size + job.requests.length, 0));
    const unanswered = await this.#settle(batch, waitFor);

    metrics.retries.inc(unanswered.length);
    const touched = new Set(lanes);
    for (const entry of unanswered.reverse()) {
      const lane = this.#laneOf(entry.job);
      if (lane) {
        lane.queue.unshift(entry);
        metrics.queueDepth.inc();
        touched.add(lane);
      } else entry.reject(new LockTimeout("A row is locked."));
    }
    for (const lane of lanes) lane.running = false;
    for (const lane of touched) {
      if (unanswered.length > 0) this.#expire(lane);
      this.#advance(lane);
    }
  }

  /** Answers the jobs that it can, and gives back those that have to be run again. */
  async #settle(batch: Entry<Work, Answer>[], waitFor?: string): Promise<Entry<Work, Answer>[]> {
    const start = performance.now();
    const first = waitFor !== undefined || batch.some(({ lockFirst }) => lockFirst);
    const jobs = batch.map(({ job }) => job);
    try {
      const locking = { first, timeoutMs: this.#briefWaitMs, waitFor };
      const answers = await this.#write(jobs, locking);
      this.#answer(batch.map((entry, n) => () => entry.resolve(answers[n] as Answer)));
      if (waitFor) this.#locked.delete(waitFor);
      else {
        const fewBatches = 3 * (performance.now() - start);
        this.#briefWaitMs = Math.min(Math.max(fewBatches, BRIEF_WAIT_MS), LONGEST_BRIEF_WAIT_MS);
      }
      return [];
    } catch (error) {
      if (error instanceof Contention) {
        for (const entry of batch) entry.deadline ??= start + this.#options.lockTimeoutMs;
      }
      if (error instanceof LockTimeout) {
        await this.#checkLocks(jobs.flatMap(({ rows }) => rows));
        return batch;
      }
      if (error instanceof Contention && (!first || batch.length === 1)) {
        for (const entry of batch) entry.lockFirst = true;
        return batch;
      }
      if (batch.length > 1 && (error instanceof Contention || error instanceof Rejection)) {
        // One job is at fault, and all were rolled back. Halving finds which.
        const half = batch.length >> 1;
        const unanswered = await this.#settle(batch.slice(0, half), waitFor);
        return [...unanswered, ...(await this.#settle(batch.slice(half), waitFor))];
      }
      this.#answer(batch.map((entry) => () => entry.reject(error)));
      return [];
    }
  }

  /** Sets aside those of the rows that are locked, and takes the others back. */
  async #checkLocks(rows: string[]): Promise<void> {
    // If the database is away, the next write finds out and says so.
    const locked = await this.#options.findLocked(rows).catch(() => new Set());
    for (const row of rows) {
      if (locked.has(row)) this.#locked.set(row, performance.now());
      else this.#locked.delete(row);
    }
    if (!this.#polling) void this.#poll();
  }

  /** Looks after the set-aside lanes that have no connection to wait on. */
  async #poll(): Promise<void> {
    this.#polling = true;
    while (this.#locked.size > 0) {
      await sleep(POLL_INTERVAL_MS, undefined, { ref: false });
      const idle: Lane<Work, Answer>[] = [];
      for (const [row, seenAt] of this.#locked) {
        const lane = this.#lanes.get(row);
        if (lane && !lane.running) idle.push(lane);
        // Kept a little while, since a client that is told CONTENDED comes back.
        if (!lane && performance.now() > seenAt + this.#options.lockTimeoutMs)
          this.#locked.delete(row);
      }
      if (idle.length > 0) await this.#checkLocks(idle.map(({ row }) => row));
      for (const lane of idle) {
        if (this.#locked.has(lane.row)) this.#expire(lane);
        if (this.#lanes.get(lane.row) === lane) this.#advance(lane);
      }
    }
    this.#polling = false;
  }

  /** Fails the lane's jobs whose time is up. Behind a locked row, the clock starts for all of them. */
  #expire(lane: Lane<Work, Answer>): void {
    const { lockTimeoutMs, metrics } = this.#options;
    const now = performance.now();
    lane.queue = lane.queue.filter((entry) => {
      if (this.#locked.has(lane.row)) entry.deadline ??= now + lockTimeoutMs;
      if (now < (entry.deadline ?? Infinity)) return true;
      metrics.queueDepth.dec();
      entry.reject(new Contention("Concurrent writers kept the row busy."));
      return false;
    });
  }
}
