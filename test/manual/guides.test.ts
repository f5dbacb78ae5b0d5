import { expect, test } from "@jest/globals";
import { readFileSync } from "node:fs";
import { passTime } from "../checkout/shop.ts";
import { useApp } from "../support/app.ts";

const app = useApp();

const STEP = /(?:```graphql\n([^`]+)```|Send `(\w+)` again:)\s+```json\n([^`]+)```/g;

function callerOf(operation: string) {
  if (operation === "Tap") return app.user("ann");
  return ["Create", "TopUp", "Stop", "Revoke"].includes(operation) ? app.admin : app.service;
}

/** The pages of one story share its coupon. `unanswered` counts operations with no printed answer. */
const STORIES = [
  { pages: ["flash-drop"], unanswered: 0 },
  { pages: ["checkout", "refunds", "leaks"], unanswered: 1 },
  { pages: ["limits-and-budgets"], unanswered: 0 },
];

test.each(STORIES)("each operation in $pages gets the answer printed under it", async (story) => {
  const text = story.pages.map((page) => readFileSync(`docs/${page}.md`, "utf8")).join("");
  const steps = [...text.matchAll(STEP)];
  expect(steps).toHaveLength(text.match(/```json/g).length);
  const documents = {};
  const variables = {};

  for (const [, document, repeated, printed] of steps) {
    const name = repeated ?? document.match(/^\w+ (\w+)/)[1];
    documents[name] ??= document;
    if (name === "PayLate") await passTime(app, variables.claimId, "reserved_until");
    const [answer] = Object.values(await callerOf(name).query(documents[name], variables));

    const shortened = JSON.stringify(answer).replace(/(cpn|clm)_\w+/g, (id, prefix) => {
      variables[prefix === "cpn" ? "couponId" : "claimId"] = id;
      return `${prefix}_…`;
    });
    expect([name, JSON.parse(shortened)]).toEqual([name, JSON.parse(printed)]);
  }
  expect(Object.keys(documents)).toHaveLength(text.match(/```graphql/g).length - story.unanswered);
});

const operationsIn = (page) =>
  readFileSync(`docs/${page}.md`, "utf8").match(/(?<=```graphql\n)[^`]+/g);

test("the order with tagged lines gets the quote printed under it", async () => {
  const discount = { percentOff: 50, itemTags: ["kites"], excludedTags: ["sale"] };
  await app.newCoupon({ code: "KITES", discount });
  const [printed] = readFileSync("docs/concepts.md", "utf8").match(/(?<=```json\n)[^`]+/);
  const { checkCode } = await app.user("ann").query(operationsIn("concepts")[0]);
  expect(checkCode).toEqual(JSON.parse(printed));
});

test.each([
  ["authentication", 0],
  ["events", 0],
  ["events", 1],
  ["leaks", 2],
  ["privacy", 0],
  ["reports", 0],
])("in %s, operation %i has no printed answer, and succeeds", async (page, n) => {
  const { id: couponId } = await app.newCoupon();
  const { batchId } = await app.admin.generateCodes({ couponId, count: 1 });
  const variables = { id: couponId, couponId, batchId };
  const [answer] = Object.values(await app.admin.query(operationsIn(page)[n], variables));
  expect(answer).not.toBeNull();
  expect(answer).not.toHaveProperty("code");
});
