import { expect, test } from "@jest/globals";
import { useApp } from "../support/app.ts";
import { runProcess } from "../support/process.js";
import { requires } from "../support/requires.ts";

requires("postgres");
const app = useApp({ env: { NODE_OPTIONS: "--max-old-space-size=256" } });

test("the cache's estimate of a document is never below what it retains", async () => {
  const script = ["--expose-gc", "test/limits/weigh-documents.js"];
  const { stdout, stderr } = await runProcess(process.execPath, script);
  expect(stderr).toBe("");
  const weights = JSON.parse(stdout);
  expect(weights.length).toBeGreaterThan(10);
  expect(weights.filter(({ real, estimate }) => real > estimate)).toEqual([]);
}, 180_000);

// A key has no CPU budget, so for it the caches' own bounds are all that keeps the heap small.
test.each(
  ["anonymous", "service"].flatMap((caller) => [
    [caller, 400, "comment lines", "#\n".repeat(33_000)],
    [caller, 8_000, "one long comment", `#${"x".repeat(99_000)}`],
  ]),
)(
  "%s: %i distinct documents padded with %s leave the server running",
  async (caller, count, _, padding) => {
    for (let n = 0; n < count; n++) {
      const { status } = await app[caller].post(`{ padded_field_${n}: __typename } ${padding}`);
      expect(caller === "anonymous" ? [200, 429] : [200]).toContain(status);
    }
    expect((await app.newCoupon()).stock).toBe(10);
  },
  180_000,
);
