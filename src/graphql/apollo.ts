import {
  ApolloServer,
  HeaderMap,
  type ApolloServerPlugin,
  type GraphQLRequestListener,
} from "@apollo/server";
import {
  ApolloServerPluginCacheControlDisabled,
  ApolloServerPluginInlineTraceDisabled,
  ApolloServerPluginLandingPageDisabled,
  ApolloServerPluginSchemaReportingDisabled,
  ApolloServerPluginUsageReportingDisabled,
} from "@apollo/server/plugin/disabled";
import { OperationTypeNode, type GraphQLSchema } from "graphql";
import type { Logger } from "../telemetry/log.ts";
import type { Context } from "./context.ts";
import { noteIfMutationRan, type FormatError } from "./errors.ts";
import { createExecutor } from "./executor.ts";
import { forgetText } from "./limits/locations.ts";

export async function startApollo(
  schema: GraphQLSchema,
  formatError: FormatError,
  log: Logger,
): Promise<ApolloServer<Context>> {
  const apollo = new ApolloServer<Context>({
    schema,
    plugins: [
      executorPlugin(schema, formatError),
      // These would phone home, load from a CDN, or add a hook to every field.
      ApolloServerPluginCacheControlDisabled(),
      ApolloServerPluginInlineTraceDisabled(),
      ApolloServerPluginLandingPageDisabled(),
      ApolloServerPluginSchemaReportingDisabled(),
      ApolloServerPluginUsageReportingDisabled(),
    ],
    formatError: (_, error) => formatError(error),
    validationRules: [forgetText],
    introspection: true,
    persistedQueries: false,
    stopOnTerminationSignals: false,
    logger: log,
  });
  await apollo.start();
  return apollo;
}

/** Apollo parses, validates and caches a document. This runs it, compiled if it recurs. */
function executorPlugin(
  schema: GraphQLSchema,
  formatError: FormatError,
): ApolloServerPlugin<Context> {
  const execute = createExecutor(schema);
  const http = { headers: new HeaderMap() };
  const listener: GraphQLRequestListener<Context> = {
    async responseForOperation({ operation, document, queryHash, request, contextValue }) {
      // Apollo has its own words for an operation that the document does not hold.
      if (!operation) return null;
      const { data, errors } = await execute({
        document,
        queryHash: queryHash as string,
        request,
        context: contextValue,
      });
      const shown = errors?.map(formatError);
      const isMutation = operation.operation === OperationTypeNode.MUTATION;
      const singleResult = { data, errors: isMutation ? shown?.map(noteIfMutationRan) : shown };
      return { http, body: { kind: "single", singleResult } };
    },
  };
  return { requestDidStart: async () => listener };
}
