import assert from "node:assert/strict";
import { once } from "node:events";
import { request } from "node:http";
import { json } from "node:stream/consumers";
import { SERVICE_KEY } from "../../test/support/credentials.js";

/** Sends an operation with one root field, and returns that field. Any error or refusal throws. */
export async function call(url, query, variables, token = SERVICE_KEY) {
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
  const sent = request(url, { method: "POST", headers }).end(JSON.stringify({ query, variables }));
  const [response] = await once(sent, "response");
  const { data, errors } = await json(response);
  const [result] = Object.values(data ?? {});
  const fault = errors ?? [result].flat().find((item) => item?.message);
  if (fault || !result) assert.fail(`Unexpected answer: ${JSON.stringify(fault ?? data)}`);
  return result;
}

/** Follows a list to its end, 1,000 a page, and counts the items. */
export async function countListed(send, query) {
  let count = 0;
  let page;
  do {
    page = await send(query, { first: 1000, after: page?.pageInfo.endCursor });
    count += page.nodes.length;
  } while (page.pageInfo.hasNextPage);
  return count;
}
