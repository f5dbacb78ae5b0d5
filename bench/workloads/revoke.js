import assert from "node:assert/strict";
import { ADMIN_KEY } from "../../test/support/credentials.js";
import { claimOne, PLENTY, seedClaims } from "../load/seed.js";
import { percentile, secondsOf } from "../load/timing.js";
import { REVOKE } from "../operations.js";
import { withProduct } from "../servers/product.js";
import { target } from "./target.js";

const CLAIMS = 200_000;
const JOB = "Revoke 200,000 claims";
const BYSTANDER = "Another coupon's claims meanwhile";

async function revokeAll(server) {
  const [couponId, otherId] = await server.createCoupons(2, PLENTY);
  await seedClaims(server, couponId, CLAIMS);
  await server.settle();

  let [count, hasMore] = [0, true];
  const revoking = secondsOf(async () => {
    while (hasMore) {
      const result = await server.call(REVOKE, { couponId }, ADMIN_KEY);
      count += result.changed;
      hasMore = result.hasMore;
    }
  }).finally(() => (hasMore = false));
  const waits = [];
  while (hasMore) waits.push(1000 * (await secondsOf(() => claimOne(server, otherId))));
  const seconds = await revoking;

  const [voided] = await server.sql("SELECT count(*) FROM claims WHERE state = 'VOIDED'");
  assert.deepEqual([count, voided.count], [CLAIMS, CLAIMS]);
  const [p50, p99, slowest] = [0.5, 0.99, 1].map((share) => percentile(waits, share));
  return [
    { table: "job", label: JOB, seconds, count },
    { table: "latency", label: BYSTANDER, p50, p99, slowest, count: waits.length },
  ];
}

export const REVOKE_WORKLOAD = {
  trials: [{ name: JOB, run: (bench) => withProduct(bench, {}, revokeAll) }],
  targets: [
    target(
      `${JOB}: longest wait of another request`,
      (figures) => figures.get(BYSTANDER)?.slowest,
      "under",
      500,
      " ms",
    ),
  ],
};
