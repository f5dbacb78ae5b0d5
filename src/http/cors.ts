import type { IncomingMessage, ServerResponse } from "node:http";

/** Opens the API to pages from the listed origins, and to no others. */
export function allowOrigin(
  origins: string[],
  request: IncomingMessage,
  response: ServerResponse,
): void {
  const { origin } = request.headers;
  if (!origin || !origins.includes(origin)) return;

  response.setHeader("access-control-allow-origin", origin);
  response.setHeader("access-control-expose-headers", "ETag, Retry-After");
  if (request.method !== "OPTIONS") return;
  response.setHeader("access-control-allow-methods", "GET, POST");
  // The origin is trusted, so it may send what it asks to: If-Match, tracing headers and the like.
  response.setHeader(
    "access-control-allow-headers",
    request.headers["access-control-request-headers"] ?? "",
  );
  response.setHeader("access-control-max-age", 7200);
}
