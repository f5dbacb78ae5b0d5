import { once } from "node:events";
import { createServer, ServerResponse, type Server } from "node:http";
import { isIPv6, type AddressInfo } from "node:net";
import { OperatorError } from "../domain/operator-error.ts";
import type { Handler } from "./routes.ts";
import { Incoming } from "./websocket/incoming.ts";

interface Listener {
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
  // A count, not a set: a collection that churns this fast keeps dead requests from the collector.
  let inFlight = 0;
  const onAnswered = (): void => void (--inFlight === 0 && server.emit("drained"));

  class Outgoing extends ServerResponse<Incoming> {
    override writeHead(...head: [number, ...never[]]): this {
      // While closing, each answer tells its client not to send another on the connection.
      if (!server.listening) this.shouldKeepAlive = false;
      return super.writeHead(...(head as [number]));
    }
  }

  const server = createServer(
    {
      IncomingMessage: Incoming,
      ServerResponse: Outgoing,
      headersTimeout: SLOW_CLIENT_MS,
      requestTimeout: SLOW_CLIENT_MS,
      connectionsCheckingInterval: 1_000,
      // It would make two timers for each request, and `timeout` below does its job.
      keepAliveTimeout: 0,
    },
    (request, response) => {
      inFlight += 1;
      void handle(request, response).then(onAnswered);
    },
  );
  server.maxConnections = MAX_CONNECTIONS;
  // Drops an idle connection, and a client that stops reading its answer.
  server.timeout = KEEP_ALIVE_MS;

  await once(server.listen({ host, port, backlog: BACKLOG }), "listening").catch((error: Error) => {
    throw new OperatorError(`Cannot listen, so check HOST and PORT: ${error.message}`);
  });

  return {
    server,
    url: `http://${isIPv6(host) ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
    async close() {
      const closed = once(server.close(), "close");
      const impatience = setTimeout(() => server.closeAllConnections(), CLOSE_GRACE_MS);
      await closed;
      // A request whose client has gone may still be writing.
      if (inFlight > 0) await once(server, "drained");
      clearTimeout(impatience);
    },
  };
}
