// PostgreSQL's wire protocol on a unix socket. The pglite-socket package would do for one client,
// but it takes turns message by message, so one client's Bind can meet another's Parse. Here a turn
// lasts for a whole statement, or a whole transaction.
import { once } from "node:events";
import { rmSync } from "node:fs";
import { createServer, type Socket } from "node:net";
import type { TakeTurn, Turn } from "./session.ts";

/** The start-up message has no type: it begins with the high byte of its length. */
const STARTUP = 0;
const QUERY = "Q".charCodeAt(0);
const SYNC = "S".charCodeAt(0);
const TERMINATE = "X".charCodeAt(0);

/** Resolves with a function that stops listening and drops every client. */
export async function listen(path: string, takeTurn: TakeTurn): Promise<() => void> {
  const sockets = new Set<Socket>();
  const server = createServer((socket) => {
    sockets.add(socket);
    void serve(socket, takeTurn).then(() => sockets.delete(socket));
  });
  // Left by a process that was killed: the caller holds the folder's lock.
  rmSync(path, { force: true });
  await once(server.listen(path), "listening");
  return () => {
    server.close();
    for (const socket of sockets) socket.destroy();
  };
}

async function serve(socket: Socket, takeTurn: TakeTurn): Promise<void> {
  let turn: Turn | undefined;
  for await (const request of requestsFrom(socket)) {
    turn ??= await takeTurn();
    socket.write(await turn.exchange(request));
    if (turn.inTransaction()) continue;
    await turn.end();
    turn = undefined;
  }
  await turn?.end();
}

/** Yields whole requests only, so that a client that dies in the middle of one leaves no trace. */
async function* requestsFrom(socket: Socket): AsyncGenerator<Buffer> {
  let pending = Buffer.alloc(0);
  try {
    for await (const chunk of socket) {
      pending = Buffer.concat([pending, chunk]);
      for (let length; (length = requestLength(pending)); pending = pending.subarray(length)) {
        yield pending.subarray(0, length);
      }
      if (pending[0] === TERMINATE) return;
    }
  } catch {
    // A broken connection ends like a closed one.
  }
}

/** The length of the messages up to the first that asks for an answer, or 0 if it is yet to come. */
function requestLength(bytes: Buffer): number {
  for (let end = 0; end + 5 <= bytes.length;) {
    const type = bytes[end];
    if (type !== STARTUP) end += 1;
    end += bytes.readUInt32BE(end);
    if (end <= bytes.length && (type === STARTUP || type === QUERY || type === SYNC)) return end;
  }
  return 0;
}
