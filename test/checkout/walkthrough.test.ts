import { expect, test } from "@jest/globals";
import { readFileSync } from "node:fs";
import { useApp } from "../support/app.ts";
import { passTime } from "./shop.ts";

const app = useApp();

const page = readFileSync(new URL("../../docs/checkout.md", import.meta.url), "utf8");
const AS_ADMIN = ["Create", "Stop", "Revoke"];
const STEP = /(?:```graphql\n([^`]+)```|Send `(\w+)` again:)\s+```json\n([^`]+)```/g;

test("each operation in docs/checkout.md gets the answer printed under it", async () => {
  const steps = [...page.matchAll(STEP)];
  expect(steps).toHaveLength(page.match(/```json/g).length);
  const documents = {};
  const variables = {};

  for (const [, document, repeated, printed] of steps) {
    const name = repeated ?? document.match(/^\w+ (\w+)/)[1];
    documents[name] ??= document;
    if (name === "PayLate") await passTime(app, variables.claimId, "reserved_until");
    const client = AS_ADMIN.includes(name) ? app.admin : app.service;
    const [answer] = Object.values(await client.query(documents[name], variables));

    const shortened = JSON.stringify(answer).replace(/(cpn|clm)_\w+/g, (id, prefix) => {
      variables[prefix === "cpn" ? "couponId" : "claimId"] = id;
      return `${prefix}_…`;
    });
    expect([name, JSON.parse(shortened)]).toEqual([name, JSON.parse(printed)]);
  }
  expect(Object.keys(documents)).toHaveLength(page.match(/```graphql/g).length);
});
