import { QueryClient, useQuery, type UseQueryResult } from "@tanstack/react-query";
import { session } from "../sign-in/key.ts";
import { useStore } from "../ui/store.ts";
import { isReachable, request, type Operation } from "./request.ts";

export const queryClient = new QueryClient({
  // The browser's idea of being offline says nothing about a service on this machine.
  defaultOptions: { queries: { networkMode: "always", retry: false } },
});

/** Reads again all that is on the page. */
export function refresh(): void {
  void queryClient.invalidateQueries();
}

isReachable.subscribe(() => isReachable.get() && refresh());
session.subscribe(refresh);

interface Options {
  /** How often to read it again. A hidden tab does not. */
  everyMs?: number;
  /** Show the answer to the earlier variables until the new one comes. */
  keepPrevious?: boolean;
}

export function useRead<Data, Variables>(
  operation: Operation<Data, Variables>,
  variables: NoInfer<Variables>,
  { everyMs, keepPrevious }: Options = {},
): UseQueryResult<Data> {
  return useQuery({
    queryKey: [String(operation), variables],
    queryFn: () => request(operation, variables),
    enabled: useStore(session).key !== null,
    refetchInterval: everyMs,
    placeholderData: (previous) => (keepPrevious ? previous : undefined),
  });
}
