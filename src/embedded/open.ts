import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { OperatorError } from "../domain/operator-error.ts";
import { databaseFolder, socketFolder, type SocketFolder } from "./folder.ts";
import { isListening, tryLock } from "./lock.ts";
import type { WorkerData } from "./worker.ts";

/** `url` leads to a single session that its connections take turns in, so use a pool of one. */
type Embedded = { url: string; close(): Promise<void> };

const socketIn = ({ path }: SocketFolder) => join(path, ".s.PGSQL.5432");

const urlOf = ({ path }: SocketFolder) =>
  `postgres://postgres@/postgres?host=${encodeURIComponent(path)}&port=5432&sslmode=disable`;

/** Runs the database in `dataDir`, which is created if need be, for this process and its guests. */
export async function openEmbedded(dataDir: string): Promise<Embedded> {
  const sockets = await socketFolder(dataDir);
  const embedded = await openIfFree(dataDir, sockets);
  if (embedded) return embedded;

  await sockets.dispose();
  throw new OperatorError(
    `Another coupond is using the embedded database in ${dataDir}. Stop it, or choose another COUPOND_DATA_DIR. To run several instances on the same data, set DATABASE_URL`,
  );
}

/** Reaches an existing database: as a guest of the process that runs it, or else by running it. */
export async function attachEmbedded(dataDir: string): Promise<Embedded> {
  if (!existsSync(databaseFolder(dataDir))) {
    throw new OperatorError(
      `There is no embedded database in ${dataDir}. Set DATABASE_URL or COUPOND_DATA_DIR as the server has them, or run \`coupond serve\` to create one`,
    );
  }
  const sockets = await socketFolder(dataDir);
  for (;;) {
    if (await isListening(socketIn(sockets))) {
      return { url: urlOf(sockets), close: sockets.dispose };
    }
    const embedded = await openIfFree(dataDir, sockets);
    if (embedded) return embedded;
    // The holder of the lock is starting or stopping.
    await sleep(50);
  }
}

async function openIfFree(dataDir: string, sockets: SocketFolder): Promise<Embedded | undefined> {
  const unlock = await tryLock(sockets.path);
  if (!unlock) return undefined;
  const leave = () => unlock().then(sockets.dispose);

  try {
    const stop = await startWorker({ folder: databaseFolder(dataDir), socket: socketIn(sockets) });
    return { url: urlOf(sockets), close: () => stop().then(leave) };
  } catch (error) {
    await leave();
    const { message } = error as Error;
    throw new OperatorError(`Cannot open the embedded database in ${dataDir}: ${message}`);
  }
}

/** In a thread of its own, a statement does not stall HTTP, and the two use a core each. */
async function startWorker(workerData: WorkerData): Promise<() => Promise<void>> {
  const worker = new Worker(new URL("./worker.js", import.meta.url), { workerData });
  const ended = once(worker, "exit").then(([code]) => {
    if (code !== 0) throw new Error("PostgreSQL gave up, for the reason printed above");
  });
  await Promise.race([once(worker, "message"), ended]);
  // A later failure is left unhandled, so the process ends too. The next start recovers from the log.
  void ended.then();
  return () => {
    worker.postMessage("close");
    return ended;
  };
}
