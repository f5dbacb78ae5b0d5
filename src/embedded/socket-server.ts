// PostgreSQL's wire protocol on a unix socket. The pglite-socket package would do for one client,
// but it takes turns message by message, so one client's Bind can meet another's Parse. Here a turn
// lasts for a whole statement, or a whole transaction.
import { protocol } from "@electric-sql/pglite";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { createServer, type Socket } from "node:net";
import type { SessionClient, SharedSession, Turn } from "./session.ts";
import { endsReady, fatalError, isCancel, isStartup, requestsFrom, UNTYPED } from "./wire.ts";

// How long a transaction may keep other clients waiting: while it does nothing, and in all.
const IDLE_LIMIT_MS = 3_000;
const TRANSACTION_LIMIT_MS = 60_000;
const CHECK_INTERVAL_MS = 250;
const EVICTED = fatalError(
  "25P03",
  "the transaction was rolled back, because it kept the embedded database's other clients waiting",
);

const SYNC = Buffer.from(protocol.serialize.sync());
const COPY_FAIL = Buffer.from(
  protocol.serialize.copyFail("the embedded database does not support it"),
);

type Connection = {
  socket: Socket;
  /** When it asked for the turn that it does not have yet. */
  waitingSince?: number;
  /** When it got the turn that it has. */
  holdingSince?: number;
  /** When the last reply of its open transaction was sent in full. */
  idleSince?: number;
};

/** Resolves with a function that stops listening and drops every client. */
export async function listen(path: string, session: SharedSession): Promise<() => Promise<void>> {
  const greeting = await readGreeting(session.join());
  const connections = new Map<Connection, Promise<unknown>>();
  const server = createServer((socket) => {
    const connection = { socket };
    const served = serve(connection, session.join(), greeting);
    connections.set(
      connection,
      served.then(() => connections.delete(connection)),
    );
  });
  // Left by a process that was killed: the caller holds the folder's lock.
  rmSync(path, { force: true });
  await once(server.listen(path), "listening");
  // After a long statement, what clients sent meanwhile has to be read before they are judged idle.
  const check = () => setImmediate(() => evictSlowHolder([...connections.keys()]));
  const watchdog = setInterval(check, CHECK_INTERVAL_MS);
  return async () => {
    clearInterval(watchdog);
    server.close();
    for (const { socket } of connections.keys()) socket.destroy();
    await Promise.all(connections.values());
  };
}

/** Every client gets this answer to its start-up message, so connecting needs no turn. */
async function readGreeting(client: SessionClient): Promise<Buffer> {
  const turn = await client.takeTurn();
  const startup = protocol.serialize.startup({ user: "postgres", database: "postgres" });
  return turn.exchange(Buffer.from(startup)).finally(turn.end).finally(client.leave);
}

async function serve(
  connection: Connection,
  client: SessionClient,
  greeting: Buffer,
): Promise<void> {
  const { socket } = connection;
  let turn: Turn | undefined;
  for await (const request of requestsFrom(socket)) {
    if (request[0] === UNTYPED) {
      if (isCancel(request)) break;
      // "N" declines a request for encryption.
      socket.write(isStartup(request) ? greeting : "N");
      continue;
    }
    turn ??= await takeTurn(connection, client);
    if (!turn || socket.destroyed) break;
    connection.idleSince = undefined;
    const reply = await exchange(turn, request);
    if (turn.inTransaction()) {
      socket.write(reply, () => (connection.idleSince = performance.now()));
      continue;
    }
    socket.write(reply);
    connection.holdingSince = undefined;
    await turn.end();
    turn = undefined;
  }
  socket.destroy();
  connection.holdingSince = undefined;
  await turn?.end();
  await client.leave();
}

/** Undefined if the client's session is lost, which it is told. */
async function takeTurn(connection: Connection, client: SessionClient): Promise<Turn | undefined> {
  connection.waitingSince = performance.now();
  try {
    const turn = await client.takeTurn();
    connection.holdingSince = performance.now();
    return turn;
  } catch (error) {
    connection.socket.write(
      fatalError("58000", `the session is lost: ${(error as Error).message}`),
    );
    return undefined;
  } finally {
    connection.waitingSince = undefined;
  }
}

/**
 * PGlite cannot wait for input, so `COPY FROM STDIN` would stop the database for good. A CopyFail
 * after the request makes it an ordinary error, and PostgreSQL ignores one at any other time.
 */
async function exchange(turn: Turn, request: Buffer): Promise<Buffer> {
  const reply = await turn.exchange(Buffer.concat([request, COPY_FAIL]));
  // In the extended protocol, COPY swallows the request's Sync.
  return endsReady(reply) ? reply : Buffer.concat([reply, await turn.exchange(SYNC)]);
}

function evictSlowHolder(connections: Connection[]): void {
  const holder = connections.find(({ holdingSince }) => holdingSince !== undefined);
  const firstWaiting = Math.min(...connections.map(({ waitingSince }) => waitingSince ?? Infinity));
  const blockedFor = (since = Infinity) => performance.now() - Math.max(since, firstWaiting);
  if (
    blockedFor(holder?.idleSince) > IDLE_LIMIT_MS ||
    blockedFor(holder?.holdingSince) > TRANSACTION_LIMIT_MS
  ) {
    holder?.socket.write(EVICTED);
    holder?.socket.destroy();
  }
}
