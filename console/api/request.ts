import { dropKey, session } from "../sign-in/key.ts";
import { createStore } from "../ui/store.ts";
import type { TypedDocumentString } from "./operations.generated.ts";

export type Operation<Data, Variables> = TypedDocumentString<Data, Variables>;

const TIMEOUT_MS = 10_000;

/** Whether the service answered the latest request. */
export const isReachable = createStore(true);

/** A request that got no answer, or a top-level error. */
export class Fault extends Error {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }

  get isOutage(): boolean {
    return this.code === "NO_ANSWER" || this.code === "UNAVAILABLE";
  }
}

interface Answer<Data> {
  data?: Data;
  errors?: { message: string; extensions?: { code?: string } }[];
}

export async function request<Data, Variables>(
  operation: Operation<Data, Variables> | string,
  variables: NoInfer<Variables>,
  key = session.get().key,
): Promise<Data> {
  const { data, errors } = await post<Data>({ query: String(operation), variables }, key);
  if (data && !errors) {
    isReachable.set(true);
    return data;
  }
  const [error] = errors ?? [];
  const fault = error?.extensions?.code
    ? new Fault(error.extensions.code, error.message)
    : new Fault("NO_ANSWER", "The service is not answering.");
  isReachable.set(!fault.isOutage);
  if (fault.code === "UNAUTHENTICATED") dropKey(key);
  throw fault;
}

/** A dead connection, a timeout and a proxy's error page all give an empty answer. */
async function post<Data>(body: object, key: string | null): Promise<Answer<Data>> {
  try {
    // A relative address, so that it works under a proxy's path prefix.
    const response = await fetch("graphql", {
      method: "POST",
      headers: {
        "content-type": "application/json",
        ...(key && { authorization: `Bearer ${key}` }),
      },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    return (await response.json()) as Answer<Data>;
  } catch {
    return {};
  }
}
