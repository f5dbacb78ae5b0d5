import { Contention, Fault, overloaded } from "../../domain/fault.ts";
import type { QueueOptions } from "./keyed-semaphore.ts";
import { createPacer } from "../concurrency/pacer.ts";
import { LOST, type Lost } from "../concurrency/retry.ts";

interface BatchWriter<Item, Value> {
  /** Names the row that an item competes for. */
  keyOf(item: Item): string;
  /** May wait for a lock only if all the items have one key. Gives one answer for each. */
  attempt(items: Item[]): Promise<(Value | Lost)[]>;
  /** Waits for the lock on the items' one key. */
  insist(items: Item[]): Promise<(Value | Lost)[]>;
}

interface Job<Item, Value> {
  item: Item;
  lane: Lane<Item, Value>;
  resolve(value: Value): void;
  reject(error: unknown): void;
}

/** The jobs of one key. At most one batch of them is in flight. */
interface Lane<Item, Value> {
  key: string;
  waiting: Job<Item, Value>[];
  /** Races lost in a row. */
  losses: number;
}

const MAX_BATCH = 1_000;
/** With two, the database works on one while this process works on the other. More only shrinks them. */
const MAX_SHARED_IN_FLIGHT = 2;
const LOSSES_BEFORE_LOCKING = 2;

/**
 * Requests that arrive while a transaction is in flight form the next one, so the batch size
 * follows the load and there is no timer. Keys share a batch, which never waits for a lock. A key
 * that is alone, or that keeps losing, has a batch to itself, and its wait holds up no other key.
 */
export function createGroupCommit<Item, Value>(
  writer: BatchWriter<Item, Value>,
  { maxQueue, metrics }: QueueOptions,
): (item: Item) => Promise<Value> {
  type Batch = Job<Item, Value>[];
  type Write = (items: Item[]) => Promise<(Value | Lost)[]>;

  const lanes = new Map<string, Lane<Item, Value>>();
  const ready = new Set<Lane<Item, Value>>();
  const answer = createPacer();
  let dispatchDue = false;
  let sharedInFlight = 0;

  function scheduleDispatch(): void {
    if (dispatchDue) return;
    dispatchDue = true;
    setImmediate(() => {
      dispatchDue = false;
      dispatch();
    });
  }

  function dispatch(): void {
    if (sharedInFlight === MAX_SHARED_IN_FLIGHT || ready.size === 0) return;
    const batch: Batch = [];
    for (const lane of ready) {
      ready.delete(lane);
      batch.push(...lane.waiting.splice(0, MAX_BATCH));
      if (batch.length >= MAX_BATCH) break;
    }
    void run(batch, writer.attempt);
    if (ready.size > 0) scheduleDispatch();
  }

  async function run(batch: Batch, write: Write): Promise<void> {
    const members = new Set(batch.map((job) => job.lane));
    const shared = members.size > 1;
    if (shared) sharedInFlight += 1;
    metrics.batchSize.observe(batch.length);
    metrics.queueDepth.dec(batch.length);

    const lost = await settle(batch, write);

    const losers = new Set(lost.map((job) => job.lane));
    for (const job of lost.reverse()) job.lane.waiting.unshift(job);
    metrics.queueDepth.inc(lost.length);
    metrics.retries.inc(lost.length);
    for (const lane of members) {
      // In a shared batch a loss is usually bad luck. Alone, it means that the row is hot elsewhere.
      const penalty = shared ? 1 : LOSSES_BEFORE_LOCKING;
      lane.losses = losers.has(lane) ? lane.losses + penalty : 0;
      advance(lane);
    }
    if (shared) sharedInFlight -= 1;
    if (ready.size > 0) scheduleDispatch();
  }

  function advance(lane: Lane<Item, Value>): void {
    if (lane.waiting.length === 0) lanes.delete(lane.key);
    else if (lane.losses < LOSSES_BEFORE_LOCKING) ready.add(lane);
    else void run(lane.waiting.splice(0, MAX_BATCH), writer.insist);
  }

  /** Answers the jobs that it can, and gives back those that lost. */
  async function settle(batch: Batch, write: Write): Promise<Batch> {
    try {
      const values = await write(batch.map((job) => job.item));
      const lost: Batch = [];
      const answers: (() => void)[] = [];
      batch.forEach((job, index) => {
        const value = values[index] as Value | Lost;
        if (value === LOST) lost.push(job);
        else answers.push(() => job.resolve(value));
      });
      answer(answers);
      return lost;
    } catch (error) {
      if (batch.length === 1 || error instanceof Fault || error instanceof Contention) {
        answer(batch.map((job) => () => job.reject(error)));
        return [];
      }
      // The database rejected one request and rolled all of them back. Halving finds which.
      const rest = batch.splice(batch.length >> 1);
      return [...(await settle(batch, write)), ...(await settle(rest, write))];
    }
  }

  return (item) =>
    new Promise((resolve, reject) => {
      const key = writer.keyOf(item);
      let lane = lanes.get(key);
      if (!lane) {
        lane = { key, waiting: [], losses: 0 };
        lanes.set(key, lane);
        ready.add(lane);
        scheduleDispatch();
      }
      if (lane.waiting.length >= maxQueue) return reject(overloaded());
      lane.waiting.push({ item, lane, resolve, reject });
      metrics.queueDepth.inc();
    });
}
