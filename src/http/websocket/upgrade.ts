import { once } from "node:events";
import type { IncomingMessage, Server } from "node:http";
import { handleProtocols } from "graphql-ws";
import { WebSocketServer } from "ws";
import { LIMITS } from "../../domain/limits.ts";
import { createProtocol, type ProtocolParts } from "./protocol.ts";
import { serveSocket } from "./serve-socket.ts";

interface SocketOptions extends ProtocolParts {
  corsOrigins: string[];
  maxSockets: number;
}

const GOING_AWAY = 1001;
const CLOSE_GRACE_MS = 1_000;

/** Accepts WebSockets on /graphql. The result closes them all, which the listener cannot do. */
export function acceptSockets(server: Server, options: SocketOptions): () => Promise<void> {
  const protocol = createProtocol(options);
  const sockets: WebSocketServer = new WebSocketServer({
    noServer: true,
    path: "/graphql",
    maxPayload: LIMITS.socketMessageBytes,
    handleProtocols,
    verifyClient({ req }, answer) {
      if (!isTrusted(req, options.corsOrigins)) {
        answer(false, 403, "This origin is not in COUPOND_CORS_ORIGINS.");
      } else if (sockets.clients.size >= options.maxSockets) {
        answer(false, 503, "The service is at capacity.", { "Retry-After": 1 });
      } else answer(true);
    },
  });
  server.on("upgrade", (request, stream, head) =>
    sockets.handleUpgrade(request, stream, head, (socket) =>
      serveSocket(protocol, options.formatError, socket, request),
    ),
  );

  return async () => {
    const closed = once(sockets, "close");
    sockets.close();
    for (const socket of sockets.clients) socket.close(GOING_AWAY, "The server is stopping.");
    const impatience = setTimeout(() => {
      for (const socket of sockets.clients) socket.terminate();
    }, CLOSE_GRACE_MS);
    await closed;
    clearTimeout(impatience);
  };
}

/** Browsers apply no CORS to WebSockets, so the server has to. Other clients send no Origin. */
function isTrusted({ headers: { origin, host } }: IncomingMessage, origins: string[]): boolean {
  if (origin === undefined) return true;
  return [...origins, `http://${host}`, `https://${host}`].includes(origin);
}
