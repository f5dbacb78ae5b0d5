// What a read costs is counted in the buffers that PostgreSQL touches, on plans that were made while
// the tables were empty.
import { beforeAll, expect, test } from "@jest/globals";
import { useApp } from "../support/app.ts";
import { eventually } from "../support/eventually.ts";
import { requires } from "../support/requires.ts";
import { THIS_DATABASE } from "../support/statements.ts";
import { rollUp, STATS, statsOf, timelineOf } from "./sale.ts";

requires("postgres");
const app = useApp({ env: { COUPOND_POOL_SIZE: "2" } });
const { service } = app;

const STORED = 60_000;

async function costOf(statement, work) {
  await app.sql(`SELECT pg_stat_statements_reset(0, ${THIS_DATABASE}, 0)`);
  await work();
  const [cost] = await app.sql(
    `SELECT sum(calls)::int AS calls, sum(shared_blks_hit + shared_blks_read)::int AS buffers
     FROM pg_stat_statements WHERE dbid = ${THIS_DATABASE} AND toplevel AND query ~ $1`,
    [statement],
  );
  return cost;
}

let couponId, claimId, version;
const STATS_READ = "period_ends";
const events = (filter) => ["prunedChecksum", () => service.events({ first: 5, ...filter() })];
const READS = {
  stats: [STATS_READ, () => statsOf(service, couponId)],
  "a timeline": [
    STATS_READ,
    () =>
      timelineOf(service, couponId, {
        from: "2026-01-01T00:00:00Z",
        to: "2026-04-01T00:00:00Z",
        step: "MONTH",
      }),
  ],
  "a search": ["search_text", () => service.coupons({ search: "ÉTÉ ind" })],
  "a coupon's events": events(() => ({ couponId })),
  "a coupon's latest events": events(() => ({ couponId, newestFirst: true })),
  "a coupon's latest edits": events(() => ({
    couponId,
    types: ["coupon.created", "coupon.updated"],
    newestFirst: true,
  })),
  "a coupon's reversals": events(() => ({ couponId, types: ["claim.reversed"] })),
  "the latest reversals": events(() => ({ types: ["claim.reversed"], newestFirst: true })),
  "the first reversals": events(() => ({ types: ["claim.reversed"] })),
  "a claim's events": events(() => ({ claimId, couponId, types: ["claim.created"] })),
  "a user's events": events(() => ({ userId: "ann", couponId, newestFirst: true })),
};

beforeAll(async () => {
  await app.sql("CREATE EXTENSION IF NOT EXISTS pg_stat_statements");
  ({ id: couponId } = await app.newCoupon({ name: "Été indien" }));
  ({ id: claimId } = (await service.claimCoupon({ couponId, userId: "ann" })).claim);
  await app.sql("ANALYZE");
  for (const [, read] of Object.values(READS)) await Promise.all([read(), read()]);
  await rollUp(service);
  [{ version }] = await app.sql("SELECT version FROM event_consumers WHERE name = 'stats'");

  // As 0.1.0 leaves them: numbered, and not rolled up.
  await app.sql(`
    INSERT INTO events SELECT head + n, 'claim.created', '${couponId}', 'clm_' || n, 'system',
      timestamptz '2026-01-01Z' + n * interval '20 seconds', '{}'
    FROM event_feed, generate_series(1, ${STORED}) n;
    INSERT INTO coupons SELECT copy.* FROM coupons, generate_series(1, 5000) n, jsonb_populate_record(coupons,
      jsonb_build_object('id', 'cpn_z' || n, 'name', 'Sale ' || n, 'idempotency_key', null)) copy;
    ANALYZE coupons`);
}, 60_000);

test("events that were stored earlier count at once, and are rolled up in steps", async () => {
  const totals = new Set();
  await eventually(async () => {
    const done = await app.count(
      "event_consumers, event_feed WHERE name = 'stats' AND position = head",
    );
    totals.add((await statsOf(service, couponId)).claims);
    return done;
  });
  expect([...totals]).toEqual([STORED + 1]);
  expect(
    await app.count("event_consumers WHERE name = 'stats' AND version > $1", [version + 1]),
  ).toBe(1);
}, 60_000);

test.each(Object.keys(READS))("reading %s touches few buffers", async (name) => {
  const { calls, buffers } = await costOf(...READS[name]);
  expect(buffers / calls).toBeLessThan(100);
});

test("the statistics of 100 coupons take one statement", async () => {
  const list = () => service.query(`{ coupons(first: 100) { nodes { stats { ${STATS} } } } }`);
  expect((await costOf(STATS_READ, list)).calls).toBe(1);
});
