import { createTransport, type Transport } from "@graphiql/toolkit";
import { dropKey, session } from "../sign-in/key.ts";
import { rememberIds, withLatestIds, type Made } from "./latest-ids.ts";
import { subscribe } from "./subscribe.ts";

/** Longer than the console's, since a query that is typed here may be a heavy one. */
const TIMEOUT_MS = 30_000;

const url = location.origin + location.pathname;

const fetchInTime: typeof fetch = (input, init) => {
  const signals = [AbortSignal.timeout(TIMEOUT_MS), ...(init?.signal ? [init.signal] : [])];
  return fetch(input, { ...init, signal: AbortSignal.any(signals) }).catch((error: unknown) => {
    if (init?.signal?.aborted) throw error;
    throw new Error("The service is not answering. A mutation may or may not have gone through.");
  });
};

/** A socket keeps the credential that opened it, so each subscription gets its own. */
const transportFor = (authorization: string | null): Transport =>
  createTransport({
    url,
    fetch: fetchInTime,
    supportedMethods: ["POST"],
    enableIncrementalDelivery: false,
    subscriptionClient: { iterate: (request) => subscribe(url, authorization, request) },
  });

export const transport: Transport = {
  ...transportFor(null),
  send(request) {
    const headers = new Headers(request.headers);
    // A credential in the headers pane comes before the key of the sign-in.
    const key = headers.has("authorization") ? null : session.get().key;
    if (key) headers.set("authorization", `Bearer ${key}`);

    const answer = transportFor(headers.get("authorization")).send({
      ...request,
      headers: Object.fromEntries(headers),
      variables: withLatestIds(request.variables),
    });
    if (!(answer instanceof Promise)) return answer;
    return answer.then((response) => {
      if (response.status === 401) dropKey(key);
      rememberIds((response.body as { data?: Made }).data);
      return response;
    });
  },
};
