import { locatedError, type GraphQLSchema } from "graphql";
import { CloseCode, makeServer, type Server, type SubscribePayload } from "graphql-ws";
import type { WebSocket } from "ws";
import type { Authenticate } from "../../auth/credentials.ts";
import { requireKnown, storedKeyId, type Caller } from "../../domain/caller.ts";
import { LIMITS } from "../../domain/limits.ts";
import type { Context } from "../../graphql/context.ts";
import { formatAll, type FormatError } from "../../graphql/errors.ts";
import { tooComplex } from "../../graphql/limits/document.ts";
import type { Services } from "../../services/services.ts";
import type { Trace } from "../../telemetry/log.ts";
import type { AdmitSubscription } from "./subscriptions.ts";

export interface ProtocolParts {
  schema: GraphQLSchema;
  services: Services;
  authenticate: Authenticate;
  admit: AdmitSubscription;
  formatError: FormatError;
  signInTimeoutMs: number;
}

export interface Connection {
  socket: WebSocket;
  trace: Trace;
  /** The header of the upgrade request. */
  authorization: string | undefined;
  caller: Caller;
  /** Counts the socket as the caller's. Throws if they have no room for it. */
  signIn(caller: Caller): void;
  /** How to give back the memory of each subscription that has not ended. */
  held: Map<SubscribePayload, () => void>;
  expiry?: NodeJS.Timeout;
}

/** A longer delay overflows, and the timer fires at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;
export const TRY_AGAIN_LATER = 1013;
/** A close frame has room for this many bytes of reason. */
const LONGEST_REASON = 123;

/** The graphql-transport-ws conversation, held to the same rules as a request over HTTP. */
export function createProtocol(parts: ProtocolParts): Server<Connection> {
  const { schema, services, authenticate, admit, formatError } = parts;
  return makeServer<Record<string, unknown>, Connection>({
    connectionInitWaitTimeout: parts.signInTimeoutMs,

    async onConnect(context) {
      const { connectionParams = {}, extra: connection } = context;
      // graphql-ws would keep them, however large, for as long as the socket is open.
      Object.assign(context, { connectionParams: undefined });
      function refuse(error: unknown): void {
        const { message, extensions } = formatError(error, connection.trace);
        const code = extensions?.code === "UNAUTHENTICATED" ? CloseCode.Forbidden : TRY_AGAIN_LATER;
        connection.socket.close(code, message.replace(/[^ -~]/g, "?").slice(0, LONGEST_REASON));
      }
      try {
        const caller = await authenticate(credentialOf(connectionParams, connection));
        requireKnown(caller);
        connection.signIn(caller);
        connection.caller = caller;
        if (caller.role === "user") closeAt(caller.expiresAt, connection);
        const { socket } = connection;
        const keyId = storedKeyId(caller);
        if (keyId && socket.readyState === socket.OPEN) {
          socket.once("close", services.activeKeys.watch(keyId, refuse));
        }
        return true;
      } catch (error) {
        refuse(error);
        return false;
      }
    },

    onSubscribe({ subscriptions, extra: { caller, trace, held } }, id, payload) {
      try {
        if (Object.keys(subscriptions).length > LIMITS.socketSubscriptions) {
          throw tooComplex("subscriptions on one socket", LIMITS.socketSubscriptions);
        }
        const { document, operation, variables, release } = admit(caller, id, payload);
        held.set(payload, release);
        return {
          schema,
          document: document.ast,
          operationName: operation.name,
          variableValues: variables,
          contextValue: { services, caller, trace } satisfies Context,
        };
      } catch (error) {
        return [locatedError(error, undefined)];
      }
    },

    onNext: ({ extra: { trace } }, _id, _payload, _args, { data, errors }) => ({
      data,
      errors: errors?.map((error) => formatError(error, trace)),
    }),
    // What was thrown arrives wrapped, and the wrapper would pass for a fault of the document.
    onError: ({ extra: { trace } }, _id, _payload, errors) =>
      errors.flatMap((error) => formatAll(formatError, error.originalError ?? error, trace)),
    onComplete({ extra: { held } }, _id, payload) {
      held.get(payload)?.();
      held.delete(payload);
    },
    onClose({ extra: { held, expiry } }) {
      clearTimeout(expiry);
      for (const release of held.values()) release();
      held.clear();
    },
  });
}

/** A browser cannot set a header on a WebSocket, so the first message may carry it instead. */
function credentialOf(
  params: Record<string, unknown>,
  { authorization }: Connection,
): string | undefined {
  const [, given] = Object.entries(params).find(([key]) => /^authorization$/i.test(key)) ?? [];
  return typeof given === "string" ? given : authorization;
}

/** Clients reconnect after this code, and can bring a fresh token. */
function closeAt(expiresAt: number, connection: Connection): void {
  const { socket } = connection;
  if (socket.readyState !== socket.OPEN) return;
  const left = expiresAt - Date.now();
  if (left <= 0) return socket.close(CloseCode.Forbidden, "The token has expired.");
  connection.expiry = setTimeout(closeAt, Math.min(left, LONGEST_TIMER_MS), expiresAt, connection);
}
