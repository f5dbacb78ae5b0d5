import { expect, test } from "@jest/globals";
import { createPreparer } from "../../src/graphql/documents.ts";
import { createCpuBudget } from "../../src/graphql/limits/cpu-budget.ts";
import { buildSchema } from "graphql";
import { readFileSync } from "node:fs";

const schema = buildSchema(readFileSync("schema.graphql", "utf8"));
const KEY = { role: "service", actor: "service:1" };
const NOBODY = { role: "nobody" };
const user = (userId) => ({ role: "user", actor: `user:${userId}`, userId });

test.each([
  ["anonymous callers", NOBODY, [KEY, user("ann")]],
  ["users", user("bob"), [KEY]],
])("%s evict their own documents and nobody else's", (_, flooder, others) => {
  const prepare = createPreparer(schema, (_, work) => work());
  const documentOf = (caller) => prepare({ query: "{ __typename }" }, caller).document;
  const [own, ...before] = [flooder, ...others].map(documentOf);
  for (let n = 0; n < 200; n++) {
    prepare({ query: `{ __typename } #${n}${"x".repeat(100_000)}` }, flooder);
  }
  expect(documentOf(flooder)).not.toBe(own);
  others.forEach((caller, n) => expect(documentOf(caller)).toBe(before[n]));
});

test("a user's CPU time is their own, all users' is bounded too, and a key's is not", () => {
  const { now } = performance;
  let time = 0;
  performance.now = () => time;
  try {
    const onBudget = createCpuBudget();
    /** Works without a pause until refused, or for a minute. */
    function spend(caller) {
      for (let ms = 0; ms < 60_000; ms += 10) {
        try {
          onBudget(caller, () => (time += 10));
        } catch ({ code }) {
          return code;
        }
      }
    }
    expect(spend(NOBODY)).toBe("RATE_LIMITED");
    expect(["a", "b", "c", "d"].map(user).map(spend)).toEqual([
      ...Array(3).fill("RATE_LIMITED"),
      "OVERLOADED",
    ]);
    expect(spend(KEY)).toBeUndefined();
    expect(onBudget(user("a"), () => "ran")).toBe("ran");
  } finally {
    performance.now = now;
  }
});
