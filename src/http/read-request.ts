import type { IncomingMessage } from "node:http";
import type { GraphqlRequest } from "../graphql/limits/inspect.ts";
import { HttpFault } from "./http-fault.ts";

const JSON_IN_UTF8 = /^application\/json\s*(;\s*charset="?utf-?8"?\s*)?;?$/i;
const utf8 = new TextDecoder("utf-8", { fatal: true });

export function readSearch(search: string): GraphqlRequest {
  const { query, operationName, variables } = Object.fromEntries(new URLSearchParams(search));
  return toRequest({ query, operationName, variables: variables ? parseJson(variables) : null });
}

export async function readPost(
  request: IncomingMessage,
  maxBytes: number,
): Promise<GraphqlRequest> {
  const { "content-type": type = "", "content-encoding": encoding = "identity" } = request.headers;
  if (!JSON_IN_UTF8.test(type) || encoding !== "identity") {
    throw new HttpFault(415, "The body must be uncompressed application/json, in UTF-8.");
  }
  return toRequest(parseJson(await readBody(request, maxBytes)));
}

function readBody(request: IncomingMessage, maxBytes: number): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const refuse = (): void =>
      reject(new HttpFault(413, `The body is over the limit of ${maxBytes} bytes.`));
    if (Number(request.headers["content-length"]) > maxBytes) return refuse();

    const cutShort = (): void => reject(new HttpFault(400, "The body was cut short."));
    // It may have gone while its token was being checked, and then it has no more events to give.
    if (request.destroyed) return cutShort();

    const chunks: Buffer[] = [];
    let size = 0;
    request.on("data", (chunk: Buffer) => {
      size += chunk.length;
      if (size <= maxBytes) chunks.push(chunk);
      else if (size - chunk.length <= maxBytes) refuse();
    });
    request.on("end", () => resolve(Buffer.concat(chunks)));
    request.on("error", cutShort);
  });
}

function parseJson(source: Buffer | string): unknown {
  try {
    return JSON.parse(typeof source === "string" ? source : utf8.decode(source));
  } catch (error) {
    throw new HttpFault(400, `The request is not JSON in UTF-8: ${(error as Error).message}`);
  }
}

function toRequest(body: unknown): GraphqlRequest {
  if (!isMap(body)) throw new HttpFault(400, "The body must be one JSON object.");
  const { query, operationName = null, variables = null, extensions = null } = body;
  if (typeof query !== "string" || query === "") {
    throw new HttpFault(400, "`query` must be a string that holds a GraphQL document.");
  }
  if (operationName !== null && typeof operationName !== "string") {
    throw new HttpFault(400, "`operationName` must be a string.");
  }
  if ((variables !== null && !isMap(variables)) || (extensions !== null && !isMap(extensions))) {
    throw new HttpFault(400, "`variables` and `extensions` must be JSON objects.");
  }
  return { query, operationName: operationName || undefined, variables: variables ?? undefined };
}

function isMap(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
