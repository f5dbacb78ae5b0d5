// Node has no flock, and a process id or a lease cannot tell at once that its holder was killed.
// A listening socket can: the kernel closes it. So the lock is a folder with the holder's socket in
// it. A folder can be renamed onto an empty one only, which picks one winner, and each socket has a
// name of its own, so clearing away a dead holder's can never remove its successor's.
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdir, readdir, rename, rm } from "node:fs/promises";
import { connect, createServer } from "node:net";
import { join } from "node:path";

type Unlock = () => Promise<void>;

/** Resolves with undefined if a living process holds the lock. */
export async function tryLock(folder: string): Promise<Unlock | undefined> {
  const name = randomBytes(5).toString("hex");
  const [candidate, lock] = [join(folder, name), join(folder, "lock")];
  await mkdir(candidate);
  const listener = createServer((socket) => socket.destroy()).listen(join(candidate, name));
  await once(listener, "listening");

  const withdraw = async (path: string) => {
    listener.close();
    await rm(path, { recursive: true, force: true });
  };

  while (!(await renamedOnto(candidate, lock))) {
    for (const holder of await readdir(lock)) {
      if (await isListening(join(lock, holder))) return void (await withdraw(candidate));
      await rm(join(lock, holder), { force: true });
    }
  }
  return () => withdraw(join(lock, name));
}

export async function isListening(path: string): Promise<boolean> {
  const socket = connect(path);
  try {
    await once(socket, "connect");
    return true;
  } catch (error) {
    // Any other failure, such as a full backlog, is no proof of death.
    return !hasCode(error, "ECONNREFUSED", "ENOENT", "ENOTSOCK");
  } finally {
    socket.destroy();
  }
}

async function renamedOnto(from: string, to: string): Promise<boolean> {
  try {
    await rename(from, to);
    return true;
  } catch (error) {
    if (hasCode(error, "ENOTEMPTY", "EEXIST")) return false;
    throw error;
  }
}

const hasCode = (error: unknown, ...codes: string[]) =>
  codes.includes((error as NodeJS.ErrnoException).code ?? "");
