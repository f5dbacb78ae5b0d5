// Writes one batch, and decides what a failure means for each of its jobs.
import { Contention, LockTimeout, Rejection } from "../../domain/fault.ts";
import type { Job } from "./job.ts";
import type { LockedRows } from "./locked-rows.ts";
import type { Locking, QueueOptions } from "./scheduler.ts";

/** Gives one answer for each job. If it throws Contention or a Rejection, it has written nothing. */
export type WriteBatch<Work, Answer> = (jobs: Work[], locking: Locking) => Promise<Answer[]>;

export interface Entry<Work, Answer> {
  job: Work;
  resolve(answer: Answer): void;
  reject(error: unknown): void;
  lockFirst: boolean;
  /** It has waited in vain for a lock that could not be found. */
  timedOut?: boolean;
  /** Set once it has met a concurrent writer. Past this time it gives up. */
  deadline: number | undefined;
}

/** Answers the jobs that it can, and gives back those that have to be queued again. */
export type RunBatch<Work, Answer> = (
  batch: Entry<Work, Answer>[],
  waitFor?: string,
) => Promise<Entry<Work, Answer>[]>;

/** A brief wait outlasts a few ordinary batches, within these bounds. */
export const BRIEF_WAIT_MS = 50;
const LONGEST_BRIEF_WAIT_MS = 500;
const CALLS_PER_TURN = 64;

export function createBatchRunner<Work extends Job<unknown>, Answer>(
  write: WriteBatch<Work, Answer>,
  locked: LockedRows,
  { lockTimeoutMs, metrics }: QueueOptions,
): RunBatch<Work, Answer> {
  const answer = createPacer();
  let briefWaitMs = BRIEF_WAIT_MS;

  const run: RunBatch<Work, Answer> = async (batch, waitFor) => {
    const start = performance.now();
    const lockFirst = waitFor !== undefined || batch.some((entry) => entry.lockFirst);
    const jobs = batch.map(({ job }) => job);
    try {
      const answers = await write(jobs, { lockFirst, timeoutMs: briefWaitMs, waitFor });
      answer(batch.map((entry, n) => () => entry.resolve(answers[n] as Answer)));
      if (waitFor) locked.delete(waitFor);
      else {
        const fewBatches = 3 * (performance.now() - start);
        briefWaitMs = Math.min(Math.max(fewBatches, BRIEF_WAIT_MS), LONGEST_BRIEF_WAIT_MS);
      }
      return [];
    } catch (error) {
      if (error instanceof Contention) {
        for (const entry of batch) entry.deadline ??= start + lockTimeoutMs;
      }
      if (error instanceof LockTimeout) return runUnblocked(batch, waitFor);
      if (error instanceof Contention && (!lockFirst || batch.length === 1)) {
        for (const entry of batch) entry.lockFirst = true;
        return batch;
      }
      if (batch.length > 1 && (error instanceof Contention || error instanceof Rejection)) {
        return runHalves(batch, waitFor);
      }
      answer(batch.map((entry) => () => entry.reject(error)));
      return [];
    }
  };

  /** One job is at fault, and all were rolled back. Halving finds which. */
  const runHalves: RunBatch<Work, Answer> = async (batch, waitFor) => {
    const half = batch.length >> 1;
    const unanswered = await run(batch.slice(0, half), waitFor);
    return [...unanswered, ...(await run(batch.slice(half), waitFor))];
  };

  /** The others go again at once: with newer jobs they could meet one locked row after another. */
  const runUnblocked: RunBatch<Work, Answer> = async (batch, waitFor) => {
    await locked.check(batch.flatMap(({ job }) => job.rows));
    const blocked = batch.filter(({ job }) => locked.firstOf(job.rows));
    const free = batch.filter(({ job }) => !locked.firstOf(job.rows));
    if (free.length === 0) return batch;
    if (blocked.length === 0) {
      // The lock has gone since, or is not on a row that a job names, as with an order's other claim.
      const isRepeat = batch.some(({ timedOut }) => timedOut);
      for (const entry of batch) entry.timedOut = true;
      return isRepeat && batch.length > 1 ? runHalves(batch, waitFor) : batch;
    }
    metrics.retries.inc(free.length);
    return [...blocked, ...(await run(free, waitFor))];
  };

  return run;
}

/**
 * Spreads a burst of calls over turns of the event loop. Answering a whole batch in one turn would
 * leave the next batch's statements unattended meanwhile, and then leave the loop idle. It
 * raises the rate on one hot coupon by a tenth or more.
 */
function createPacer(): (calls: (() => void)[]) => void {
  const queue: (() => void)[] = [];

  function turn(): void {
    for (const call of queue.splice(0, CALLS_PER_TURN)) call();
    if (queue.length > 0) setImmediate(turn);
  }

  return (calls) => {
    if (queue.length === 0 && calls.length === 1) return calls[0]?.();
    if (queue.length === 0 && calls.length > 0) setImmediate(turn);
    queue.push(...calls);
  };
}
