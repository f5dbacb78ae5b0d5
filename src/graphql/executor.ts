import { execute, type DocumentNode, type ExecutionResult, type GraphQLSchema } from "graphql";
import { LRUCache } from "lru-cache/raw";
import { compile, type Compiled } from "./compile.ts";

interface Execution {
  document: DocumentNode;
  queryHash: string;
  request: { operationName?: string; variables?: Record<string, unknown> };
  context: object;
}

/** Compiling takes as long as dozens of runs, so it is kept for documents that recur. */
export const RUNS_BEFORE_COMPILING = 10;
const OPERATIONS_KEPT = 200;

export function createExecutor(
  schema: GraphQLSchema,
): (execution: Execution) => Promise<ExecutionResult> {
  const operations = new LRUCache<string, { runs: number; compiled?: Compiled }>({
    max: OPERATIONS_KEPT,
  });

  function compiledFor({ document, queryHash, request }: Execution): Compiled | undefined {
    const key = queryHash + (request.operationName ?? "");
    const operation = operations.get(key) ?? { runs: 0 };
    operation.runs += 1;
    if (operation.runs === 1) operations.set(key, operation);
    if (operation.runs === RUNS_BEFORE_COMPILING) {
      operation.compiled = compile(schema, document, request.operationName);
    }
    return operation.compiled;
  }

  return async (execution) => {
    const { document, request, context } = execution;
    const result = await compiledFor(execution)?.(context, request.variables);
    if (result) return result;
    const { operationName, variables: variableValues } = request;
    return execute({ schema, document, operationName, variableValues, contextValue: context });
  };
}
