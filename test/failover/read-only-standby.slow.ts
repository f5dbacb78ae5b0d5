import { describe, expect, test } from "@jest/globals";
import { rushThrough } from "../faults/rush.ts";
import { eventually } from "../support/eventually.ts";
import { sql } from "../support/postgres.js";
import { readiness, untilAllSay } from "../support/readiness.ts";
import { codeOf, useCluster } from "./cluster.ts";

describe.each([
  ["directly", false],
  ["through PgBouncer", true],
])("connected %s", (_, pooled) => {
  const { app, cluster } = useCluster({ synchronous: false, pooled });

  test("a lagging standby gives no answer, and the sale goes on once the primary is back", async () => {
    const { primary, standby, address } = cluster;
    const { id } = await app.newCoupon({ quantity: 1 });
    const { claim } = await app.service.claimCoupon({ couponId: id, userId: "ann" });
    await eventually(() =>
      sql(standby.url, "SELECT FROM claims").then(
        (rows) => rows.length,
        () => 0,
      ),
    );
    await sql(standby.url, "SELECT pg_wal_replay_pause()");
    // The standby still takes the coupon for sold out.
    await app.admin.updateCoupon({ id, match: "ANY", patch: { quantity: 50 } });
    const claimAsBob = () => app.service.claimCoupon({ couponId: id, userId: "bob" });

    const setbacks = await rushThrough(app, async () => {
      address.moveTo(standby.url);
      address.dropAll();
      try {
        for (const end = Date.now() + 2000; Date.now() < end;) {
          const calls = [
            claimAsBob(),
            app.admin.coupon({ id }).then(() => "answered"),
            app.admin.claim({ id: claim.id }).then(() => "answered"),
            app.admin.coupons(),
            app.admin.claims({ couponId: id }),
            app.admin.events(),
          ];
          expect(await Promise.all(calls.map(codeOf))).toEqual(calls.map(() => "UNAVAILABLE"));
          expect(await readiness(app)).toBe(503);
        }
      } finally {
        // The connections to the standby stay open: the service has to leave them by itself.
        address.moveTo(primary.url);
      }
      await untilAllSay(app, 200);
    });

    expect(setbacks).toEqual(new Set(["UNAVAILABLE"]));
    expect(await codeOf(claimAsBob())).toBe("OK");
  });
});
