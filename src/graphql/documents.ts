import { hash } from "node:crypto";
import { GraphQLError, type GraphQLSchema } from "graphql";
import { LRUCache } from "lru-cache/raw";
import { isKey, type Caller } from "../domain/caller.ts";
import { Fault } from "../domain/fault.ts";
import { LIMITS } from "../domain/limits.ts";
import { analyse, type Document, type Operation } from "./analyse.ts";
import { compile } from "./compile.ts";
import { RUNS_BEFORE_COMPILING } from "./executor.ts";
import type { Variables } from "./limits/cost.ts";
import type { CpuBudget } from "./limits/cpu-budget.ts";
import { tooComplex } from "./limits/document.ts";

export interface GraphqlRequest {
  /** Absent if `persistedHash` stands for it. */
  query?: string;
  /** The SHA-256 of an automatic persisted query. */
  persistedHash?: string;
  operationName?: string;
  variables?: Variables;
}

/** A request that is valid and within its caller's limits. */
export interface Prepared {
  document: Document;
  operation: Operation;
  variables: Variables;
  cost: number;
}

/** Throws if the request is invalid or over a limit. Nothing is run. */
export type Prepare = (request: GraphqlRequest, caller: Caller) => Prepared;

interface Cache {
  documents: LRUCache<string, Document>;
  queriesByHash: LRUCache<string, string>;
}

const MIB = 1024 * 1024;
const LARGEST_COMPILED_BYTES = 4 * MIB;
/** The longest that can be valid: a key's list of codes, or else metadata, at two bytes an item. */
const LONGEST_LIST = { key: LIMITS.codesPerCall, other: LIMITS.metadataBytes / 2 };

/**
 * Holds all that is kept of documents, for HTTP and WebSocket alike. Keys, users and anonymous
 * callers each have a cache, so that none can evict another's documents.
 */
export function createPreparer(schema: GraphQLSchema, onBudget: CpuBudget): Prepare {
  const forKeys = createCache(64 * MIB);
  const forUsers = createCache(32 * MIB);
  const forAnonymous = createCache(2 * MIB);

  function compileIfRecurring(
    { documents }: Cache,
    document: Document,
    operation: Operation,
    caller: Caller,
  ): void {
    if (operation.runs >= RUNS_BEFORE_COMPILING || ++operation.runs < RUNS_BEFORE_COMPILING) return;
    // What is compiled runs outside the CPU budget, so all that anyone may run stays uncompiled.
    if (caller.role === "nobody" || operation.introspects) return;
    if (operation.type === "subscription" || operation.compiledBytes > LARGEST_COMPILED_BYTES)
      return;
    try {
      operation.compiled = onBudget(caller, () => compile(schema, document.ast, operation.name));
    } catch (error) {
      // One user's spent budget must not leave it uncompiled for the rest.
      operation.runs = 0;
      throw error;
    }
    if (!operation.compiled) return;
    // The cache weighs an entry only as it is added.
    documents.delete(document.query);
    document.bytes += operation.compiledBytes;
    documents.set(document.query, document);
  }

  return (request, caller) => {
    const { persistedHash, operationName, variables } = request;
    const hasKey = isKey(caller);
    const cache = hasKey ? forKeys : caller.role === "user" ? forUsers : forAnonymous;
    const query = request.query ?? cache.queriesByHash.get(persistedHash ?? "");
    if (query === undefined) {
      // Clients know this message and code, and answer by sending the query.
      throw requestError("PERSISTED_QUERY_NOT_FOUND", "PersistedQueryNotFound");
    }

    let document = cache.documents.get(query);
    if (!document) {
      document = onBudget(caller, () => analyse(schema, query));
      cache.documents.set(document.query, document);
    }
    if (persistedHash && request.query) persist(cache, persistedHash, document.query);

    const operation = findOperation(document, operationName);
    if (variables) checkLists(variables, LONGEST_LIST[hasKey ? "key" : "other"]);
    const budget = hasKey ? "keyCost" : "userCost";
    const cost = operation[budget](variables);
    if (cost > LIMITS[budget]) throw tooComplex(`cost, with ${cost}`, LIMITS[budget]);
    compileIfRecurring(cache, document, operation, caller);
    return { document, operation, variables, cost };
  };
}

function createCache(bytes: number): Cache {
  return {
    documents: new LRUCache({ maxSize: bytes, sizeCalculation: (document) => document.bytes }),
    queriesByHash: new LRUCache({
      maxSize: bytes / 8,
      sizeCalculation: (query) => 300 + 2 * query.length,
    }),
  };
}

function persist({ queriesByHash }: Cache, claimedHash: string, query: string): void {
  const realHash = hash("sha256", query);
  if (realHash !== claimedHash) {
    throw new Fault(
      "BAD_REQUEST",
      "`sha256Hash` is not the SHA-256 of `query`, in lower-case hex.",
    );
  }
  queriesByHash.set(realHash, query);
}

function findOperation({ operations }: Document, name: string | undefined): Operation {
  const only = operations.length === 1 ? operations[0] : undefined;
  const found = name === undefined ? only : operations.find((it) => it.name === name);
  if (found) return found;
  const message = "`operationName` must name one of the document's operations.";
  throw requestError("OPERATION_RESOLUTION_FAILURE", message);
}

/** GraphQL coerces a variable item by item, even for a field that is skipped. */
function checkLists(variables: Record<string, unknown>, longest: number): void {
  for (const name in variables) {
    const value = variables[name];
    if (Array.isArray(value) && value.length > longest) {
      throw tooComplex(`a list: it has ${value.length} items`, longest);
    }
  }
}

function requestError(code: string, message: string): GraphQLError {
  return new GraphQLError(message, { extensions: { code } });
}
