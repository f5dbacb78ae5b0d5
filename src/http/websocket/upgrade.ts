import { once } from "node:events";
import type { IncomingMessage, Server } from "node:http";
import { handleProtocols } from "graphql-ws";
import { WebSocketServer, type WebSocket } from "ws";
import { NOBODY } from "../../auth/credentials.ts";
import type { Caller } from "../../domain/caller.ts";
import { LIMITS } from "../../domain/limits.ts";
import type { Prepare } from "../../graphql/documents.ts";
import { createQuota } from "../../services/quota.ts";
import type { Trace } from "../../telemetry/log.ts";
import type { Connections } from "../connections.ts";
import { traceOf } from "../trace.ts";
import { createProtocol, TRY_AGAIN_LATER, type ProtocolParts } from "./protocol.ts";
import { serveSocket } from "./serve-socket.ts";
import { createSubscriptionAdmission } from "./subscriptions.ts";

interface SocketOptions extends Omit<ProtocolParts, "admit" | "signInTimeoutMs"> {
  prepare: Prepare;
  connections: Connections;
  corsOrigins: string[];
  maxSockets: number;
  /** For subscriptions' documents and messages, and frames not yet sent. */
  maxBytes: number;
  clientTimeoutMs: number;
}

const GOING_AWAY = 1001;
const CLOSE_GRACE_MS = 1_000;

/** Accepts WebSockets on /graphql. The result closes them all, which the listener cannot do. */
export function acceptSockets(server: Server, options: SocketOptions): () => Promise<void> {
  const { connections, formatError, maxSockets, clientTimeoutMs } = options;
  const perUser = LIMITS.userSockets;
  const signedIn = createQuota(`WebSockets (the limit is ${perUser})`, maxSockets, perUser);
  const notSignedIn = new Set<WebSocket>();
  const memory = createQuota("large subscriptions or unread updates", options.maxBytes);
  const protocol = createProtocol({
    ...options,
    admit: createSubscriptionAdmission(options.prepare, memory),
    signInTimeoutMs: clientTimeoutMs / 2,
  });
  const parts = { protocol, formatError, memory, pingIntervalMs: clientTimeoutMs };

  /** The oldest makes way, because the newest may be about to show a key. */
  function awaitSignIn(socket: WebSocket): void {
    notSignedIn.add(socket.once("close", () => notSignedIn.delete(socket)));
    const [oldest] = notSignedIn;
    if (!oldest || notSignedIn.size <= Math.ceil(maxSockets / 4)) return;
    notSignedIn.delete(oldest);
    oldest.close(TRY_AGAIN_LATER, "Too many sockets are waiting to sign in.");
    oldest.terminate();
  }

  function serve(socket: WebSocket, request: IncomingMessage, trace: Trace): void {
    const { socket: stream, headers } = request;
    function signIn(caller: Caller): void {
      if (socket.readyState !== socket.OPEN) return;
      signedIn.check(caller);
      socket.once("close", signedIn.hold(caller, 1));
      notSignedIn.delete(socket);
      connections.identify(stream, caller);
    }
    awaitSignIn(socket);
    const { authorization } = headers;
    serveSocket(parts, { socket, trace, authorization, signIn, caller: NOBODY, held: new Map() });
  }

  const traces = new WeakMap<IncomingMessage, Trace>();
  const idOf = (request: IncomingMessage): string => traces.get(request)?.requestId ?? "";
  const sockets: WebSocketServer = new WebSocketServer({
    noServer: true,
    path: "/graphql",
    maxPayload: LIMITS.socketMessageBytes,
    // Each fragment can keep alive the whole 64 KiB in which it was read.
    maxFragments: LIMITS.socketMessageFragments,
    maxBufferedChunks: 256,
    autoPong: false,
    handleProtocols,
    verifyClient({ req }, answer) {
      const headers = { "X-Request-Id": idOf(req) };
      if (!isTrusted(req, options.corsOrigins)) {
        answer(false, 403, "This origin is not in COUPOND_CORS_ORIGINS.", headers);
      } else if (sockets.clients.size - notSignedIn.size >= maxSockets) {
        answer(false, 503, "The service is at capacity.", { ...headers, "Retry-After": 1 });
      } else answer(true);
    },
  });
  sockets.on("headers", (headers, request) => headers.push(`X-Request-Id: ${idOf(request)}`));
  server.on("upgrade", (request, stream, head) => {
    const trace = traceOf(request);
    traces.set(request, trace);
    sockets.handleUpgrade(request, stream, head, (socket) => serve(socket, request, trace));
  });

  return async () => {
    const closed = once(sockets, "close");
    sockets.close();
    for (const socket of sockets.clients) socket.close(GOING_AWAY, "The server is stopping.");
    const deadline = setTimeout(() => {
      for (const socket of sockets.clients) socket.terminate();
    }, CLOSE_GRACE_MS);
    await closed;
    clearTimeout(deadline);
  };
}

/** Browsers apply no CORS to WebSockets, so the server has to. Other clients send no Origin. */
function isTrusted({ headers: { origin, host } }: IncomingMessage, origins: string[]): boolean {
  if (origin === undefined) return true;
  return [...origins, `http://${host}`, `https://${host}`].includes(origin);
}
