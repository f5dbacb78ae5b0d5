import type { IncomingMessage, ServerResponse } from "node:http";
import { LRUCache } from "lru-cache/raw";
import Negotiator from "negotiator";
import { NOBODY } from "../auth/credentials.ts";
import { authorise, type Caller } from "../domain/caller.ts";
import { formatAll, type FormatError } from "../graphql/errors.ts";
import { answerGraphql, type Endpoint, type Exchange, type Reply } from "./graphql-endpoint.ts";
import { failureOf, HttpFault } from "./http-fault.ts";
import { createPages } from "./pages.ts";
import { traceOf } from "./trace.ts";

interface Routes extends Endpoint {
  formatError: FormatError;
  isReady(): Promise<boolean>;
  corsOrigins: string[];
}

/** Resolves once the request's work is done, and never rejects. */
export type Handler = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

const METHODS = "GET, HEAD, POST, OPTIONS";
const JSON_TYPE = "application/json; charset=utf-8";
const API_TYPES = [JSON_TYPE, "application/graphql-response+json; charset=utf-8"];
/** Far more than any client sends. Negotiating takes time for each type that is listed. */
const LONGEST_ACCEPT = 1_024;
const NOT_ACCEPTABLE = `Accept must allow application/json or application/graphql-response+json, in at most ${LONGEST_ACCEPT} characters.`;

export function createHandler(routes: Routes): Handler {
  const { buffers, services } = routes;
  const findFile = createPages();

  async function graphql(exchange: Exchange, search: string): Promise<void> {
    const { request } = exchange;
    const { method = "" } = request;
    const { api, prefersHtml } = negotiate(request.headers.accept);
    allowOrigin(routes.corsOrigins, exchange);
    if (method === "OPTIONS") {
      return send(exchange, { status: 204, headers: { allow: METHODS, vary: "Origin" } });
    }
    const page = prefersHtml && !search && (await findFile(request, "/graphql"));
    if (page) return send(exchange, page);

    let reply: Reply;
    try {
      if (!api) throw new HttpFault(406, NOT_ACCEPTABLE);
      if (method !== "POST" && method !== "GET" && method !== "HEAD") {
        throw new HttpFault(405, "Send a GET or a POST.", { allow: METHODS });
      }
      reply = await answerGraphql(routes, exchange, search);
    } catch (error) {
      reply = toFailure(exchange, error);
    }
    services.metrics.countResponse(reply.status);
    // Asks a proxy to leave the body, and so the ETag, as it is.
    reply.headers["cache-control"] =
      method === "POST" ? "no-transform" : "private, no-cache, no-transform";
    if (method !== "POST") reply.headers.vary = "Accept, Authorization, Origin";
    send(exchange, reply, api);
  }

  async function other(exchange: Exchange, path: string): Promise<void> {
    const { headers } = exchange.request;
    const plain = (status: number, body: string, type = "text/plain; charset=utf-8"): void =>
      send(exchange, { status, headers: { "cache-control": "no-store" }, body }, type);
    switch (path) {
      case "/":
        return send(exchange, { status: 302, headers: { location: "console" } });
      case "/console/":
        return send(exchange, { status: 302, headers: { location: "../console" } });
      case "/healthz":
        return plain(200, "ok\n");
      case "/readyz":
        return (await routes.isReady()) ? plain(200, "ready\n") : plain(503, "not ready\n");
      case "/metrics": {
        exchange.caller = await routes.authenticate(headers.authorization);
        authorise(exchange.caller, "readReports");
        const { registry } = services.metrics;
        return plain(200, await registry.metrics(), registry.contentType);
      }
    }
    const file = await findFile(exchange.request, path);
    if (!file) throw new HttpFault(404, "The API is at /graphql, and the console at /console.");
    send(exchange, file);
  }

  function toFailure({ trace }: Exchange, error: unknown): Reply {
    const errors = formatAll(routes.formatError, error, trace);
    const { status, headers } = error instanceof HttpFault ? error : failureOf(errors);
    return { status, headers, body: JSON.stringify({ errors }) };
  }

  function send(exchange: Exchange, { status, headers, body }: Reply, type = JSON_TYPE): void {
    const { response, trace, caller } = exchange;
    // A Buffer is a static file: it has its headers, and its bytes are shared by all its readers.
    const bytes = typeof body === "string" ? Buffer.byteLength(body) : 0;
    if (typeof body === "string") {
      headers["content-type"] = type;
      headers["content-length"] = bytes;
    }
    headers["x-request-id"] = trace.requestId;
    // Node leaves out the body of a 304 and of an answer to HEAD.
    response.writeHead(status, headers).write(body ?? "");
    // Sent before `end`, it is one plain write and not a vectored one, which saves 2 µs.
    response.socket?.uncork();
    response.end();
    if (response.writableLength > 0) buffers.holdUntilRead(response, caller, bytes);
  }

  /** The caller, if the credential is good and can be checked without waiting. */
  function callerAtOnce({ headers }: IncomingMessage): Caller {
    try {
      const caller = routes.authenticate(headers.authorization);
      if (!(caller instanceof Promise)) return caller;
      caller.catch(() => undefined);
    } catch {
      // The request's own turn gives the refusal.
    }
    return NOBODY;
  }

  return (request, response) => {
    const isPipelined = !response.socket;
    if (isPipelined && !buffers.admitPipelined(response, callerAtOnce(request))) {
      return Promise.resolve();
    }
    const exchange: Exchange = { request, response, trace: traceOf(request), caller: NOBODY };
    const { url = "" } = request;
    const [path = ""] = url === "/graphql" ? [url] : url.split("?", 1);
    const handled =
      path === "/graphql" ? graphql(exchange, url.slice(path.length + 1)) : other(exchange, path);
    return handled.catch((error: unknown) => {
      if (response.headersSent) response.destroy();
      else send(exchange, toFailure(exchange, error));
    });
  };
}

/** Clients send few distinct Accept headers, so each is negotiated once. */
const mediaTypes = new LRUCache<string, { api?: string; prefersHtml?: boolean }>({
  max: 100,
  memoMethod(accept) {
    const negotiator = new Negotiator({ headers: { accept } });
    return {
      api: negotiator.mediaType(API_TYPES),
      prefersHtml: negotiator.mediaType([...API_TYPES, "text/html"]) === "text/html",
    };
  },
});

function negotiate(accept = ""): { api?: string; prefersHtml?: boolean } {
  return accept.length > LONGEST_ACCEPT ? {} : mediaTypes.memo(accept || "*/*");
}

/** CORS: opens the API to pages from the listed origins, and to no others. */
function allowOrigin(origins: string[], { request, response }: Exchange): void {
  const { origin } = request.headers;
  if (!origin || !origins.includes(origin)) return;

  response.setHeader("access-control-allow-origin", origin);
  response.setHeader("access-control-expose-headers", "ETag, Retry-After, X-Request-Id");
  if (request.method !== "OPTIONS") return;
  response.setHeader("access-control-allow-methods", "GET, POST");
  // The origin is trusted, so it may send what it asks to: If-Match, tracing headers and the like.
  response.setHeader(
    "access-control-allow-headers",
    request.headers["access-control-request-headers"] ?? "",
  );
  response.setHeader("access-control-max-age", 7200);
}
