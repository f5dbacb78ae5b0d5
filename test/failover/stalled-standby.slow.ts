import { describe, expect, test } from "@jest/globals";
import { setTimeout as sleep } from "node:timers/promises";
import { readiness, untilAllSay } from "../support/readiness.ts";
import { codeOf, POOL_SIZE, TIMEOUT_MS, useCluster } from "./cluster.ts";

describe.each([
  ["directly", false],
  ["through PgBouncer", true],
])("connected %s", (_, pooled) => {
  const { app, cluster } = useCluster({ pooled });

  test("a standby that stays away does not use up the primary's connections", async () => {
    const ids = [];
    while (ids.length < 60) ids.push((await app.newCoupon()).id);
    const claim = (n) =>
      codeOf(app.service.claimCoupon({ couponId: ids[n % ids.length], userId: `user-${n}` }));
    await cluster.standby.shutDown();

    const [claims, probes] = [[], []];
    let [mostWaiting, mostBackends] = [0, 0];
    for (const end = Date.now() + 10 * TIMEOUT_MS; Date.now() < end; await sleep(150)) {
      claims.push(claim(claims.length));
      probes.push(readiness(app));
      mostWaiting = Math.max(mostWaiting, await cluster.waitingForStandby());
      mostBackends = Math.max(mostBackends, await cluster.backends());
    }
    expect(mostWaiting).toBeGreaterThan(0);
    expect(mostWaiting).toBeLessThanOrEqual(POOL_SIZE);
    expect(mostBackends).toBeLessThanOrEqual(2 * POOL_SIZE);
    expect(new Set(await Promise.all(claims))).toEqual(new Set(["UNAVAILABLE"]));
    expect(new Set(await Promise.all(probes))).toEqual(new Set([503]));
    expect(await app.admin.coupon({ id: ids[0] })).toMatchObject({ issued: 0 });

    await cluster.standby.restart();
    await untilAllSay(app, 200);
    expect(await claim(claims.length)).toBe("OK");
    expect(await app.cli(["verify"])).toMatchObject({ code: 0 });
  });
});
