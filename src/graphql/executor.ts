import { execute, type DocumentNode, type ExecutionResult, type GraphQLSchema } from "graphql";
import { compileQuery, isCompiledQuery, type CompiledQuery } from "graphql-jit";
import { LRUCache } from "lru-cache/raw";

interface Execution {
  document: DocumentNode;
  queryHash: string;
  request: { operationName?: string; variables?: Record<string, unknown> };
  context: object;
}

/** Compiling takes as long as dozens of runs, so it is kept for short documents that recur. */
const RUNS_BEFORE_COMPILING = 10;
const LONGEST_COMPILED_SOURCE = 8_000;
const OPERATIONS_KEPT = 200;

export function createExecutor(
  schema: GraphQLSchema,
): (execution: Execution) => Promise<ExecutionResult> {
  const operations = new LRUCache<string, { runs: number; compiled?: CompiledQuery }>({
    max: OPERATIONS_KEPT,
  });

  function compiledFor({ document, queryHash, request }: Execution): CompiledQuery | undefined {
    const key = queryHash + (request.operationName ?? "");
    const operation = operations.get(key) ?? { runs: 0 };
    operation.runs += 1;
    if (operation.runs === 1) operations.set(key, operation);
    if (
      operation.runs === RUNS_BEFORE_COMPILING &&
      (document.loc?.end ?? 0) <= LONGEST_COMPILED_SOURCE
    ) {
      const compiled = compileQuery(schema, document, request.operationName);
      if (isCompiledQuery(compiled)) operation.compiled = compiled;
    }
    return operation.compiled;
  }

  return async (execution) => {
    const { document, request, context } = execution;
    const result = await compiledFor(execution)?.query(undefined, context, request.variables);
    if (result && "data" in result) return result;
    // No data means bad variables, and nothing has run. Apollo knows only graphql-js's words for that.
    const { operationName, variables: variableValues } = request;
    return execute({ schema, document, operationName, variableValues, contextValue: context });
  };
}
