import type { IncomingMessage } from "node:http";
import { isKey, type Caller } from "../domain/caller.ts";
import { LIMITS } from "../domain/limits.ts";
import type { GraphqlRequest } from "../graphql/documents.ts";
import { REQUEST_BYTES, type Buffers } from "./buffers.ts";
import { HttpFault } from "./http-fault.ts";

const JSON_IN_UTF8 = /^application\/json\s*(;\s*charset="?utf-?8"?\s*)?;?$/i;
const utf8 = new TextDecoder("utf-8", { fatal: true });
/** What a Buffer retains besides its bytes, which matters when a body comes a byte at a time. */
const CHUNK_BYTES = 512;

export function parseSearch(search: string): GraphqlRequest {
  const { variables, extensions, ...rest } = Object.fromEntries(new URLSearchParams(search));
  return toRequest({
    ...rest,
    variables: variables ? parseJson(variables) : null,
    extensions: extensions ? parseJson(extensions) : null,
  });
}

export function parseBody(body: Buffer): GraphqlRequest {
  return toRequest(parseJson(body));
}

/** While a body is still arriving, it counts against its caller's share of the buffers. */
export function readBody(
  request: IncomingMessage,
  caller: Caller,
  buffers: Buffers,
): Buffer | Promise<Buffer> {
  const { "content-type": type = "", "content-encoding": encoding = "identity" } = request.headers;
  if (!JSON_IN_UTF8.test(type) || encoding !== "identity") {
    throw new HttpFault(415, "The body must be uncompressed application/json, in UTF-8.");
  }
  const maxBytes = isKey(caller) ? LIMITS.keyBodyBytes : LIMITS.userBodyBytes;
  if (Number(request.headers["content-length"]) > maxBytes) throw tooLarge(maxBytes);
  // It may have gone while its token was being checked, and then it has no more events to give.
  if (request.destroyed) throw cutShort();
  if (request.complete && request.readableLength <= maxBytes) {
    return (request.read(request.readableLength) as Buffer | null) ?? Buffer.alloc(0);
  }

  buffers.check(caller);
  const releases = [buffers.hold(caller, REQUEST_BYTES)];
  return collect(request, maxBytes, (bytes) => {
    buffers.check(caller);
    releases.push(buffers.hold(caller, CHUNK_BYTES + bytes));
  }).finally(() => releases.splice(0).forEach((release) => release()));
}

/** If `onChunk` throws, the body is refused, and the rest of it is discarded as it comes. */
function collect(
  request: IncomingMessage,
  maxBytes: number,
  onChunk: (bytes: number) => void,
): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    request.on("data", function keep(chunk: Buffer) {
      try {
        size += chunk.length;
        if (size > maxBytes) throw tooLarge(maxBytes);
        onChunk(chunk.length);
        chunks.push(chunk);
      } catch (error) {
        request.off("data", keep);
        chunks.length = 0;
        reject(error);
      }
    });
    request.on("end", () => resolve(Buffer.concat(chunks.splice(0))));
    request.on("error", () => reject(cutShort()));
  });
}

function cutShort(): HttpFault {
  return new HttpFault(400, "The body was cut short.");
}

function tooLarge(maxBytes: number): HttpFault {
  return new HttpFault(413, `The body is over the limit of ${maxBytes} bytes.`);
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
  const { query = null, operationName = null, variables = null, extensions = null } = body;
  if (operationName !== null && typeof operationName !== "string") {
    throw new HttpFault(400, "`operationName` must be a string.");
  }
  if ((variables !== null && !isMap(variables)) || (extensions !== null && !isMap(extensions))) {
    throw new HttpFault(400, "`variables` and `extensions` must be JSON objects.");
  }
  const persistedHash = hashOf(extensions?.persistedQuery);
  const hasQuery = typeof query === "string" && query !== "";
  if (!hasQuery && !(query === null && persistedHash)) {
    throw new HttpFault(400, "`query` must be a string that holds a GraphQL document.");
  }
  return {
    query: hasQuery ? query : undefined,
    persistedHash,
    operationName: operationName || undefined,
    variables: variables ?? undefined,
  };
}

function hashOf(persistedQuery: unknown): string | undefined {
  if (persistedQuery == null) return undefined;
  const { version, sha256Hash } = isMap(persistedQuery) ? persistedQuery : {};
  if (version === 1 && typeof sha256Hash === "string") return sha256Hash;
  throw new HttpFault(400, "`persistedQuery` must have `version` 1 and a `sha256Hash`.");
}

function isMap(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
