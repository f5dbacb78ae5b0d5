import { HeaderMap, type ApolloServerPlugin, type GraphQLRequestListener } from "@apollo/server";
import { execute, OperationTypeNode, type ExecutionResult, type GraphQLSchema } from "graphql";
import type { Context } from "./context.ts";
import type { Prepared } from "./documents.ts";
import { noteIfMutationRan, type FormatError } from "./errors.ts";
import type { CpuBudget } from "./limits/cpu-budget.ts";

export type RunContext = Context & { prepared: Prepared };

/** Apollo copies the context that it is given, so the real one travels inside it. */
export interface ApolloContext {
  context: RunContext;
}

export interface ExecutorParts {
  schema: GraphQLSchema;
  onBudget: CpuBudget;
  formatError: FormatError;
}

/** Compiling takes as long as dozens of runs, so it is kept for operations that recur. */
export const RUNS_BEFORE_COMPILING = 10;

/** Gives Apollo the validated document, and runs the operation: compiled if it has been. */
export function executorPlugin({
  schema,
  onBudget,
  formatError,
}: ExecutorParts): ApolloServerPlugin<ApolloContext> {
  async function interpret(contextValue: RunContext): Promise<ExecutionResult> {
    const { document, operation, variables: variableValues } = contextValue.prepared;
    const args = { schema, document: document.ast, operationName: operation.name, variableValues };
    try {
      return await onBudget(contextValue.caller, () => execute({ ...args, contextValue }));
    } catch (error) {
      return { errors: [error] } as ExecutionResult;
    }
  }

  const http = { headers: new HeaderMap() };
  const listener: GraphQLRequestListener<ApolloContext> = {
    async responseForOperation({ contextValue: { context } }) {
      const { operation, variables } = context.prepared;
      const { data, errors } = await (operation.compiled?.(context, variables) ??
        interpret(context));
      const shown = errors?.map((error) => formatError(error, context.trace));
      const isMutation = operation.type === OperationTypeNode.MUTATION;
      const singleResult = { data, errors: isMutation ? shown?.map(noteIfMutationRan) : shown };
      return { http, body: { kind: "single", singleResult } };
    },
  };
  return {
    async requestDidStart(request) {
      // Apollo parses and validates only a request that has no document yet.
      const { document } = request.contextValue.context.prepared;
      (request as { document?: unknown }).document = document.ast;
      return listener;
    },
  };
}
