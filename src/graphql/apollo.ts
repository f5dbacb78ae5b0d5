import { ApolloServer, type GraphQLResponse } from "@apollo/server";
import {
  ApolloServerPluginCacheControlDisabled,
  ApolloServerPluginInlineTraceDisabled,
  ApolloServerPluginLandingPageDisabled,
  ApolloServerPluginSchemaReportingDisabled,
  ApolloServerPluginUsageReportingDisabled,
} from "@apollo/server/plugin/disabled";
import type { FormattedExecutionResult } from "graphql";
import type { Logger } from "../telemetry/log.ts";
import {
  executorPlugin,
  type ApolloContext,
  type ExecutorParts,
  type RunContext,
} from "./executor.ts";

export interface Apollo {
  run(context: RunContext): Promise<FormattedExecutionResult>;
  stop(): Promise<void>;
}

/**
 * Apollo hashes the text of every request that has one, which takes 5 µs. So each goes as a persisted
 * query instead. The text is never read, because `executorPlugin` supplies the document.
 */
const PERSISTED = { persistedQuery: { version: 1, sha256Hash: "prepared" } };
const found = Promise.resolve("# Prepared by documents.ts.");
const preparedQueries = { get: () => found, set: async () => {}, delete: async () => {} };

export async function startApollo(parts: ExecutorParts, log: Logger): Promise<Apollo> {
  const plugins = [
    executorPlugin(parts),
    // These would phone home, load from a CDN, or add a hook to every field.
    ApolloServerPluginCacheControlDisabled(),
    ApolloServerPluginInlineTraceDisabled(),
    ApolloServerPluginLandingPageDisabled(),
    ApolloServerPluginSchemaReportingDisabled(),
    ApolloServerPluginUsageReportingDisabled(),
  ];
  const server = new ApolloServer<ApolloContext>({
    schema: parts.schema,
    plugins,
    // documents.ts keeps both. Apollo's caches are shared by all callers, and its weighing of a
    // document leaves out the tokens, which can be a thousand times the rest.
    documentStore: null,
    persistedQueries: { cache: preparedQueries },
    introspection: true,
    stopOnTerminationSignals: false,
    logger: log,
  });
  await server.start();
  // The `Disabled` plugins matter only at the start, yet each would cost every request a promise.
  plugins.length = 1;
  return {
    run(context) {
      const { operation, variables } = context.prepared;
      // Apollo copies it and sets `query`, which is slow if that is a new property.
      const request = {
        query: undefined,
        extensions: PERSISTED,
        operationName: operation.name,
        variables,
      };
      return server.executeOperation(request, { contextValue: { context } }).then(resultOf);
    },
    stop: () => server.stop(),
  };
}

function resultOf({ body }: GraphQLResponse): FormattedExecutionResult {
  return (body as { singleResult: FormattedExecutionResult }).singleResult;
}
