import type { IncomingMessage, ServerResponse } from "node:http";
import { requireKey } from "../domain/caller.ts";
import type { FormatError } from "../graphql/errors.ts";
import type { Ticket } from "./admission.ts";
import { allowOrigin } from "./cors.ts";
import { createGraphiql } from "./graphiql.ts";
import { answerGraphql, type Endpoint, type Reply } from "./graphql-endpoint.ts";
import { failureOf, HttpFault } from "./http-fault.ts";
import { JSON_TYPE, negotiate } from "./media-type.ts";

interface Routes extends Endpoint {
  admit(): Ticket;
  formatError: FormatError;
  isReady(): Promise<boolean>;
  corsOrigins: string[];
}

/** Resolves once the request's work is done, and never rejects. */
export type Handler = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

const METHODS = "GET, HEAD, POST, OPTIONS";
const LARGE_ANSWER = 1024 * 1024;
const SLOW_READER_MS = 30_000;

export function createHandler(routes: Routes): Handler {
  const { metrics } = routes.services;
  const serveGraphiql = createGraphiql();

  async function graphql(
    request: IncomingMessage,
    response: ServerResponse,
    search: string,
  ): Promise<void> {
    const { method = "" } = request;
    const { api, prefersHtml } = negotiate(request.headers.accept);
    allowOrigin(routes.corsOrigins, request, response);
    if (method === "OPTIONS")
      return void response.writeHead(204, { allow: METHODS, vary: "Origin" }).end();
    if (prefersHtml && !search && (await serveGraphiql(request, response, "/graphql"))) return;

    const ticket = routes.admit();
    let reply: Reply;
    try {
      if (!api)
        throw new HttpFault(
          406,
          "Accept must allow application/json or application/graphql-response+json.",
        );
      if (method !== "POST" && method !== "GET" && method !== "HEAD") {
        throw new HttpFault(405, "Send a GET or a POST.", { allow: METHODS });
      }
      reply = await answerGraphql(routes, request, search, ticket);
    } catch (error) {
      reply = toFailure(error);
    }
    if (reply.body.length < LARGE_ANSWER) ticket.release();
    else releaseOnceRead(ticket, request, response);
    metrics.responses.inc({ status: reply.status });
    // A compressing proxy would weaken the ETag unless told not to.
    reply.headers["cache-control"] =
      method === "POST" ? "no-transform" : "private, no-cache, no-transform";
    if (method !== "POST") reply.headers.vary = "Accept, Authorization, Origin";
    send(response, reply, api);
  }

  async function other(
    request: IncomingMessage,
    response: ServerResponse,
    path: string,
  ): Promise<void> {
    const plain = (status: number, body: string, type = "text/plain; charset=utf-8"): void =>
      send(response, { status, headers: { "cache-control": "no-store" }, body }, type);
    switch (path) {
      case "/":
        return void response.writeHead(302, { location: "graphql" }).end();
      case "/healthz":
        return plain(200, "ok\n");
      case "/readyz":
        return (await routes.isReady()) ? plain(200, "ready\n") : plain(503, "not ready\n");
      case "/metrics":
        requireKey(await routes.authenticate(request.headers.authorization));
        return plain(200, await metrics.registry.metrics(), metrics.registry.contentType);
    }
    if (!(await serveGraphiql(request, response, path)))
      throw new HttpFault(404, "The API is at /graphql.");
  }

  function toFailure(error: unknown): Reply {
    const errors = [routes.formatError(error)];
    const { status, headers } = error instanceof HttpFault ? error : failureOf(errors);
    return { status, headers, body: JSON.stringify({ errors }) };
  }

  return (request, response) => {
    const { url = "" } = request;
    const [path = ""] = url.split("?", 1);
    const handled =
      path === "/graphql"
        ? graphql(request, response, url.slice(path.length + 1))
        : other(request, response, path);
    return handled.catch((error: unknown) => {
      if (response.headersSent) response.destroy();
      else send(response, toFailure(error));
    });
  };
}

/** An answer takes memory until the client has read it. */
function releaseOnceRead(ticket: Ticket, request: IncomingMessage, response: ServerResponse): void {
  const { socket } = request;
  if (socket.destroyed) return ticket.release();
  const impatience = setTimeout(() => {
    socket.destroy();
    // A pipelined answer that never had its turn emits no event.
    ticket.release();
  }, SLOW_READER_MS).unref();
  response.once("close", () => {
    clearTimeout(impatience);
    ticket.release();
  });
}

function send(response: ServerResponse, { status, headers, body }: Reply, type = JSON_TYPE): void {
  headers["content-type"] = type;
  headers["content-length"] = Buffer.byteLength(body);
  // Node leaves out the body of a 304 and of an answer to HEAD.
  response.writeHead(status, headers).end(body);
}
