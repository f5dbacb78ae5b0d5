import type { IncomingMessage } from "node:http";
import { locatedError } from "graphql";
import { CloseCode, makeServer, type Server } from "graphql-ws";
import type { WebSocket } from "ws";
import { requireKnown, type Caller } from "../../domain/caller.ts";
import { LIMITS } from "../../domain/limits.ts";
import type { FormatError } from "../../graphql/errors.ts";
import { tooComplex } from "../../graphql/limits/document.ts";
import type { PrepareSubscription } from "../../graphql/prepare-subscription.ts";
import type { Services } from "../../services/services.ts";
import type { Authenticate } from "../../auth/credentials.ts";

export interface ProtocolParts {
  services: Services;
  authenticate: Authenticate;
  prepare: PrepareSubscription;
  formatError: FormatError;
}

export interface Connection {
  socket: WebSocket;
  request: IncomingMessage;
  caller: Caller;
  expiry?: NodeJS.Timeout;
}

const INIT_TIMEOUT_MS = 5_000;
/** A longer delay overflows, and the timer fires at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;
const TRY_AGAIN_LATER = 1013;
/** A close frame has room for this many bytes of reason. */
const LONGEST_REASON = 123;

/** The graphql-transport-ws conversation, held to the same rules as a request over HTTP. */
export function createProtocol(parts: ProtocolParts): Server<Connection> {
  const { services, authenticate, prepare, formatError } = parts;
  return makeServer<Record<string, unknown>, Connection>({
    connectionInitWaitTimeout: INIT_TIMEOUT_MS,

    async onConnect({ connectionParams = {}, extra: connection }) {
      try {
        const caller = await authenticate(credentialOf(connectionParams, connection.request));
        requireKnown(caller);
        connection.caller = caller;
        if (caller.role === "user") closeAt(caller.expiresAt, connection);
        return true;
      } catch (error) {
        const { message, extensions } = formatError(error);
        const code = extensions?.code === "UNAUTHENTICATED" ? CloseCode.Forbidden : TRY_AGAIN_LATER;
        connection.socket.close(code, message.replace(/[^ -~]/g, "?").slice(0, LONGEST_REASON));
        return false;
      }
    },

    onSubscribe({ subscriptions, extra: { caller } }, _id, { query, operationName, variables }) {
      try {
        if (Object.keys(subscriptions).length > LIMITS.socketSubscriptions) {
          throw tooComplex("subscriptions on one socket", LIMITS.socketSubscriptions);
        }
        return prepare(
          { query, operationName: operationName || undefined, variables: variables ?? undefined },
          { services, caller },
        );
      } catch (error) {
        return [locatedError(error, undefined)];
      }
    },

    onNext: (_context, _id, _payload, _args, { data, errors }) => ({
      data,
      errors: errors?.map(formatError),
    }),
    // What was thrown arrives wrapped, and the wrapper would pass for a fault of the document.
    onError: (_context, _id, _payload, errors) =>
      errors.map((error) => formatError(error.originalError ?? error)),
    onClose: ({ extra }) => clearTimeout(extra.expiry),
  });
}

/** A browser cannot set a header on a WebSocket, so the first message may carry it instead. */
function credentialOf(
  params: Record<string, unknown>,
  { headers }: IncomingMessage,
): string | undefined {
  const [, given] = Object.entries(params).find(([key]) => /^authorization$/i.test(key)) ?? [];
  return typeof given === "string" ? given : headers.authorization;
}

/** Clients reconnect after this code, and can bring a fresh token. */
function closeAt(expiresAt: number, connection: Connection): void {
  const { socket } = connection;
  if (socket.readyState !== socket.OPEN) return;
  const left = expiresAt - Date.now();
  if (left <= 0) return socket.close(CloseCode.Forbidden, "The token has expired.");
  connection.expiry = setTimeout(closeAt, Math.min(left, LONGEST_TIMER_MS), expiresAt, connection);
}
