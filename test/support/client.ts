import { Agent, request } from "node:http";
import { operations } from "./operations.ts";

// Idle sockets are dropped well before the server would drop them, so none is reused too late.
const agent = new Agent({ keepAlive: true, maxSockets: 128, timeout: 2000 });

/** One HTTP exchange. `body` is the parsed JSON if there is any, and `data` and `errors` its parts. */
export async function send(url, { method = "GET", headers = {}, body = undefined } = {}) {
  const response = await new Promise((resolve, reject) => {
    request(url, { method, headers, agent }, resolve).on("error", reject).end(body);
  });
  const text = Buffer.concat(await response.toArray()).toString();
  const json = text && response.headers["content-type"]?.includes("json") && JSON.parse(text);
  return {
    status: response.statusCode,
    headers: response.headers,
    text,
    body: json || undefined,
    data: json?.data,
    errors: json?.errors,
  };
}

/** A GraphQL caller. `nextUrl` gives the server for each request, and `token` may be undefined. */
export function createClient(nextUrl, token?) {
  const credentials = token === undefined ? {} : { authorization: `Bearer ${token}` };

  /** POSTs an operation, and resolves with the whole response. */
  const post = (query, variables = {}, headers = {}) =>
    send(`${nextUrl()}/graphql`, {
      method: "POST",
      headers: { "content-type": "application/json", ...credentials, ...headers },
      body: JSON.stringify({ query, variables }),
    });

  /** The same by GET. */
  const get = (query, variables = {}, headers = {}) => {
    const search = new URLSearchParams({ query, variables: JSON.stringify(variables) });
    return send(`${nextUrl()}/graphql?${search}`, {
      headers: { "apollo-require-preflight": "true", ...credentials, ...headers },
    });
  };

  /** Resolves with `data`. Top-level errors reject, with the first one's `code` and the `response`. */
  const query = async (document, variables?, headers?) => {
    const response = await post(document, variables, headers);
    if (response.data && !response.errors) return response.data;
    const code = response.errors?.[0].extensions?.code;
    throw Object.assign(new Error(`HTTP ${response.status}: ${response.text}`), { code, response });
  };

  /** One method for each root field: `client.claimCoupon({ couponId })` resolves with its value. */
  const fields = Object.entries(operations).map(([name, document]) => [
    name,
    async (variables, headers) => (await query(document, variables, headers))[name],
  ]);

  return { token, post, get, query, ...Object.fromEntries(fields) };
}
