import { ApolloServer } from "@apollo/server";
import {
  ApolloServerPluginCacheControlDisabled,
  ApolloServerPluginInlineTraceDisabled,
  ApolloServerPluginLandingPageDisabled,
  ApolloServerPluginSchemaReportingDisabled,
  ApolloServerPluginUsageReportingDisabled,
} from "@apollo/server/plugin/disabled";
import type { FormattedExecutionResult } from "graphql";
import type { Logger } from "../telemetry/log.ts";
import { executorPlugin, type ExecutorParts, type RunContext } from "./executor.ts";

export interface Apollo {
  run(context: RunContext): Promise<FormattedExecutionResult>;
  stop(): Promise<void>;
}

export async function startApollo(parts: ExecutorParts, log: Logger): Promise<Apollo> {
  const server = new ApolloServer<RunContext>({
    schema: parts.schema,
    plugins: [
      executorPlugin(parts),
      // These would phone home, load from a CDN, or add a hook to every field.
      ApolloServerPluginCacheControlDisabled(),
      ApolloServerPluginInlineTraceDisabled(),
      ApolloServerPluginLandingPageDisabled(),
      ApolloServerPluginSchemaReportingDisabled(),
      ApolloServerPluginUsageReportingDisabled(),
    ],
    // documents.ts keeps both. Apollo's caches are shared by all callers, and its weighing of a
    // document leaves out the tokens, which can be a thousand times the rest.
    documentStore: null,
    persistedQueries: false,
    introspection: true,
    stopOnTerminationSignals: false,
    logger: log,
  });
  await server.start();
  return {
    async run(contextValue) {
      const { document, operation, variables } = contextValue.prepared;
      const request = { query: document.query, operationName: operation.name, variables };
      const { body } = await server.executeOperation(request, { contextValue });
      return (body as { singleResult: FormattedExecutionResult }).singleResult;
    },
    stop: () => server.stop(),
  };
}
