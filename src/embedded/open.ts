import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { OperatorError } from "../domain/fault.ts";
import { databaseFolder, requireSameMajor, socketFolder, type SocketFolder } from "./folder.ts";
import { isListening, tryLock } from "./lock.ts";
import { runDatabase, type Warn } from "./supervisor.ts";

/** `url` leads to a single session that its connections take turns in, so use a pool of one. */
type Embedded = { url: string; close(): Promise<void> };

const ATTACH_TIMEOUT_MS = 60_000;

const socketIn = ({ path }: SocketFolder) => join(path, ".s.PGSQL.5432");

const urlOf = ({ path }: SocketFolder) =>
  `postgres://postgres@/postgres?host=${encodeURIComponent(path)}&port=5432&sslmode=disable`;

/** Runs the database in `dataDir`, which is created if need be, for this process and other clients. */
export async function openEmbedded(dataDir: string, warn: Warn = console.error): Promise<Embedded> {
  const sockets = await socketFolder(dataDir);
  const embedded = await openIfFree(dataDir, sockets, warn);
  if (embedded) return embedded;

  await sockets.dispose();
  throw new OperatorError(
    `Another coupond is using the embedded database in ${dataDir}. Stop it, or choose another COUPOND_DATA_DIR. To run several instances on the same data, set DATABASE_URL`,
  );
}

/** Reaches an existing database: as a client of the process that runs it, or else by running it. */
export async function attachEmbedded(dataDir: string): Promise<Embedded> {
  if (!existsSync(databaseFolder(dataDir))) {
    throw new OperatorError(
      `There is no embedded database in ${dataDir}. Set DATABASE_URL or COUPOND_DATA_DIR as the server has them, or run \`coupond serve\` to create one`,
    );
  }
  const sockets = await socketFolder(dataDir);
  for (const deadline = Date.now() + ATTACH_TIMEOUT_MS; Date.now() < deadline;) {
    if (await isListening(socketIn(sockets))) {
      return { url: urlOf(sockets), close: sockets.dispose };
    }
    const embedded = await openIfFree(dataDir, sockets, console.error);
    if (embedded) return embedded;
    // The holder of the lock is starting or stopping.
    await sleep(50);
  }
  await sockets.dispose();
  throw new OperatorError(
    `Another coupond holds the embedded database in ${dataDir}, and has not opened it. Its log says why`,
  );
}

async function openIfFree(
  dataDir: string,
  sockets: SocketFolder,
  warn: Warn,
): Promise<Embedded | undefined> {
  const cannotOpen = ({ message }: Error): never => {
    throw new OperatorError(`Cannot open the embedded database in ${dataDir}: ${message}`);
  };
  const unlock = await tryLock(sockets.path).catch(cannotOpen);
  if (!unlock) return undefined;
  const leave = () => unlock().then(sockets.dispose);

  try {
    const folder = databaseFolder(dataDir);
    requireSameMajor(folder);
    const stop = await runDatabase({ folder, socket: socketIn(sockets) }, warn);
    return { url: urlOf(sockets), close: () => stop().then(leave) };
  } catch (error) {
    await leave();
    return cannotOpen(error as Error);
  }
}
