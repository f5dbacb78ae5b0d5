import { ApolloServer } from "@apollo/server";
import {
  ApolloServerPluginCacheControlDisabled,
  ApolloServerPluginInlineTraceDisabled,
  ApolloServerPluginLandingPageDisabled,
  ApolloServerPluginSchemaReportingDisabled,
  ApolloServerPluginUsageReportingDisabled,
} from "@apollo/server/plugin/disabled";
import type { GraphQLSchema } from "graphql";
import type { Logger } from "../telemetry/log.ts";
import type { Context } from "./context.ts";
import type { FormatError } from "./errors.ts";
import { createExecutor } from "./executor.ts";

export async function startApollo(
  schema: GraphQLSchema,
  formatError: FormatError,
  log: Logger,
): Promise<ApolloServer<Context>> {
  const execute = createExecutor(schema);
  const apollo = new ApolloServer<Context>({
    // A gateway is Apollo's one way to plug in another executor.
    gateway: {
      onSchemaLoadOrUpdate(listener) {
        listener({ apiSchema: schema, coreSupergraphSdl: "" });
        return () => undefined;
      },
      load: async () => ({ executor: execute }),
      stop: async () => undefined,
    },
    // These would phone home, load from a CDN, or add a hook to every request.
    plugins: [
      ApolloServerPluginCacheControlDisabled(),
      ApolloServerPluginInlineTraceDisabled(),
      ApolloServerPluginLandingPageDisabled(),
      ApolloServerPluginSchemaReportingDisabled(),
      ApolloServerPluginUsageReportingDisabled(),
    ],
    formatError: (_, error) => formatError(error),
    introspection: true,
    persistedQueries: false,
    stopOnTerminationSignals: false,
    logger: log,
  });
  await apollo.start();
  return apollo;
}
