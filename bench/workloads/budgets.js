// Checkout by code on a coupon that has a budget and a daily limit.
import assert from "node:assert/strict";
import { ADMIN_KEY } from "../../test/support/credentials.js";
import { measure, warmUp } from "../load/measure.js";
import { codeRedemptions } from "../load/scenarios.js";
import { PLENTY } from "../load/seed.js";
import { secondsOf } from "../load/timing.js";
import { UPDATE } from "../operations.js";
import { withProduct } from "../servers/product.js";
import { besideHot } from "./rush.js";
import { ratio, target } from "./target.js";
import { productTurn } from "./turns.js";

const NAME = "redeemCode with a budget and a daily limit";
const LIMITS = {
  periodLimits: [{ max: PLENTY.quantity, per: "DAY" }],
  budgets: [{ amount: Number.MAX_SAFE_INTEGER, currency: "USD" }],
};

const one = productTurn(NAME, codeRedemptions(LIMITS));
const three = productTurn(`${NAME}, three instances`, codeRedemptions(LIMITS), {
  instanceCount: 3,
});

const FRESH = `${NAME}, fresh`;
const USED = `${NAME}, after a long history`;
/** It tells what the coupon's own history costs from what any large table does. */
const BESIDE = `${NAME}, fresh but beside that history`;

/** Fills a coupon that has no limits, and then sets them, which counts all of its claims. */
async function afterHistory(bench, server) {
  const turn = async (label, load) => ({
    ...(await measure(bench, server, load)),
    table: "load",
    label,
  });
  const fresh = await codeRedemptions({ ...LIMITS, code: "FRESH" })(server);
  await warmUp(bench, server, fresh);
  const figures = [await turn(FRESH, fresh)];

  const used = await codeRedemptions({ code: "USED" })(server);
  let count = 0;
  while (count < bench.claims) count += (await measure(bench, server, used)).count;
  const [{ id, version }] = await server.sql("SELECT id, version FROM coupons WHERE code = 'USED'");
  const seconds = await secondsOf(async () => {
    const edit = { id, expectedVersion: version, patch: LIMITS };
    assert.equal((await server.call(UPDATE, edit, ADMIN_KEY)).coupon.version, version + 1);
  });
  const label = "Add a budget and a daily limit to a long history";
  return [
    ...figures,
    { table: "job", label, seconds, count },
    await turn(USED, used),
    await turn(BESIDE, fresh),
  ];
}

const hot = besideHot([one, three], "at least", 0.6);

export const BUDGET_WORKLOADS = {
  budget: {
    ...hot,
    targets: [
      ...hot.targets,
      target(`${three.name}: rate against one`, ratio("rate", three.name, NAME), "at least", 0.5),
    ],
  },
  "budget-history": {
    trials: [
      { name: USED, run: (bench) => withProduct(bench, {}, (it) => afterHistory(bench, it)) },
    ],
    targets: [
      target(`${USED}: rate against a fresh one`, ratio("rate", USED, FRESH), "at least", 0.8),
      target(
        `${USED}: rate against a fresh one beside it`,
        ratio("rate", USED, BESIDE),
        "at least",
        0.8,
      ),
    ],
  },
};
