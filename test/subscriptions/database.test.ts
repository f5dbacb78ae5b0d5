import { afterAll, expect, test } from "@jest/globals";
import { useApp } from "../support/app.ts";
import { eventually } from "../support/eventually.ts";
import { startPostgres } from "../support/postgres.js";
import { requires } from "../support/requires.ts";
import { RESTOCKING } from "../support/statements.ts";
import { useSockets } from "./sockets.ts";

requires("postgres");
let postgres;
const app = useApp({
  async env() {
    postgres = await startPostgres({
      settings: { shared_preload_libraries: "pg_stat_statements" },
    });
    return { DATABASE_URL: postgres.url };
  },
});
afterAll(() => postgres.stop());
const { connect } = useSockets();

test("a hundred subscribers of ten coupons cost one statement a round", async () => {
  const coupons = await Promise.all(Array.from({ length: 10 }, () => app.newCoupon()));
  const watches = [];
  for (let n = 0; n < 100; n++) {
    const [user, couponId] = [app.user(`u${n}`), coupons[n % 10].id];
    await user.claimCoupon({ couponId });
    watches.push((await connect(app, user)).watch(couponId));
  }
  for (const watch of watches) await watch.sees({ stock: 0 });
  await app.sql("CREATE EXTENSION pg_stat_statements; SELECT pg_stat_statements_reset()");
  const started = performance.now();

  for (const [n, patch] of [{ visibility: "PRIVATE" }, { name: "B" }, { name: "C" }].entries()) {
    await app.admin.updateCoupons({
      updates: coupons.map(({ id }) => ({ id, match: "ANY", patch })),
    });
    for (const watch of watches) await watch.sees({ version: 12 + n });
  }

  const reads = async (table) => {
    const text =
      "SELECT sum(calls)::int AS calls FROM pg_stat_statements WHERE query ~ $1 AND query !~ $2";
    return (await app.sql(text, [`^\\s*WITH found.*(FROM|JOIN) ${table}`, RESTOCKING]))[0].calls;
  };
  expect(await reads("claims")).toBe(1);
  const [couponReads, edits] = [await reads("coupons"), 3];
  const rounds = (performance.now() - started) / 250 + 2;
  expect(couponReads).toBeGreaterThan(edits);
  expect(couponReads).toBeLessThanOrEqual(rounds + 2 * edits);
});

test("a subscription outlasts an outage, during which a new one is told to retry", async () => {
  const { id } = await app.newCoupon();
  const connection = await connect(app, app.user("ann"));
  const watch = connection.watch(id);
  await watch.sees({ stock: 10 });

  await postgres.kill();
  const refusal = await connection.watch(id).refusal();
  expect(refusal.extensions).toMatchObject({ code: "UNAVAILABLE", retryable: true });
  expect(JSON.stringify(refusal)).not.toMatch(/SELECT|prisma|ECONN/i);
  await eventually(() => app.servers[0].logs.some(({ task }) => task === "coupon poll"));

  await postgres.restart();
  await eventually(() =>
    app
      .user("bob")
      .claimCoupon({ couponId: id })
      .catch(() => false),
  );
  await watch.sees({ stock: 9 });
  expect(watch.errors).toBeUndefined();
});

test("a bug's details go to the log and not to the subscriber", async () => {
  const { id } = await app.newCoupon();
  const connection = await connect(app, app.service);
  await app.sql("ALTER TABLE coupons RENAME TO misplaced");

  expect(await connection.watch(id).refusal()).toMatchObject({
    message: "Something went wrong on the server, whose log has the cause.",
    extensions: { code: "INTERNAL_SERVER_ERROR" },
  });
  await eventually(() => app.servers[0].lines.join().includes("does not exist"));
});
