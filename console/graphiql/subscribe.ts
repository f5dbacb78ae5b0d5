import { GraphQLError, type ExecutionResult } from "graphql";
import { createClient, type SubscribePayload } from "graphql-ws";

const RETRY_MS = 1_000;
const LOST = "The connection to the service was lost. Reconnecting…";

/** The codes from 4400 up say that the server refused the client, which a retry cannot mend. */
const isRefusal = (event: unknown): event is CloseEvent =>
  event instanceof CloseEvent && event.code >= 4400 && event.code < 4500;

const failure = (message: string): ExecutionResult => ({ errors: [new GraphQLError(message)] });

/** A subscription's results, with each break in it put into words. It resumes after an outage. */
export function subscribe(
  url: string,
  authorization: string | null,
  payload: SubscribePayload,
): AsyncIterableIterator<ExecutionResult> {
  let stop = (): void => undefined;
  const results = new ReadableStream<ExecutionResult>({
    start(stream) {
      let isOver = false;
      const client = createClient({
        url: url.replace(/^http/, "ws"),
        connectionParams: authorization ? { authorization } : {},
        retryAttempts: Infinity,
        retryWait: () => new Promise((resolve) => setTimeout(resolve, RETRY_MS)),
        shouldRetry(event) {
          if (isOver || isRefusal(event)) return false;
          stream.enqueue(failure(LOST));
          return true;
        },
      });
      function end(last?: ExecutionResult): void {
        if (isOver) return;
        isOver = true;
        if (last) stream.enqueue(last);
        stream.close();
      }
      const unsubscribe = client.subscribe(payload, {
        next: (result) => stream.enqueue(result as ExecutionResult),
        complete: () => end(),
        error(error) {
          if (Array.isArray(error)) return end({ errors: error });
          const { reason, message } = error as Partial<CloseEvent & Error>;
          end(failure(`The subscription was refused. ${reason ?? message}`));
        },
      });
      stop = () => {
        end();
        unsubscribe();
      };
    },
  }).getReader();

  return {
    next: () => results.read() as Promise<IteratorResult<ExecutionResult>>,
    async return() {
      stop();
      return { done: true, value: undefined };
    },
    [Symbol.asyncIterator]() {
      return this;
    },
  };
}
