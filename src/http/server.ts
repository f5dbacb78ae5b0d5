import { once } from "node:events";
import { createServer, IncomingMessage, ServerResponse, type Server } from "node:http";
import { isIPv6, type AddressInfo } from "node:net";
import { OperatorError } from "../domain/fault.ts";
import type { Connections } from "./connections.ts";
import type { Handler } from "./routes.ts";

interface ListenOptions {
  host: string;
  port: number;
  /** How long a client may take to send a whole request. */
  clientTimeoutMs: number;
  connections: Connections;
}

interface Listener {
  server: Server;
  url: string;
  /** Takes no more requests, and resolves once those in flight are answered. */
  close(): Promise<void>;
}

/**
 * A load balancer must be the one to close an idle connection, or it may send a request just as
 * the server closes. Google Cloud's waits longest, at 600 s.
 */
const KEEP_ALIVE_MS = 620_000;
/** In a rush, thousands connect in one moment. */
const BACKLOG = 4_096;
const CLOSE_GRACE_MS = 20_000;

/**
 * A request that counts as an upgrade only if it asks for a WebSocket. Node 20 hands over every
 * upgrade once there is a listener, and some clients, Java's among them, offer h2c on each request.
 */
class Incoming extends IncomingMessage {
  declare private offersUpgrade: boolean;

  get upgrade(): boolean {
    return this.offersUpgrade && this.headers.upgrade?.toLowerCase() === "websocket";
  }

  set upgrade(offered: boolean) {
    this.offersUpgrade = offered;
  }
}

export async function listen(handle: Handler, options: ListenOptions): Promise<Listener> {
  const { host, port, clientTimeoutMs, connections } = options;
  // A count, because a Map of the requests in flight cost 15 µs a request in garbage collection.
  let inFlight = 0;
  const onAnswered = (): void => void (--inFlight === 0 && server.emit("drained"));
  const drained = async (): Promise<unknown> => inFlight > 0 && once(server, "drained");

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
      headersTimeout: clientTimeoutMs,
      requestTimeout: clientTimeoutMs,
      connectionsCheckingInterval: Math.ceil(clientTimeoutMs / 10),
      // It would make two timers for each request, and `idleCheck` below does its job.
      keepAliveTimeout: 0,
    },
    (request, response) => {
      inFlight += 1;
      void handle(request, response).then(onAnswered);
    },
  );
  // Thousands of tiny headers would take many times the 16 KiB that they are sent in.
  server.maxHeadersCount = 200;
  server.on("connection", connections.add);

  await once(server.listen({ host, port, backlog: BACKLOG }), "listening").catch((error: Error) => {
    throw new OperatorError(`Cannot listen, so check HOST and PORT: ${error.message}`);
  });

  // `server.timeout` would move a timer at every read and write.
  const idleCheck = setInterval(connections.closeIdle, KEEP_ALIVE_MS).unref();

  return {
    server,
    url: `http://${isIPv6(host) ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
    async close() {
      clearInterval(idleCheck);
      const closed = once(server.close(), "close");
      const deadline = setTimeout(() => server.closeAllConnections(), CLOSE_GRACE_MS);
      await drained();
      // Node would wait for a connection that has sent nothing, or only part of its headers.
      for (const socket of connections.open) socket.destroySoon();
      await closed;
      // A request that began meanwhile may still be writing.
      await drained();
      clearTimeout(deadline);
    },
  };
}
