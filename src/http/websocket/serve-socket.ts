import type { IncomingMessage } from "node:http";
import { CloseCode, type Server } from "graphql-ws";
import type { WebSocket } from "ws";
import type { FormatError } from "../../graphql/errors.ts";
import type { Connection } from "./protocol.ts";

const PING_INTERVAL_MS = 10_000;
/** Updates wait for the socket, but answers to a client that asks and never reads would pile up. */
const MOST_UNSENT_BYTES = 2 * 1024 * 1024;

/**
 * Joins one socket to the protocol. The adapter that comes with graphql-ws has no bound on unsent
 * bytes, prints each client's bad frame to the console, and tells clients the text of a bug.
 */
export function serveSocket(
  protocol: Server<Connection>,
  formatError: FormatError,
  socket: WebSocket,
  request: IncomingMessage,
): void {
  const dropIfClogged = (): void => {
    if (socket.bufferedAmount > MOST_UNSENT_BYTES) socket.terminate();
  };
  const onBug = (error: unknown): void =>
    socket.close(CloseCode.InternalServerError, formatError(error).message.slice(0, 100));

  const closed = protocol.opened(
    {
      protocol: socket.protocol,
      // Resolves once the kernel has the bytes, or the socket is gone.
      send: (data) =>
        new Promise((resolve) => {
          dropIfClogged();
          socket.send(data, () => resolve());
        }),
      close: (code, reason) => socket.close(code, reason),
      onMessage: (handle) =>
        socket.on("message", (data) => {
          if (socket.readyState === socket.OPEN) handle(String(data)).catch(onBug);
        }),
    },
    { socket, request, caller: { role: "nobody" } },
  );

  let answered = true;
  const pings = setInterval(() => {
    if (!answered) return socket.terminate();
    answered = false;
    socket.ping();
  }, PING_INTERVAL_MS);

  socket.on("pong", () => (answered = true));
  socket.on("ping", dropIfClogged);
  // A bad or oversized frame. ws has already closed the socket with the code that says so.
  socket.on("error", () => undefined);
  socket.on("close", (code, reason) => {
    clearInterval(pings);
    closed(code, String(reason)).catch(onBug);
  });
}
