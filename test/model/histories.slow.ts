import { beforeAll, expect, test } from "@jest/globals";
import { useApp } from "../support/app.ts";
import { operations } from "../support/operations.ts";
import { audit } from "./auditor/audit.ts";
import { recordHistory } from "./record-history.ts";
import { MUTATIONS } from "./workload.ts";

// `npm run test:model` runs many fresh seeds, and MODEL_SEED=n runs one again. A seed fixes each
// client's dice, but not how the processes interleave, so a rare failure may take several tries.
const { MODEL_SEED, MODEL_ROUNDS } = process.env;
const firstSeed = Number(MODEL_SEED ?? (MODEL_ROUNDS ? Date.now() : 1));
const seeds = Array.from({ length: Number(MODEL_ROUNDS ?? 1) }, (_, n) => firstSeed + n);

const REFUSALS = [
  "SOLD_OUT",
  "USER_LIMIT_REACHED",
  "VERSION_CONFLICT",
  "ROLLED_BACK",
  "ORDER_HAS_COUPON",
  "ORDER_REVERSED",
  "PERIOD_LIMIT_REACHED",
  "BUDGET_EXHAUSTED",
  "CODE_USED",
];

const EVENT_TYPES = [
  "coupon.updated",
  "claim.released",
  "claim.reversed",
  "claim.cancelled",
  "claim.adjusted",
  "claim.revoked",
  "claim.extended",
  "codes.added",
  "codes.revoked",
];

const app = useApp({
  instances: 2,
  redis: true,
  env: { COUPOND_USER_MUTATIONS_PER_MINUTE: "1000000", COUPOND_WRONG_CODES_PER_MINUTE: "1000000" },
});

beforeAll(async () => {
  const others = ["row-lock", "optimistic", "mutex", "redis-lock", "redis-watchdog"];
  app.servers.push(...(await Promise.all(others.map((s) => app.start({ COUPOND_STRATEGY: s })))));
});

test("the workload knows every mutation but those of keys and erasure", () => {
  const all = Object.keys(operations).filter((name) => operations[name].startsWith("mutation"));
  expect([...MUTATIONS, "createKey", "revokeKey", "eraseUser"].sort()).toEqual(all.sort());
});

test.each(seeds)(
  "seven processes of mixed strategies keep every promise (MODEL_SEED=%d)",
  async (seed) => {
    // A history in which little happened would pass any audit. One may lack something rare by chance.
    const seen = new Set();
    const missing = () => [...REFUSALS, ...EVENT_TYPES, "system"].filter((it) => !seen.has(it));
    for (let round = 0; round < 4 && missing().length > 0; round++) {
      const history = await recordHistory(app, seed, 1500);
      const errors = app.servers.flatMap(({ logs }) => logs).filter(({ level }) => level >= 50);
      expect(errors.slice(0, 2)).toEqual([]);
      expect(audit(history).slice(0, 5)).toEqual([]);
      for (const { code } of history.calls.flatMap(({ answer }) => answer)) seen.add(code);
      for (const { type, actor } of history.events) seen.add(type).add(actor);
    }
    expect(missing()).toEqual([]);
    expect(await app.cli(["verify"])).toMatchObject({
      stdout: expect.stringContaining("no mismatches"),
    });
  },
  180_000,
);
