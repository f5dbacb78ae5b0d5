// Group commit. Jobs that arrive while a batch is in flight form the next one, so a batch's size
// follows the load, and no timer delays a lone request.
//
// Each row has a lane, with one batch in flight unless a backlog follows it. Lanes share a batch,
// which waits for a lock only briefly. A row that stays locked for longer is set aside: its jobs wait
// for it in a batch of their own, which holds no other lock, and only some of the pool's connections
// may wait in that way.
import { Contention, LockTimeout, overloaded } from "../../domain/fault.ts";
import type { Metrics } from "../../telemetry/metrics.ts";
import type { Job } from "./job.ts";
import { LockedRows, type LockedRowOptions } from "./locked-rows.ts";
import { createBatchRunner, type Entry, type RunBatch, type WriteBatch } from "./run-batch.ts";

export interface Locking {
  /** Lock the rows before reading them, so that the batch cannot lose a race. */
  lockFirst: boolean;
  /** How long to wait for each row. */
  timeoutMs: number;
  /** A row to lock before all others, with the full lock timeout. */
  waitFor?: string;
}

export interface QueueOptions {
  /** The most jobs that may wait for one row. */
  maxQueue: number;
  lockTimeoutMs: number;
  metrics: Metrics;
}

interface SchedulerOptions extends QueueOptions, LockedRowOptions {
  /** How many more connections may wait for a locked row. Schedulers on one pool share it. */
  lockWaits: { free: number };
  /** Whether a batch is likely to succeed while another writes this row. If absent, none overlap on a row. */
  mayOverlap?(row: string): boolean;
}

interface Lane<Work, Answer> {
  row: string;
  queue: Entry<Work, Answer>[];
  /** How many of its batches are in flight. */
  running: number;
}

const MAX_BATCH = 1_000;
/**
 * A second batch starts if the first is slow, as when it waits for a lock or a distant standby.
 * Starting it at once makes batches smaller, which costs 6% of the rate on many coupons.
 */
const MAX_IN_FLIGHT = 2;
const SLOW_BATCH_MS = 20;
/**
 * It also starts once this many requests wait, and then even on a row that the first is writing. The
 * database so has work while this thread is busy, which gains 3% in a rush.
 */
const BACKLOG = 70;

export class Scheduler<Work extends Job<unknown>, Answer> {
  readonly #runBatch: RunBatch<Work, Answer>;
  readonly #options: SchedulerOptions;
  readonly #lanes = new Map<string, Lane<Work, Answer>>();
  readonly #ready = new Set<Lane<Work, Answer>>();
  readonly #locked: LockedRows;
  #inFlight = 0;
  /** Runs for as long as the latest batch is in flight and not yet slow. */
  #slowBatchTimer: NodeJS.Timeout | undefined;
  #dispatchDue = false;

