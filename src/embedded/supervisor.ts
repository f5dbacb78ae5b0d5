// Runs the database in a thread of its own, where a statement does not stall HTTP.
import { statfs } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import type { WorkerData, WorkerMessage } from "./worker.ts";

export type Warn = (message: string) => void;

/** `ended` gives the reason why the thread stopped, or undefined if it was asked to. */
type Thread = { close(): void; ended: Promise<string | undefined> };

const RETRY_MS = 500;
/** Two segments of the write-ahead log. With less, the database would soon stop again. */
const ROOM_TO_REOPEN = 32 * 2 ** 20;

/** PostgreSQL gives the operating system's cause as text alone, and PGlite's is always English. */
const isDiskFull = (reason: string): boolean => /No space left|quota exceeded/i.test(reason);

/**
 * Resolves with a function that closes the database. PostgreSQL stops when it cannot write its log.
 * If the disk was full, it is reopened once there is room. Any other failure ends the process.
 */
export async function runDatabase(data: WorkerData, warn: Warn): Promise<() => Promise<void>> {
  let thread = await startThread(data, warn);
  let closing = false;

  async function supervise(): Promise<void> {
    for (let reason; (reason = await thread.ended) !== undefined;) {
      if (!isDiskFull(reason)) throw new Error(`The embedded database stopped. ${reason}`);
      warn(`The embedded database stopped, and reopens once 32 MB of disk are free. ${reason}`);
      do await sleep(RETRY_MS);
      while (!closing && !(await hasRoom(data.folder)));
      if (closing) return;
      thread = await startThread(data, warn).catch((error: Error) => ({
        close() {},
        ended: Promise.resolve(error.message),
      }));
      if (closing) thread.close();
    }
  }

  // A rejection is left unhandled on purpose. The next start recovers from the write-ahead log.
  const supervised = supervise();
  return () => {
    closing = true;
    thread.close();
    return supervised;
  };
}

async function hasRoom(folder: string): Promise<boolean> {
  const { bavail, bsize } = await statfs(folder);
  return bavail * bsize >= ROOM_TO_REOPEN;
}

function startThread(workerData: WorkerData, warn: Warn): Promise<Thread> {
  // Little of its work is in JavaScript, so a small young generation saves 28 MB and costs no time.
  const resourceLimits = { maxYoungGenerationSizeMb: 6 };
  const worker = new Worker(new URL("./worker.js", import.meta.url), {
    workerData,
    resourceLimits,
  });
  let reason: string | undefined;
  worker.on("error", (error) => (reason ??= error.message));
  const ended = new Promise<string | undefined>((resolve) => {
    worker.on("exit", (code) => resolve(code === 0 ? undefined : (reason ?? `Exit code ${code}`)));
  });
  return new Promise((resolve, reject) => {
    worker.on("message", (message: WorkerMessage) => {
      if (message.type === "ready") resolve({ close: () => worker.postMessage("close"), ended });
      else if (message.type === "warning") warn(message.text);
      else reason ??= message.text;
    });
    void ended.then((why) => reject(new Error(why)));
  });
}
