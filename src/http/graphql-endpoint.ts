import type { IncomingMessage } from "node:http";
import type { ApolloServer } from "@apollo/server";
import {
  OperationTypeNode,
  type FormattedExecutionResult,
  type GraphQLFormattedError,
} from "graphql";
import { isKey, type Caller } from "../domain/caller.ts";
import { Fault } from "../domain/fault.ts";
import { LIMITS } from "../domain/limits.ts";
import type { Context, Versioned } from "../graphql/context.ts";
import { UNTARGETED_MUTATIONS } from "../graphql/if-match.ts";
import type { GraphqlRequest, Inspection } from "../graphql/limits/inspect.ts";
import type { Services } from "../services/services.ts";
import type { Ticket } from "./admission.ts";
import { joinCohort } from "./cohort.ts";
import type { Authenticate } from "../auth/credentials.ts";
import { etagOf, isListed, parseIfMatch } from "./etags.ts";
import { failureOf, HttpFault, type Headers } from "./http-fault.ts";
import { readPost, readSearch } from "./read-request.ts";

export interface Reply {
  status: number;
  headers: Headers;
  body: string;
}

export interface Endpoint {
  apollo: ApolloServer<Context>;
  services: Services;
  authenticate: Authenticate;
  inspect(request: GraphqlRequest, caller: Caller): Inspection;
}

/** How much of a body, and how much cost, weighs as much as one small request. */
const BYTES_PER_UNIT = 8 * 1024;
const COST_PER_UNIT = 100;

/** Everything that can refuse a request does so before Apollo runs it. */
export async function answerGraphql(
  { apollo, services, authenticate, inspect }: Endpoint,
  request: IncomingMessage,
  search: string,
  ticket: Ticket,
): Promise<Reply> {
  await joinCohort();
  const caller = await authenticate(request.headers.authorization);
  const isPost = request.method === "POST";
  const operation = isPost ? await readBodyOf(caller, request, ticket) : readSearch(search);
  const inspection = inspect(operation, caller);
  checkHttpRules(request, inspection);
  ticket.take(1 + inspection.cost / COST_PER_UNIT);

  const ifMatch = request.headers["if-match"];
  let resource: Versioned | undefined;
  const contextValue: Context = {
    services,
    caller,
    ifMatch: ifMatch === undefined ? undefined : parseIfMatch(ifMatch),
    onResource: (yielded) => (resource = yielded),
  };
  const { body } = await apollo.executeOperation(operation, { contextValue });
  const result = (body as { singleResult: FormattedExecutionResult }).singleResult;

  const reply = toReply(result);
  if (!resource || !inspection.onlyField || result.errors) return reply;
  const etag = etagOf(resource, reply.body);
  const known = request.headers["if-none-match"];
  const unchanged = known !== undefined && isListed(etag, known);
  return { status: unchanged ? 304 : 200, headers: { etag }, body: reply.body };
}

function readBodyOf(
  caller: Caller,
  request: IncomingMessage,
  ticket: Ticket,
): Promise<GraphqlRequest> {
  // A small body takes no capacity until it is whole, or slow strangers could hold all of it.
  if (!isKey(caller)) return readPost(request, LIMITS.userBodyBytes);
  ticket.take(Number(request.headers["content-length"] ?? LIMITS.userBodyBytes) / BYTES_PER_UNIT);
  return readPost(request, LIMITS.keyBodyBytes);
}

function checkHttpRules(
  { method, headers }: IncomingMessage,
  { type, onlyField }: Inspection,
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
function toReply({ data, errors }: FormattedExecutionResult): Reply {
  const isAnswered = ([key, value]: [string, unknown]) => value !== null && key !== "__typename";
  const ranForGood = ({ extensions }: GraphQLFormattedError) =>
    extensions?.mutationRan && !extensions.retryable;
  if (!errors || Object.entries(data ?? {}).some(isAnswered) || errors.some(ranForGood)) {
    return { status: 200, headers: {}, body: JSON.stringify({ data, errors }) };
  }
  return { ...failureOf(errors), body: JSON.stringify({ errors }) };
}
