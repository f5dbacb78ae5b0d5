// A commit that waits for the standby becomes visible if the primary restarts or the wait is
// cancelled. A failover would still lose it, so nobody may be told yes on the strength of it.
import { afterEach, beforeAll, expect, test } from "@jest/globals";
import { eventually } from "../support/eventually.ts";
import { sql } from "../support/postgres.js";
import { untilAllSay } from "../support/readiness.ts";
import { codeOf, useCluster } from "./cluster.ts";

const { app, cluster } = useCluster();
// This default would hide the warning that is the only sign of a cancelled wait.
beforeAll(() => cluster.primary.reload({ client_min_messages: "error" }));
afterEach(async () => {
  await cluster.standby.restart();
  await untilAllSay(app, 200);
});

const cancelWaits = () =>
  sql(
    cluster.primary.url,
    "SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE wait_event = 'SyncRep'",
  );

/** Numbering events is a commit too, and must not be the one that waits. */
async function stopStandby() {
  await app.admin.events();
  await eventually(async () => (await app.count("pending_events")) === 0);
  await cluster.standby.shutDown();
}

/** Gives the call's outcome when every wait for the standby is cancelled. */
async function withWaitsCancelled(call) {
  let code;
  void codeOf(call()).then((outcome) => (code = outcome));
  return eventually(() => cancelWaits().then(() => code));
}

const order = (id) => ({ id: `order-${id}`, subtotal: 1000, currency: "USD" });
const redeem = (id) => app.service.redeemClaim({ id, order: order(id) });
const reserve = (id) => app.service.reserveClaim({ id, order: order(id) });

async function newClaim(step?) {
  const couponId = (await app.newCoupon()).id;
  const { claim } = await app.service.claimCoupon({ couponId, userId: "ann" });
  await step?.(claim.id);
  return claim.id;
}
const newCouponId = async () => (await app.newCoupon()).id;
const input = { name: "Once", quantity: 1, discount: { percentOff: 10 } };

test.each([
  [
    "claimCoupon",
    newCouponId,
    (couponId) => app.service.claimCoupon({ couponId, userId: "ann", idempotencyKey: "once" }),
  ],
  ["reserveClaim", newClaim, reserve],
  ["redeemClaim", newClaim, redeem],
  [
    "releaseClaim",
    () => newClaim(reserve),
    (id) => app.service.releaseClaim({ id, orderId: order(id).id }),
  ],
  [
    "reverseRedemption",
    () => newClaim(redeem),
    (id) => app.service.reverseRedemption({ id, orderId: order(id).id }),
  ],
  ["cancelClaim", newClaim, (id) => app.service.cancelClaim({ id })],
  [
    "createCoupon",
    () => "once",
    (idempotencyKey) => app.admin.createCoupon({ input, idempotencyKey }),
  ],
  ["pauseCoupon", newCouponId, (id) => app.admin.pauseCoupon({ id })],
])("%s and its replay say yes only once the standby has the change", async (_, prepare, write) => {
  const id = await prepare();
  const versions = () =>
    app.sql(`SELECT (SELECT sum(version) FROM coupons) AS coupons,
                    (SELECT sum(version) FROM claims) AS claims`);
  const before = await versions();
  await stopStandby();

  const first = await withWaitsCancelled(() => write(id));
  const written = await versions();
  expect(written).not.toEqual(before);
  const replay = await withWaitsCancelled(() => write(id));
  expect({ first, replay }).toEqual({ first: "UNAVAILABLE", replay: "UNAVAILABLE" });

  await cluster.standby.restart();
  await untilAllSay(app, 200);
  expect(await codeOf(write(id))).toBe("OK");
  expect(await versions()).toEqual(written);
});

// It promotes the standby, so it comes last.
test("a claim that only a restarted primary has is not replayed, so its unit has one owner", async () => {
  const { primary, standby, address } = cluster;
  const { id: couponId } = await app.newCoupon({ quantity: 1 });
  const claim = (userId) =>
    codeOf(app.service.claimCoupon({ couponId, userId, idempotencyKey: "once" }));
  const owners = () => app.sql("SELECT user_id FROM claims WHERE coupon_id = $1", [couponId]);
  await stopStandby();

  const first = claim("ann");
  await eventually(cluster.waitingForStandby);
  await primary.restart();
  expect(await first).toBe("UNAVAILABLE");
  expect(await owners()).toEqual([{ user_id: "ann" }]);
  await eventually(async () => (await codeOf(app.admin.coupon({ id: couponId }))) === "OK");
  expect(await claim("ann")).toBe("UNAVAILABLE");

  await primary.kill();
  await standby.restart();
  await standby.promote();
  address.moveTo(standby.url);
  await untilAllSay(app, 200);
  expect([await claim("bob"), await claim("ann")]).toEqual(["OK", "SOLD_OUT"]);
  expect(await owners()).toEqual([{ user_id: "bob" }]);
});
