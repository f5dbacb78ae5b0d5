import {
  ApolloClient,
  ApolloLink,
  HttpLink,
  InMemoryCache,
  makeVar,
  ServerError,
} from "@apollo/client";
import { SetContextLink } from "@apollo/client/link/context";
import { RetryLink } from "@apollo/client/link/retry";
import { GraphQLWsLink } from "@apollo/client/link/subscriptions";
import { createClient } from "graphql-ws";
import { getSession } from "./session.ts";

export const isLive = makeVar(false);

const credentials = async () => ({ authorization: `Bearer ${(await getSession()).token}` });

export function createApollo(api: string): ApolloClient {
  const socket = createClient({
    url: api.replace(/^http/, "ws"),
    connectionParams: credentials,
    shouldRetry: () => true,
    retryAttempts: Infinity,
    // Spread out, so that a restart does not bring every shopper back in the same instant.
    retryWait: () => new Promise((resolve) => setTimeout(resolve, 1000 + Math.random() * 2000)),
    on: { connected: () => isLive(true), closed: () => isLive(false) },
  });

  const http = ApolloLink.from([
    // Sending a claim again is safe, because it carries the same idempotency key.
    new RetryLink({
      attempts: { max: 3, retryIf: (error) => !ServerError.is(error) || error.statusCode >= 500 },
    }),
    new SetContextLink(async () => ({ headers: await credentials() })),
    new HttpLink({ uri: api }),
  ]);

  return new ApolloClient({
    cache: new InMemoryCache(),
    link: ApolloLink.split(
      ({ operationType }) => operationType === "subscription",
      new GraphQLWsLink(socket),
      http,
    ),
  });
}
