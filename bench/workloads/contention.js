// Workloads in which something else wants the same rows: other instances, a heavy user, a long read.
import pg from "pg";
import { measure, warmUp } from "../load/measure.js";
import { couponsInRush } from "../load/scenarios.js";
import { BULK_SIZE, claimAll, newClaim, PLENTY } from "../load/seed.js";
import { withProduct } from "../servers/product.js";
import { ratio, target } from "./target.js";
import { productTurn } from "./turns.js";

const HEAVY_USER_CLAIMS = 100_000;

const keeps = (share, what, label, reference) =>
  target(what, ratio("rate", label, reference), "at least", share);

function scaleOut(networkDelay) {
  const pairs = [1, 36, 1000].map((count) => {
    const coupons = count === 1 ? "1 coupon" : `${count.toLocaleString("en")} coupons`;
    const name = networkDelay ? `${coupons}, 1 ms network` : coupons;
    const turn = (instances, instanceCount) =>
      productTurn(`${name}, ${instances}`, couponsInRush(count), { instanceCount, networkDelay });
    return [turn("one instance", 1), turn("three instances", 3)];
  });
  return {
    trials: pairs.flat(),
    targets: pairs.map(([one, three]) =>
      keeps(0.7, `${three.name}: rate against one`, three.name, one.name),
    ),
  };
}

/** Measures one hot coupon undisturbed, and then while `disturb` runs the measurement it is given. */
function beside(name, coupon, disturb) {
  const before = `${name}, before`;
  const run = (bench) =>
    withProduct(bench, {}, async (server) => {
      const load = await couponsInRush(1, coupon)(server);
      const turn = async (label, extra) => ({
        ...(await measure(bench, server, { ...load, ...extra })),
        table: "load",
        label,
      });
      await warmUp(bench, server, load);
      return [await turn(before), await disturb(server, load, (extra) => turn(name, extra))];
    });
  return { trials: [{ name, run }], targets: [keeps(0.7, `${name}: rate`, name, before)] };
}

async function heavyUser(server, load, turn) {
  const [couponId] = load.items();
  const claims = (length) => Array.from({ length }, () => newClaim(couponId, "heavy"));
  for (let made = 0; made < HEAVY_USER_CLAIMS; made += BULK_SIZE) {
    await claimAll(server, claims(BULK_SIZE));
  }
  let running = true;
  const claiming = (async () => {
    while (running) await claimAll(server, claims(1));
  })();
  const others = "SELECT count(*) FROM claims WHERE user_id <> 'heavy'";
  return turn({ count: async () => (await server.sql(others))[0].count }).finally(() => {
    running = false;
    return claiming;
  });
}

/** As pg_dump's does, it keeps every version of the hot row from being cleared away. */
async function openSnapshot(server, load, turn) {
  const reader = new pg.Client(server.env.DATABASE_URL);
  await reader.connect();
  try {
    await reader.query("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT FROM coupons");
    await server.sql(`DO $$ BEGIN
      FOR n IN 1..15000 LOOP UPDATE coupons SET stock = stock; COMMIT; END LOOP; END $$`);
    return await turn();
  } finally {
    await reader.end();
  }
}

export const CONTENTION_WORKLOADS = {
  instances: scaleOut(false),
  "instances-network": scaleOut(true),
  "heavy-user": beside(
    "Beside a user with 100,000 claims",
    { perUserLimit: PLENTY.quantity },
    heavyUser,
  ),
  "open-snapshot": beside("Beside a snapshot 15,000 row versions old", {}, openSnapshot),
};
