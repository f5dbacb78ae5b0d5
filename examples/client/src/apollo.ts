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
import { createClient, type Client } from "graphql-ws";
import { getSession, TIMEOUT_MS } from "./session.ts";

export const isSocketUp = makeVar(false);

/** For the lists, which have no subscription. Polling also brings them back after an outage. */
export const POLLED = {
  pollInterval: 5000,
  skipPollAttempt: () => document.hidden,
  // An error then stays on screen until a poll succeeds.
  notifyOnNetworkStatusChange: false,
};

const credentials = async (): Promise<Record<string, string>> => ({
  authorization: `Bearer ${(await getSession()).token}`,
});

export function createApollo(api: string): ApolloClient {
  const http = ApolloLink.from([
    // Sending a claim again is safe, because it carries the same idempotency key.
    new RetryLink({
      attempts: {
        max: 3,
        retryIf: (error, { operationType }) =>
          operationType === "mutation" && (!ServerError.is(error) || error.statusCode >= 500),
      },
    }),
    new SetContextLink(async () => ({ headers: await credentials() })),
    new HttpLink({
      uri: api,
      fetch: (url, init) => fetch(url, { ...init, signal: AbortSignal.timeout(TIMEOUT_MS) }),
    }),
  ]);

  return new ApolloClient({
    cache: new InMemoryCache(),
    link: ApolloLink.split(
      ({ operationType }) => operationType === "subscription",
      new GraphQLWsLink(createSocket(api)),
      http,
    ),
  });
}

function createSocket(api: string): Client {
  // A socket to a service that hangs stays open, so one that does not answer in time is given up.
  let deadline: number | undefined;
  function expectAnswer(): void {
    deadline = setTimeout(() => socket.terminate(), TIMEOUT_MS);
  }
  function setUp(isUp: boolean): void {
    clearTimeout(deadline);
    isSocketUp(isUp);
  }

  const socket = createClient({
    url: api.replace(/^http/, "ws"),
    connectionParams: credentials,
    keepAlive: TIMEOUT_MS,
    shouldRetry: () => true,
    retryAttempts: Infinity,
    // Spread out, so that a restart does not bring every shopper back in the same instant.
    retryWait: () => new Promise((resolve) => setTimeout(resolve, 1000 + Math.random() * 2000)),
    on: {
      connecting: expectAnswer,
      ping: (received) => received || expectAnswer(),
      connected: () => setUp(true),
      pong: (received) => received && setUp(true),
      closed: () => setUp(false),
    },
  });
  return socket;
}
