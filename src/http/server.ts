import { once } from "node:events";
import { createServer, type Server, type ServerResponse } from "node:http";
import { isIPv6, type AddressInfo } from "node:net";
import { OperatorError } from "../domain/operator-error.ts";
import type { Handler } from "./routes.ts";
import { Incoming } from "./websocket/incoming.ts";

export interface Listener {
  server: Server;
  url: string;
  /** Takes no more requests, and resolves once those in flight are answered. */
  close(): Promise<void>;
}

const SLOW_CLIENT_MS = 10_000;
/** Above the 60 s after which common load balancers drop an idle connection. */
const KEEP_ALIVE_MS = 65_000;
const MAX_CONNECTIONS = 20_000;
/** In a rush, thousands connect in one moment. */
const BACKLOG = 4_096;
const CLOSE_GRACE_MS = 20_000;

export async function listen(handle: Handler, host: string, port: number): Promise<Listener> {
  const inFlight = new Map<ServerResponse, Promise<void>>();
  const server = createServer(
    {
      IncomingMessage: Incoming,
      headersTimeout: SLOW_CLIENT_MS,
      requestTimeout: SLOW_CLIENT_MS,
      connectionsCheckingInterval: 1_000,
      keepAliveTimeout: KEEP_ALIVE_MS,
    },
    (request, response) => {
      if (!server.listening) response.shouldKeepAlive = false;
      inFlight.set(
        response,
        handle(request, response).then(() => void inFlight.delete(response)),
      );
    },
  );
  server.maxConnections = MAX_CONNECTIONS;
  // Also drops a client that stops reading its answer.
  server.timeout = KEEP_ALIVE_MS;

  await once(server.listen({ host, port, backlog: BACKLOG }), "listening").catch((error: Error) => {
    throw new OperatorError(`Cannot listen, so check HOST and PORT: ${error.message}`);
  });

  return {
    server,
    url: `http://${isIPv6(host) ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
    async close() {
      const closed = once(server.close(), "close");
      for (const response of inFlight.keys()) response.shouldKeepAlive = false;
      const impatience = setTimeout(() => server.closeAllConnections(), CLOSE_GRACE_MS);
      await closed;
      // A request whose client has gone may still be writing.
      await Promise.all(inFlight.values());
      clearTimeout(impatience);
    },
  };
}
