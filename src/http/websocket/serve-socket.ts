import { CloseCode, MessageType, type Server } from "graphql-ws";
import type { FormatError } from "../../graphql/errors.ts";
import type { Quota } from "../../services/quota.ts";
import type { Connection } from "./protocol.ts";

interface SocketParts {
  protocol: Server<Connection>;
  formatError: FormatError;
  memory: Quota;
  pingIntervalMs: number;
}

/** Updates wait for the socket, but answers to a client that asks and never reads would pile up. */
const MOST_UNSENT_BYTES = 2 * 1024 * 1024;
/** What a frame that waits to be sent retains besides its own bytes. */
const FRAME_BYTES = 2_048;

/**
 * Joins one socket to the protocol. The adapter that comes with graphql-ws has no bound on unsent
 * bytes, prints each client's bad frame to the console, and tells clients the text of a bug.
 */
export function serveSocket(parts: SocketParts, connection: Connection): void {
  const { protocol, formatError, memory, pingIntervalMs } = parts;
  const { socket, trace } = connection;
  const onBug = (error: unknown): void =>
    socket.close(CloseCode.InternalServerError, formatError(error, trace).message.slice(0, 100));

  /** Resolves once the kernel has the frame, or the socket is gone. */
  async function write(bytes: number, start: (done: () => void) => void): Promise<void> {
    const { caller } = connection;
    const waiting = socket.bufferedAmount;
    if (waiting > MOST_UNSENT_BYTES || (waiting > 0 && !memory.hasRoom(caller))) socket.terminate();
    const written = new Promise<void>((resolve) => start(() => resolve()));
    const release = socket.bufferedAmount > 0 ? memory.hold(caller, FRAME_BYTES + bytes) : null;
    await written;
    release?.();
  }
  const send = (data: string): Promise<void> =>
    write(2 * data.length, (done) => socket.send(data, done));

  const closed = protocol.opened(
    {
      protocol: socket.protocol,
      send,
      close: (code, reason) => socket.close(code, reason),
      onMessage: (handle) =>
        socket.on("message", (data) => {
          if (socket.readyState === socket.OPEN) handle(String(data)).catch(onBug);
        }),
      // Not awaited, so that the parsed payload is not kept while the answer waits.
      onPing: (payload) =>
        void send(JSON.stringify({ type: MessageType.Pong, payload: payload ?? undefined })),
    },
    connection,
  );

  let answered = true;
  const pings = setInterval(() => {
    if (!answered) return socket.terminate();
    answered = false;
    socket.ping();
  }, pingIntervalMs);

  socket.on("pong", () => (answered = true));
  socket.on("ping", (data) => {
    // A copy, because `data` is a view that keeps the whole of what was read alive.
    const echo = Uint8Array.from(data);
    void write(echo.length, (done) => socket.pong(echo, false, done));
  });
  // A bad or oversized frame. ws has already closed the socket with the code that says so.
  socket.on("error", () => undefined);
  socket.on("close", (code, reason) => {
    clearInterval(pings);
    closed(code, String(reason)).catch(onBug);
  });
}
