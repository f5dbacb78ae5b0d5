import { ApolloClient, gql, HttpLink, InMemoryCache } from "@apollo/client";
import { PersistedQueryLink } from "@apollo/client/link/persisted-queries";
import { expect, test } from "@jest/globals";
import { hash } from "node:crypto";
import { useApp } from "../support/app.ts";
import { send } from "../support/client.ts";

const app = useApp();
const sha256 = (text) => hash("sha256", text);

/** `sent` has the method of each request, and whether it carried the query's text. */
function apolloClient({ token }, useGETForHashedQueries) {
  const sent = [];
  const http = new HttpLink({
    uri: `${app.url}/graphql`,
    headers: { authorization: `Bearer ${token}` },
    fetch(url, options) {
      const hasText = /[?&]query=|"query":/.test(url + (options.body ?? ""));
      sent.push(`${options.method} ${hasText ? "text" : "hash"}`);
      return fetch(url, options);
    },
  });
  const link = new PersistedQueryLink({ sha256, useGETForHashedQueries }).concat(http);
  return { sent, client: new ApolloClient({ link, cache: new InMemoryCache() }) };
}

const post = ({ token }, sha256Hash, query?, version = 1) =>
  send(`${app.url}/graphql`, {
    method: "POST",
    headers: { "content-type": "application/json", authorization: `Bearer ${token}` },
    body: JSON.stringify({ query, extensions: { persistedQuery: { version, sha256Hash } } }),
  });

test.each(["POST", "GET"])(
  "Apollo Client sends a query once, then its hash by %s",
  async (method) => {
    const { id } = await app.newCoupon();
    const { client, sent } = apolloClient(app.user("ann"), method === "GET");
    const query = gql(`query By${method}($id: ID!) { coupon(id: $id) { stock } }`);
    for (let n = 0; n < 2; n++) {
      const { data } = await client.query({ query, variables: { id }, fetchPolicy: "no-cache" });
      expect(data.coupon.stock).toBe(10);
    }
    expect(sent).toEqual([`${method} hash`, "POST text", `${method} hash`]);
  },
);

test("a persisted mutation runs once for each call, and never by GET", async () => {
  const { id } = await app.newCoupon({ perUserLimit: null });
  const { client } = apolloClient(app.user("ann"), true);
  const text = `mutation { claimCoupon(couponId: "${id}") { __typename } }`;
  for (let n = 0; n < 2; n++) await client.mutate({ mutation: gql(text) });
  await post(app.user("ann"), sha256(text), text);

  const extensions = JSON.stringify({ persistedQuery: { version: 1, sha256Hash: sha256(text) } });
  const { status } = await send(`${app.url}/graphql?${new URLSearchParams({ extensions })}`, {
    headers: { authorization: `Bearer ${app.user("ann").token}` },
  });
  expect(status).toBe(405);
  expect(await app.claimRows(id)).toBe(3);
});

test("a query cannot be stored under another's hash, or in an unknown version", async () => {
  const [query, other] = ["{ a: __typename }", "{ b: __typename }"];
  expect((await post(app.admin, sha256(other), query)).status).toBe(400);
  expect((await post(app.admin, sha256(other), other, 2)).status).toBe(400);
  expect(await post(app.admin, sha256(other))).toMatchObject({
    status: 200,
    errors: [{ extensions: { code: "PERSISTED_QUERY_NOT_FOUND" } }],
  });
});

test("the cache is bounded, and users cannot push out a key's queries", async () => {
  const [first, ann] = ["{ first: __typename }", app.user("ann")];
  for (const caller of [ann, app.service]) await post(caller, sha256(first), first);
  for (let n = 0; n < 30; n++) {
    const query = `{ __typename } #${n}${"x".repeat(90_000)}`;
    await post(ann, sha256(query), query);
  }
  expect((await post(ann, sha256(first))).errors[0].message).toBe("PersistedQueryNotFound");
  expect((await post(app.service, sha256(first))).data).toEqual({ first: "Query" });
});
