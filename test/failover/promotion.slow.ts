import { describe, expect, test } from "@jest/globals";
import { rushThrough } from "../faults/rush.ts";
import { eventually } from "../support/eventually.ts";
import { untilAllSay } from "../support/readiness.ts";
import { codeOf, useCluster } from "./cluster.ts";

/** A commit that waits for the standby keeps its row locks, so other instances can be CONTENDED. */
function expectOnlyRetryable(setbacks) {
  expect(setbacks.add("CONTENDED")).toEqual(new Set(["UNAVAILABLE", "CONTENDED"]));
}

describe("two instances whose primary dies in mid-rush", () => {
  const { app, cluster } = useCluster({ instances: 2 });

  test("lose no acknowledged claim, though the address moves before the promotion", async () => {
    const { primary, standby, address } = cluster;
    const setbacks = await rushThrough(app, async (setbacks) => {
      await primary.kill();
      address.moveTo(standby.url);
      await eventually(() => setbacks.size > 0);
      await untilAllSay(app, 503).finally(standby.promote);
      await untilAllSay(app, 200);
    });
    expectOnlyRetryable(setbacks);
  });
});

describe("two instances whose primary is cut off from its standby, and stays up", () => {
  const { app, cluster } = useCluster({ instances: 2 });

  test("lose no acknowledged claim, and leave it for the promoted standby", async () => {
    const { standby, address } = cluster;
    const { id } = await app.newCoupon();
    const setbacks = await rushThrough(app, async (setbacks) => {
      // Steady reads keep the connections to the old primary from closing as idle.
      let reading = true;
      const reads = eventually(async () => {
        await Promise.all(app.servers.map((_, n) => codeOf(app.on(n).admin.coupon({ id }))));
        return !reading;
      });
      await standby.promote();
      await eventually(() => setbacks.has("UNAVAILABLE"));
      await untilAllSay(app, 503);
      // Each instance has to give up on its commits, and see that they still wait.
      await eventually(() =>
        app.servers.every(({ lines }) => lines.some((line) => line.includes("still wait"))),
      );
      address.moveTo(standby.url);
      await untilAllSay(app, 200).finally(() => (reading = false));
      await reads;
    });
    expectOnlyRetryable(setbacks);
  });
});