  constructor(write: WriteBatch<Work, Answer>, options: SchedulerOptions) {
    this.#options = options;
    this.#locked = new LockedRows(options, {
      get: (row) => this.#lanes.get(row),
      onChecked: (row) => {
        const lane = this.#lanes.get(row);
        if (!lane) return;
        if (this.#locked.has(row)) this.#expire(lane);
        this.#advance(lane);
      },
    });
    this.#runBatch = createBatchRunner(write, this.#locked, options);
  }

  /** Rejects with Contention if concurrent writers keep the job out for the whole lock timeout. */
  submit(job: Work): Promise<Answer> {
    return new Promise((resolve, reject) => {
      const entry = { job, resolve, reject, lockFirst: false, deadline: undefined };
      const lane = this.#laneOf(entry);
      if (!lane) return;
      if (lane.queue.length >= this.#options.maxQueue) return reject(overloaded());
      lane.queue.push(entry);
      this.#options.metrics.queueDepth.inc();
      if (lane.queue.length === 1) this.#advance(lane);
      else this.#scheduleDispatch();
    });
  }

  /** Whether the job needs a row that is known to be locked. */
  isBlocked({ rows }: Work): boolean {
    return this.#locked.firstOf(rows) !== undefined;
  }

  /** That of its first row, or of a row that is set aside. Undefined if the job has failed instead. */
  #laneOf({ job, reject }: Entry<Work, Answer>): Lane<Work, Answer> | undefined {
    const locked = this.#locked.firstOf(job.rows);
    if (locked && job.failsIfLocked) return void reject(new LockTimeout("A row is locked."));
    const row = locked ?? (job.rows[0] as string);
    let lane = this.#lanes.get(row);
    if (!lane) this.#lanes.set(row, (lane = { row, queue: [], running: 0 }));
    return lane;
  }

  /** Moves a lane on: to the next shared batch, to a wait for its row, or out of the map. */
  #advance(lane: Lane<Work, Answer>): void {
    const { lockWaits } = this.#options;
    const isLocked = this.#locked.has(lane.row);
    this.#ready.delete(lane);
    if (lane.running > 0 && (isLocked || lane.queue.length === 0)) return;
    if (lane.queue.length === 0) this.#lanes.delete(lane.row);
    else if (!isLocked) {
      this.#ready.add(lane);
      this.#scheduleDispatch();
    } else if (lockWaits.free > 0) {
      lockWaits.free -= 1;
      void this.#run([lane], this.#take(lane), lane.row).then(() => (lockWaits.free += 1));
    }
  }

  get #canDispatch(): boolean {
    return this.#inFlight < MAX_IN_FLIGHT && this.#ready.size > 0;
  }

  /** Deferred, so that the jobs of this turn of the event loop join the batch. */
  #scheduleDispatch(): void {
    if (this.#dispatchDue || !this.#canDispatch) return;
    this.#dispatchDue = true;
    setImmediate(() => {
      this.#dispatchDue = false;
      this.#dispatch();
    });
  }

  #dispatch(): void {
    if (!this.#canDispatch) return;
    // A batch that overlaps waits for its row, so idle lanes go first and without it.
    const ready = [...this.#ready];
    const idle = ready.filter(({ running }) => running === 0);
    const candidates =
      idle.length > 0 ? idle : ready.filter(({ row }) => this.#options.mayOverlap?.(row));
    if ((idle.length === 0 || this.#slowBatchTimer) && !hasBacklog(candidates)) return;

    const lanes: Lane<Work, Answer>[] = [];
    const batch: Entry<Work, Answer>[] = [];
    let size = 0;
    for (const lane of candidates) {
      const { alone } = (lane.queue[0] as Entry<Work, Answer>).job;
      if (alone && lanes.length > 0) continue;
      lanes.push(lane);
      for (const entry of this.#take(lane)) {
        batch.push(entry);
        size += entry.job.requests.length;
      }
      if (alone || size >= MAX_BATCH) break;
    }
    this.#inFlight += 1;
    // The jobs that have gathered meanwhile go at once, before this batch's answers take the thread.
    const makeWay = (): void => {
      if (this.#slowBatchTimer === timer) this.#slowBatchTimer = undefined;
      this.#dispatch();
    };
    const timer = (this.#slowBatchTimer = setTimeout(makeWay, SLOW_BATCH_MS));
    void this.#run(lanes, batch).then(() => {
      clearTimeout(timer);
      this.#inFlight -= 1;
      makeWay();
    });
    for (const lane of lanes) this.#advance(lane);
  }

  /** The jobs at the head of the lane that fit one batch. */
  #take(lane: Lane<Work, Answer>): Entry<Work, Answer>[] {
    let [count, size] = [0, 0];
    for (const { job } of lane.queue) {
      if (size >= MAX_BATCH || (job.alone && count > 0)) break;
      count += 1;
      size += job.alone ? MAX_BATCH : job.requests.length;
    }
    lane.running += 1;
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
    const unanswered = await this.#runBatch(batch, waitFor);

    metrics.retries.inc(unanswered.length);
    const touched = new Set(lanes);
    // Queued jobs leave with them, or each would spend a brief wait on a row known to be locked.
    const moving = unanswered.length > 0 ? [...unanswered, ...this.#takeBlocked(touched)] : [];
    for (const entry of moving.reverse()) {
      const lane = this.#laneOf(entry);
      if (!lane) continue;
      lane.queue.unshift(entry);
      metrics.queueDepth.inc();
      touched.add(lane);
    }
    for (const lane of lanes) lane.running -= 1;
    for (const lane of touched) {
      if (unanswered.length > 0) this.#expire(lane);
      this.#advance(lane);
    }
  }

  /**
   * Takes out the jobs that have to move to the lane of a set-aside row, or to fail on account of it.
   * It adds the lanes that they leave to `touched`.
   */
  #takeBlocked(touched: Set<Lane<Work, Answer>>): Entry<Work, Answer>[] {
    const blocked: Entry<Work, Answer>[] = [];
    for (const lane of this.#lanes.values()) {
      const isBlocked = ({ job }: Entry<Work, Answer>): boolean =>
        this.#locked.has(lane.row) ? job.failsIfLocked === true : this.isBlocked(job);
      if (!lane.queue.some(isBlocked)) continue;
      for (const entry of lane.queue.splice(0)) {
        (isBlocked(entry) ? blocked : lane.queue).push(entry);
      }
      touched.add(lane);
    }
    this.#options.metrics.queueDepth.dec(blocked.length);
    return blocked;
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

function hasBacklog(lanes: { queue: { job: Job<unknown> }[] }[]): boolean {
  let waiting = 0;
  return lanes.some(({ queue }) =>
    queue.some(({ job }) => (waiting += job.requests.length) >= BACKLOG),
  );
}
