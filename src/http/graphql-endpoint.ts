import type { IncomingMessage, ServerResponse } from "node:http";
import {
  OperationTypeNode,
  type FormattedExecutionResult,
  type GraphQLFormattedError,
} from "graphql";
import type { Authenticate } from "../auth/credentials.ts";
import { isKey, storedKeyId, type Caller } from "../domain/caller.ts";
import { Fault } from "../domain/fault.ts";
import type { Operation } from "../graphql/analyse.ts";
import type { Apollo } from "../graphql/apollo.ts";
import type { Versioned } from "../graphql/context.ts";
import type { Prepare, Prepared } from "../graphql/documents.ts";
import { UNTARGETED_MUTATIONS } from "../graphql/if-match.ts";
import type { Quota } from "../services/quota.ts";
import type { Services } from "../services/services.ts";
import type { Trace } from "../telemetry/log.ts";
import type { Buffers } from "./buffers.ts";
import type { Connections } from "./connections.ts";
import { etagOf, isListed, parseIfMatch } from "./etags.ts";
import { failureOf, HttpFault, type Headers } from "./http-fault.ts";
import { parseBody, parseSearch, readBody } from "./read-request.ts";

/** One request on its way to an answer. */
export interface Exchange {
  request: IncomingMessage;
  response: ServerResponse;
  trace: Trace;
  /** Nobody, until a credential has been accepted. */
  caller: Caller;
}

export interface Reply {
  status: number;
  headers: Headers;
  body?: string | Buffer;
}

export interface Endpoint {
  services: Services;
  authenticate: Authenticate;
  prepare: Prepare;
  apollo: Apollo;
  connections: Connections;
  buffers: Buffers;
  /** The requests that are running, in units of one small request. */
  inFlight: Quota;
  maxInFlight: number;
}

/** Everything that can refuse a request does so before Apollo runs it. */
export async function answerGraphql(
  endpoint: Endpoint,
  exchange: Exchange,
  search: string,
): Promise<Reply> {
  const { services, authenticate, prepare, apollo, connections, buffers, inFlight } = endpoint;
  const { request, trace } = exchange;
  await afterSocketReads();
  // The credential and the body are nearly always at hand, and an `await` takes time even then.
  const found = authenticate(request.headers.authorization);
  const caller = (exchange.caller = found instanceof Promise ? await found : found);
  connections.identify(request.socket, caller);

  const read = request.method === "POST" ? readBody(request, caller, buffers) : undefined;
  const body = read instanceof Promise ? await read : read;
  // A body can take longer to arrive than a revoked key may live.
  const keyId = storedKeyId(caller);
  if (keyId) await services.activeKeys.confirm(keyId);
  buffers.check(caller);
  inFlight.check(caller);
  const prepared = prepare(body ? parseBody(body) : parseSearch(search), caller);
  checkHttpRules(request, prepared.operation);

  // However large one request is, it leaves room for more from the same caller.
  const mostUnits = Math.ceil(endpoint.maxInFlight / (isKey(caller) ? 8 : 32));
  const units = unitsOf(prepared, (body ?? search).length);
  const release = inFlight.hold(caller, Math.min(units, mostUnits));
  let resource: Versioned | undefined;
  let result: FormattedExecutionResult;
  try {
    result = await apollo.run({
      prepared,
      services,
      caller,
      trace,
      ifMatch: parseIfMatch(request.headers["if-match"]),
      onResource: (yielded) => (resource = yielded),
    });
  } finally {
    release();
  }

  const reply = toReply(result);
  if (!resource || !prepared.operation.onlyField || result.errors) return reply;
  const isQuery = prepared.operation.type === OperationTypeNode.QUERY;
  const etag = etagOf(resource, isQuery ? reply.body : undefined);
  const unchanged = isListed(etag, request.headers["if-none-match"]);
  return { status: unchanged ? 304 : 200, headers: { etag }, body: reply.body };
}

let socketsRead: Promise<void> | undefined;

/**
 * Resolves once this turn of the event loop has read all its sockets. The requests of one turn then
 * pass through each later step together, while its code is in the CPU's cache. In a rush this saves
 * 12 µs of about 100 a request.
 */
function afterSocketReads(): Promise<void> {
  return (socketsRead ??= new Promise((resolve) =>
    setImmediate(() => {
      socketsRead = undefined;
      resolve();
    }),
  ));
}

/** A running request keeps its parsed variables, its syntax tree and its answer in memory. */
function unitsOf({ cost, document, operation }: Prepared, requestBytes: number): number {
  // A compiled document has recurred, so it is shared with other requests.
  return (
    1 + cost / 100 + requestBytes / 4_096 + (operation.compiled ? 0 : document.bytes / 262_144)
  );
}

function checkHttpRules(
  { method, headers }: IncomingMessage,
  { type, onlyField }: Operation,
): void {
  const isMutation = type === OperationTypeNode.MUTATION;
  if (isMutation && method !== "POST") {
    throw new HttpFault(405, "A mutation must be sent by POST.", { allow: "POST" });
  }
  if (type === OperationTypeNode.SUBSCRIPTION) {
    throw new HttpFault(400, "A subscription needs a WebSocket that speaks graphql-transport-ws.");
  }
  const hasTarget = isMutation && onlyField && !UNTARGETED_MUTATIONS.has(onlyField);
  if (headers["if-match"] !== undefined && !hasTarget) {
    throw new HttpFault(
      400,
      "If-Match needs a mutation with one field that changes one existing coupon or claim.",
    );
  }
  if (headers["if-none-match"] !== undefined && method === "POST") {
    throw new Fault("PRECONDITION_FAILED", "If-None-Match works only on a GET. Nothing was run.");
  }
}

/** When errors leave no data, the status says why, for the sake of proxies and retrying clients. */
function toReply({ data, errors }: FormattedExecutionResult): Reply & { body: string } {
  const isAnswered = ([key, value]: [string, unknown]) => value !== null && key !== "__typename";
  const ranForGood = ({ extensions }: GraphQLFormattedError) =>
    extensions?.mutationRan && !extensions.retryable;
  if (!errors || Object.entries(data ?? {}).some(isAnswered) || errors.some(ranForGood)) {
    return { status: 200, headers: {}, body: JSON.stringify({ data, errors }) };
  }
  return { ...failureOf(errors), body: JSON.stringify({ errors }) };
}
