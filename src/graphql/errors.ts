import { GraphQLError, type GraphQLFormattedError, type SourceLocation } from "graphql";
import { Contention, Fault, unavailable } from "../domain/fault.ts";
import { sampled, type Logger, type Trace } from "../telemetry/log.ts";

/** Decides what a client is told of anything thrown, over HTTP and WebSocket alike. */
export type FormatError = (error: unknown, trace: Trace) => GraphQLFormattedError;

/** Holds the errors of a validation. */
export class InvalidDocument extends AggregateError {}

/** A message can quote the input, which can be large. */
const LONGEST_MESSAGE = 1_000;
const LOCATIONS_SHOWN = 10;

export function createErrorFormatter(log: Logger): FormatError {
  const logOutage = sampled((fields) => log.warn(fields, "unavailable"));
  const logBug = sampled((fields) => log.error(fields, "request failed"));

  return (error, trace) => {
    const { path, originalError, extensions } = error as Partial<GraphQLError>;
    const locations = locationsOf(error as Partial<GraphQLError>);
    const thrown = originalError ?? error;
    // Only a read lets this through: a table is locked, as in a migration.
    const err = thrown instanceof Contention ? unavailable("The database", thrown) : thrown;
    if (err instanceof Fault) {
      const { code, message, retryAfterSeconds } = err;
      if (code === "UNAVAILABLE") logOutage({ ...trace, err });
      const retryable = retryAfterSeconds !== undefined;
      return { message, locations, path, extensions: { code, retryable, retryAfterSeconds } };
    }
    // With no path, no resolver ran: the document or its variables are at fault.
    const code = extensions?.code ?? "BAD_USER_INPUT";
    if (error instanceof GraphQLError && !path && code !== "INTERNAL_SERVER_ERROR") {
      return { message: shorten(error.message), locations, extensions: { code, retryable: false } };
    }
    // A field's arguments are coerced as it is about to run, and the error points into the document.
    if (path && originalError instanceof GraphQLError && originalError.nodes) {
      const extensions = { code: "BAD_USER_INPUT", retryable: false };
      return { message: shorten(originalError.message), locations, path, extensions };
    }
    logBug({ ...trace, err, path });
    const message = "Something went wrong on the server, whose log has the cause.";
    return {
      message,
      locations,
      path,
      extensions: { code: "INTERNAL_SERVER_ERROR", retryable: false },
    };
  };
}

/** As `formatError`, but a document with several mistakes gives an error for each. */
export function formatAll(
  formatError: FormatError,
  thrown: unknown,
  trace: Trace,
): GraphQLFormattedError[] {
  const errors = thrown instanceof InvalidDocument ? thrown.errors : [thrown];
  return errors.map((error) => formatError(error, trace));
}

/** An error inside a mutation's result can null all of it, and must not pass for a refusal. */
export function noteIfMutationRan(error: GraphQLFormattedError): GraphQLFormattedError {
  if (!error.path || error.path.length < 2) return error;
  const message = `The mutation ran, but its result could not be shown. ${error.message}`;
  return { ...error, message, extensions: { ...error.extensions, mutationRan: true } };
}

/** From the tokens, because a parsed document does not keep its text: see `parseWithinLimits`. */
function locationsOf({ nodes, locations }: Partial<GraphQLError>): SourceLocation[] | undefined {
  const tokens = nodes?.slice(0, LOCATIONS_SHOWN).flatMap((node) => node.loc?.startToken ?? []);
  return (
    tokens?.map(({ line, column }) => ({ line, column })) ?? locations?.slice(0, LOCATIONS_SHOWN)
  );
}

/** Keeps both ends, because the reason follows the quoted input. */
function shorten(message: string): string {
  const half = LONGEST_MESSAGE / 2;
  if (message.length <= LONGEST_MESSAGE) return message;
  return `${message.slice(0, half)} ... ${message.slice(-half)}`;
}
