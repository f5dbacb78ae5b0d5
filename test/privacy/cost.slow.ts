// Counts the pages that a call touches, which unlike its time does not depend on the machine.
import { expect, test } from "@jest/globals";
import { eventsOf } from "../codes/cart.ts";
import { useApp } from "../support/app.ts";
import { requires } from "../support/requires.ts";
import { THIS_DATABASE } from "../support/statements.ts";
import { liveALife } from "./traces.ts";

requires("postgres");
// Two connections that never idle out, so the plans made at the start are the ones measured.
const app = useApp({ env: { COUPOND_POOL_SIZE: "2", COUPOND_DATABASE_TIMEOUT_MS: "600000" } });

/** The most pages that any one statement of an erasure touched. */
async function measure(userId) {
  const { couponId } = await liveALife(app, userId);
  await eventsOf(app, { id: couponId });
  await app.sql(`SELECT pg_stat_statements_reset(0, ${THIS_DATABASE}, 0)`);
  expect(await app.admin.eraseUser({ userId })).toMatchObject({ changed: 5 });
  const [{ pages }] = await app.sql(`
    SELECT max((shared_blks_hit + shared_blks_read) / calls)::int AS pages FROM pg_stat_statements
    WHERE dbid = ${THIS_DATABASE} AND query ~ 'FROM claims|UPDATE (claims|events|pending_events)'`);
  expect(pages).toBeGreaterThan(0);
  return pages;
}

test("an erasure touches few more pages beside 40,000 other claims", async () => {
  await app.sql(`
    CREATE EXTENSION IF NOT EXISTS pg_stat_statements;
    ALTER TABLE claims SET (autovacuum_enabled = off);
    ALTER TABLE events SET (autovacuum_enabled = off);
    ANALYZE`);
  const alone = await measure("first");

  const { id: couponId } = await app.newCoupon({ quantity: 1e6 });
  for (let call = 0; call < 40; call++) {
    const claims = Array.from({ length: 1000 }, (_, n) => ({ couponId, userId: `${call}-${n}` }));
    await app.service.claimCoupons({ claims });
  }
  const beside = await measure("second");

  // Each index has grown by a level or two. A scan of any would add over 250 pages.
  expect(beside).toBeLessThan(alone + 150);
});
