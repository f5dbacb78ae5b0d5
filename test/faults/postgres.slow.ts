import { afterAll, expect, test } from "@jest/globals";
import { eventually } from "../support/eventually.ts";
import { useApp } from "../support/app.ts";
import { startPostgres } from "../support/postgres.js";
import { readiness, untilAllSay } from "../support/readiness.ts";
import { requires } from "../support/requires.ts";
import { rushThrough } from "./rush.ts";

requires("postgres");
let postgres;
const app = useApp({
  instances: 2,
  async env() {
    // With these, a commit that does not ask to be flushed stays in memory, and a kill loses it.
    const settings = { synchronous_commit: "off", wal_writer_delay: "10s" };
    postgres = await startPostgres({ settings });
    return { DATABASE_URL: postgres.url, COUPOND_DATABASE_TIMEOUT_MS: "1500" };
  },
});
afterAll(() => postgres.stop());

test("kill -9 of PostgreSQL loses no claim, though its default is not to flush", async () => {
  const setbacks = await rushThrough(app, async (setbacks) => {
    await postgres.kill();
    await eventually(() => setbacks.size > 0);
    expect(await Promise.all(app.servers.map(readiness))).toEqual([503, 503]);
    await postgres.restart();
    await untilAllSay(app, 200);
  });
  expect(setbacks).toEqual(new Set(["UNAVAILABLE"]));
});

test("an orderly restart of PostgreSQL in mid-rush needs no restart of the service", async () => {
  expect(await rushThrough(app, () => postgres.restart())).toEqual(new Set(["UNAVAILABLE"]));
});

test("a COMMIT that the database refuses is never a yes, and spoils no connection", async () => {
  const { id: couponId } = await app.newCoupon();
  await app.sql(`
    CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql
      AS 'BEGIN RAISE disk_full; END';
    CREATE CONSTRAINT TRIGGER refuse AFTER INSERT ON claims INITIALLY DEFERRED
      FOR EACH ROW WHEN (NEW.user_id = 'unlucky') EXECUTE FUNCTION refuse()`);
  const claim = (userId) => app.on(0).service.claimCoupon({ couponId, userId });

  await expect(claim("unlucky")).rejects.toMatchObject({ code: "UNAVAILABLE" });
  expect(await claim("ann")).toMatchObject({ __typename: "ClaimSuccess" });
  expect(await app.admin.coupon({ id: couponId })).toMatchObject({ issued: 1 });
});
