// Workloads that wrk drives against a small database.
import { startRedis } from "../../test/support/redis.js";
import * as scenarios from "../load/scenarios.js";
import { shoppers } from "../load/shoppers.js";
import { ratio, target } from "./target.js";
import { baselineTurns, productTurn } from "./turns.js";

const { hotCoupon } = scenarios;

function duel(name, scenario, { alsoVariants, ...options } = {}) {
  const { best, ...variants } = baselineTurns(name, scenario, options);
  return [
    productTurn(name, scenario, options),
    best,
    ...(alsoVariants ? Object.values(variants) : []),
  ];
}

const compare = (what, field, [one, other], ...goal) =>
  target(what, ratio(field, one.name, other.name), ...goal);

const hot = duel("One hot coupon", hotCoupon, { alsoVariants: true });
const slowCommit = duel("One hot coupon, 1 ms commit", hotCoupon, { slowCommit: true });
const spread = duel("1,000 coupons", scenarios.spreadCoupons, { alsoVariants: true });
const alone = duel("One connection", hotCoupon, { connections: 1 });

const againstBaselines = ([product, ...baselines], field, ...goal) =>
  baselines.map((baseline) => {
    const what = baseline.name.replace(/, ([a-z ]+)$/, `: ${field} against the $1`);
    return compare(what, field, [product, baseline], ...goal);
  });

/** A workload whose first trial is judged against claims on one hot coupon. */
export const besideHot = (trials, ...goal) => ({
  trials: [hot[0], ...trials],
  targets: [
    compare(`${trials[0].name}: rate against hot claims`, "rate", [trials[0], hot[0]], ...goal),
  ],
});

const transition = (name, scenario) => besideHot([productTurn(name, scenario)], "at least", 0.5);

function strategy(name) {
  const turn = (env) =>
    productTurn(`Strategy ${name}`, hotCoupon, {
      env: { COUPOND_STRATEGY: name, ...env },
      refusal: '"code":"CONTENDED"',
    });
  if (!name.startsWith("redis")) return turn();
  async function run(bench) {
    const redis = await startRedis();
    return turn({ REDIS_URL: redis.url }).run(bench).finally(redis.stop);
  }
  return { ...turn(), run };
}

const strategies = ["row-lock", "optimistic", "mutex", "redis-lock", "redis-watchdog"].map(
  strategy,
);

const aloneRowLock = productTurn("One connection, row-lock", hotCoupon, {
  connections: 1,
  env: { COUPOND_STRATEGY: "row-lock" },
});

const bulkClaims = productTurn("claimCoupons, 4 connections", scenarios.bulkClaims, {
  connections: 4,
});

const edits = [
  productTurn("updateCoupons, one connection", scenarios.bulkEdits, { connections: 1 }),
  productTurn("updateCoupon, one connection", scenarios.singleEdits, { connections: 1 }),
];

export const RUSH_WORKLOADS = {
  hot: {
    trials: hot,
    targets: [
      ...againstBaselines(hot, "rate", "at least", 2),
      ...againstBaselines(hot, "p99", "under", 1),
    ],
  },
  "slow-commit": {
    trials: slowCommit,
    targets: againstBaselines(slowCommit, "rate", "at least", 20),
  },
  spread: { trials: spread, targets: againstBaselines(spread, "rate", "at least", 2) },
  shoppers: { trials: [productTurn("A realistic rush", shoppers)] },
  jwt: besideHot([productTurn("A new JWT on each claim", scenarios.endUsers)], "at least", 0.8),
  "sold-out": besideHot(duel("Sold out", scenarios.soldOut), "over", 1),
  read: besideHot(duel("coupon(id) reads", scenarios.couponReads), "over", 1),
  reserve: transition("Reserve", scenarios.reservations),
  redeem: transition("Redeem", scenarios.redemptions),
  cancel: transition("Cancel", scenarios.cancellations),
  "redeem-code": besideHot(
    [productTurn("redeemCode", scenarios.codeRedemptions())],
    "at least",
    0.7,
  ),
  "check-code": besideHot([productTurn("checkCode", scenarios.codeChecks)], "at least", 1),
  "one-connection": {
    trials: [...alone, aloneRowLock],
    targets: [
      ...againstBaselines(alone, "p50", "at most", 4),
      compare(
        "One connection: p50 against row-lock",
        "p50",
        [alone[0], aloneRowLock],
        "at most",
        1,
      ),
    ],
  },
  "bulk-claim": {
    trials: [hot[1], bulkClaims],
    targets: [
      compare(
        "claimCoupons: claims against the baseline's single ones",
        "rate",
        [bulkClaims, hot[1]],
        "at least",
        4,
      ),
    ],
  },
  "bulk-update": {
    trials: edits,
    targets: [compare("updateCoupons: rate against single edits", "rate", edits, "at least", 10)],
  },
  strategies: {
    trials: [hot[0], ...strategies],
    targets: [
      compare("batch: rate against row-lock", "rate", [hot[0], strategies[0]], "at least", 10),
    ],
  },
  embedded: {
    trials: [productTurn("One hot coupon, embedded database", hotCoupon, { embedded: true })],
  },
};
