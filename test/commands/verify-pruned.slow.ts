import { beforeAll, describe, expect, test } from "@jest/globals";
import { randomUUID } from "node:crypto";
import { inHours, order } from "../checkout/shop.ts";
import { readToEnd } from "../events/follow.ts";
import { recordHistory } from "../model/record-history.ts";
import { useApp } from "../support/app.ts";
import { eventually } from "../support/eventually.ts";
import { requires } from "../support/requires.ts";
import { expectCleanAtEachCut, timeBetweenEvents } from "./pruning.ts";
import { addEvent, setClaim, setCoupon, setEvent, testFaults, verify } from "./verify-support.ts";

/** Starts a coupon's history. `finish` goes on with the same claims, so a cut can fall between. */
async function startHistory(app) {
  const { admin, service } = app;
  const code = randomUUID();
  const discount = { percentOff: 10, minSubtotal: 1000, currency: "USD" };
  const settings = { code, discount, claimLifetimeSeconds: 3600, quantity: 30, perUserLimit: 2 };
  const { id: coupon } = await app.newCoupon(settings);
  const cart = (name, subtotal?) => order(`${coupon}-${name}`, subtotal);
  const edit = (patch) => admin.updateCoupon({ id: coupon, match: "ANY", patch });
  const claim = async (userId) => (await service.claimCode({ code, userId })).claim.id;
  const take = async (field, userId) =>
    (await service[field]({ code, userId, order: cart(userId) })).claim.id;
  const refund = (id, name, more?) =>
    service.reverseRedemption({ id, orderId: cart(name).id, ...more });

  const ids = { coupon, first: await claim("ann"), second: await claim("ann") };
  await service.cancelClaim({ id: await claim("cat") });
  await edit({ perUserLimit: 1, discount: { percentOff: 20 } });
  ids.idle = await claim("cat");
  ids.settled = await take("redeemCode", "settled");
  ids.shrunk = await take("redeemCode", "shrunk");
  await service.adjustRedemption({ id: ids.shrunk, order: cart("shrunk", 999) });
  ids.refunded = await take("redeemCode", "refunded");
  ids.paid = await take("reserveCode", "paid");
  ids.overtaken = await take("reserveCode", "overtaken");
  ids.reused = await claim("reused");
  await take("redeemCode", "reused");
  await refund(ids.reused, "reused");
  await admin.pauseCoupon({ id: coupon, redemptions: true });

  async function finish() {
    await take("redeemCode", "paid");
    await refund(ids.overtaken, "overtaken", { restore: false });
    await admin.resumeCoupon({ id: coupon });
    await refund(ids.refunded, "refunded");
    await service.cancelClaim({ id: ids.first });
    await service.cancelClaim({ id: ids.second });
    ids.fresh = await claim("ann");
    await admin.extendClaims({ ids: [ids.reused], expiresAt: inHours(2) });
    await service.reserveClaim({ id: ids.reused, order: cart("again") });
    await service.redeemClaim({ id: ids.reused, order: cart("again") });
    ids.late = await take("redeemCode", "late");
    await edit({ quantity: 40 });
    await admin.pauseCoupon({ id: coupon, redemptions: true });
    return ids;
  }
  return finish;
}

describe("a history with every step", () => {
  requires("postgres");
  const app = useApp();

  test("is clean wherever it is cut", async () => {
    const brief = { code: "BRIEF", claimLifetimeSeconds: 1, restockExpired: true };
    const { id } = await app.newCoupon(brief);
    await app.service.claimCode({ code: "BRIEF", userId: "ann" });
    await app.service.reserveCode({ code: "BRIEF", userId: "b", order: order("b"), ttlSeconds: 1 });
    await (
      await startHistory(app)
    )();
    await eventually(async () => (await app.admin.coupon({ id })).issued === 0);
    expect(await expectCleanAtEachCut(app, 1)).toBeGreaterThan(40);
    expect(await app.count("events")).toBe(0);
  }, 90_000);
});

describe("a random concurrent history", () => {
  requires("postgres");
  const app = useApp({
    env: { COUPOND_USER_MUTATIONS_PER_MINUTE: "1000000", COUPOND_WRONG_CODES_PER_MINUTE: "100000" },
  });

  test("is clean at each of many cuts", async () => {
    const { events } = await recordHistory(app, Number(process.env.MODEL_SEED ?? 1), 600);
    expect(await expectCleanAtEachCut(app, Math.floor(events.length / 15))).toBeGreaterThan(14);
  }, 120_000);
});

describe("faults planted after a prune", () => {
  const app = useApp();
  const drop = (which, type) =>
    `DELETE FROM events WHERE claim_id = ':${which}' AND type LIKE 'claim.${type}'`;
  const hold = (which, orderId) => addEvent(which, "reserved", { orderId, expiresAt: inHours(1) });

  const { plant, makeTargets } = testFaults(app, [
    ["claim-unrecorded", "a later claim's events, deleted", drop("late", "%")],
    ["claim-history", "a later claim's creation, deleted", drop("late", "created")],
    ["pruned-totals", "the first kept event of a cut claim, deleted", drop("reused", "extended")],
    ["claim-history", "a middle event of a cut claim, deleted", drop("reused", "reserved")],
    ["claim-state", "the last event of a cut claim, deleted", drop("reused", "redeemed")],
    ["pruned-totals", "all kept events of a cut claim, deleted", drop("refunded", "%")],
    [
      "coupon-version",
      "a kept edit, deleted",
      "DELETE FROM events WHERE coupon_id = ':coupon' AND type = 'coupon.updated'",
    ],
    ["redemption-record", "an altered redemption", setEvent("paid", "redeemed", { subtotal: 1 })],
    [
      "pruned-totals",
      "an altered refund of a pruned redemption",
      setEvent("refunded", "reversed", { amountOff: 1 }),
    ],
    ["claim-holder", "an altered holder", setEvent("paid", "redeemed", { userId: "eve" })],
    ["claim-expiry", "an extension that was not stored", setClaim("reused", "expires_at = NULL")],
    ["claim-terms", "terms from before a pruned edit", setClaim("fresh", "allowance = 2")],
    ["coupon-settings", "a pruned edit, undone", setCoupon("per_user_limit = 2")],
    ["coupon-version", "a skipped version", setCoupon("version = version + 1")],
    ["redemptions-paused", "a new hold during a pause", hold("fresh", "o")],
    [
      "reversal-ignored",
      "an order that came back after a pruned refund",
      setEvent("reused", "reserved", { orderId: ":coupon-reused" }),
    ],
    // These claims have no event left.
    ["pruned-totals", "a lost claim", "DELETE FROM claims WHERE id = ':idle'"],
    ["pruned-totals", "a claim voided by hand", setClaim("idle", "state = 'VOIDED'")],
    [
      "pruned-totals",
      "a redemption rewritten to fit the money rule",
      setClaim("settled", "subtotal = 2000, amount_off = 400"),
    ],
    ["redemption-amount", "a wrong amount", setClaim("settled", "amount_off = 1")],
    ["claim-terms", "a discount never offered", setClaim("idle", `discount = '{"basisPoints":1}'`)],
    ["claim-terms", "a limit never offered", setClaim("idle", "allowance = 9")],
    ["user-limit", "a user over the limit", setClaim("idle", "user_id = 'settled'")],
  ]);

  beforeAll(async () => {
    const started = await makeTargets(() => startHistory(app));
    const before = await timeBetweenEvents();
    const targets = await Promise.all(started.map((finish) => finish()));
    await readToEnd(app.admin);
    expect(await app.cli(["prune", "--before", before])).toMatchObject({ code: 0 });
    expect(await app.count("events WHERE type = 'coupon.created'")).toBe(0);
    expect((await verify(app)).mismatches).toEqual([]);
    await plant(targets, "DROP INDEX claims_slot_key");
  }, 90_000);
});
