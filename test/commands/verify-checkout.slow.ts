import { beforeAll, describe, expect, test } from "@jest/globals";
import { randomUUID } from "node:crypto";
import { inHours, order } from "../checkout/shop.ts";
import { useApp } from "../support/app.ts";
import { eventually } from "../support/eventually.ts";
import { addEvent, setClaim, setEvent, testFaults, verify } from "./verify-support.ts";

const DISCOUNT = { percentOff: 10, minSubtotal: 1000, currency: "USD" };

/** A coupon whose claims have taken each step of checkout by code. Its orders' ids start with its own. */
async function soundCoupon(app) {
  const { admin, service } = app;
  const code = randomUUID();
  const settings = { code, discount: DISCOUNT, claimLifetimeSeconds: 3600, quantity: 20 };
  const { id: coupon } = await app.newCoupon(settings);
  const cart = (name, subtotal?) => order(`${coupon}-${name}`, subtotal);
  const take = async (field, userId, more = {}) =>
    (await service[field]({ code, userId, order: cart(userId), ...more })).claim.id;

  const held = await take("reserveCode", "held");
  await take("reserveCode", "held", { ttlSeconds: 1000 });
  const shrunk = await take("redeemCode", "shrunk");
  await service.adjustRedemption({ id: shrunk, order: cart("shrunk", 2000) });
  await service.adjustRedemption({ id: shrunk, order: cart("shrunk", 999) });
  const refunded = await take("redeemCode", "refunded");
  await service.reverseRedemption({ id: refunded, orderId: cart("refunded").id });
  const overtaken = await take("reserveCode", "overtaken");
  await service.reverseRedemption({ id: overtaken, orderId: cart("overtaken").id, restore: false });
  const revoked = await take("reserveCode", "revoked");
  await admin.revokeClaims({ ids: [revoked] });
  const wallet = (await service.claimCode({ code, userId: "wallet" })).claim.id;
  const paid = await take("reserveCode", "paid");
  await admin.extendClaims({ couponId: coupon, expiresAt: inHours(2) });
  await admin.pauseCoupon({ id: coupon, redemptions: true });
  await take("redeemCode", "paid");
  return { coupon, held, shrunk, refunded, revoked, wallet, paid };
}

describe.each([
  ["the usual database", {}],
  ["the embedded database", { DATABASE_URL: undefined }],
])("on %s", (_, env) => {
  const app = useApp({ env });

  test("a history with every step of checkout by code is clean", async () => {
    const { admin, service } = app;
    const brief = await app.newCoupon({
      code: "BRIEF",
      claimLifetimeSeconds: 1,
      restockExpired: true,
    });
    await service.claimCode({ code: "BRIEF", userId: "ann" });
    await service.reserveCode({ code: "BRIEF", userId: "bob", order: order("b"), ttlSeconds: 1 });

    const { coupon: id, wallet } = await soundCoupon(app);
    await admin.archiveCoupon({ id });
    await admin.resumeCoupon({ id });
    expect(await service.redeemClaim({ id: wallet, order: order("w") })).toHaveProperty("claim");
    await admin.pauseCoupon({ id, redemptions: true });
    await eventually(async () => (await admin.coupon({ id: brief.id })).issued === 0);

    expect(await verify(app)).toMatchObject({ mismatches: [], checked: { claims: 9 } });
  });
});

describe("planted faults", () => {
  const app = useApp();
  const hold = (which, orderId) => addEvent(which, "reserved", { orderId, expiresAt: inHours(1) });

  const FAULTS = [
    ["order-shared", "a second claim on an order", setClaim("held", "order_id = ':coupon-paid'")],
    [
      "order-shared",
      "a new claim beside one from before the rule",
      setClaim(
        "wallet",
        `state = 'RESERVED', reserved_until = now(), order_id = ':coupon-paid', may_share_order = true`,
      ),
    ],
    [
      "redemption-amount",
      "money off an order that no longer qualifies",
      setClaim("shrunk", "amount_off = 100"),
    ],
    [
      "redemption-amount",
      "nothing off an adjusted order that qualifies",
      setClaim("shrunk", "subtotal = 2000"),
    ],
    [
      "redemption-record",
      "an adjustment with no event",
      setClaim("paid", "subtotal = 2000, amount_off = 200"),
    ],
    ["refund-amount", "a wrong partial refund", setEvent("shrunk", "adjusted", { refunded: 1 })],
    ["refund-amount", "a wrong full refund", setEvent("refunded", "reversed", { amountOff: 1 })],
    ["claim-transition", "an adjustment of a hold", addEvent("held", "adjusted")],
    [
      "claim-transition",
      "an adjustment by another order",
      addEvent("paid", "adjusted", { orderId: "o" }),
    ],
    ["claim-transition", "a reversal of an unused claim", addEvent("wallet", "reversed")],
    ["claim-transition", "a revocation of a spent claim", addEvent("paid", "revoked")],
    [
      "claim-transition",
      "an extension of a revoked claim",
      addEvent("revoked", "extended", { expiresAt: inHours(9) }),
    ],
    [
      "claim-state",
      "a revocation that gave the unit back",
      setClaim("revoked", "state = 'RETURNED'"),
    ],
    [
      "claim-expiry",
      "an extension that was not stored",
      setClaim("wallet", "expires_at = claimed_at + interval '1 hour'"),
    ],
    ["claim-expiry", "an expiry that was never offered", setClaim("shrunk", "expires_at = NULL")],
    [
      "claim-expiry",
      "an extension that shortens",
      addEvent("held", "extended", { expiresAt: inHours(1) }),
    ],
    ["claim-expiry", "restocking before the expiry", addEvent("wallet", "cancelled", {}, "system")],
    [
      "claim-expiry",
      "a hold after the expiry",
      `UPDATE events SET occurred_at = now() + interval '1 day' WHERE claim_id = ':revoked' AND type = 'claim.reserved'`,
    ],
    ["order-claim", "an order's claim left available", setClaim("refunded", "state = 'AVAILABLE'")],
    ["order-claim", "an order's claim given to another", hold("held", "other")],
    ["hold-record", "a hold that changed orders", setClaim("held", "order_id = 'other'")],
    [
      "hold-broken",
      "a lapse before its time",
      addEvent("held", "released", { orderId: ":coupon-held", lapsed: true }),
    ],
    ["redemptions-paused", "a new hold during a pause", hold("wallet", "late")],
    [
      "coupon-settings",
      "a pause that was not stored",
      "UPDATE coupons SET redemptions_paused = false WHERE id = ':coupon'",
    ],
    [
      "reversal-record",
      "a reversal missing from the table",
      "DELETE FROM reversals WHERE claim_id = ':refunded'",
    ],
    [
      "reversal-record",
      "a reversal only in the table",
      "INSERT INTO reversals VALUES ('o', ':paid')",
    ],
    ["reversal-record", "a reversal with no event", setClaim("wallet", "reversed_orders = '{o}'")],
    ["reversal-ignored", "a refunded order that came back", hold("refunded", ":coupon-refunded")],
  ];
  const { plant, makeTargets } = testFaults(app, FAULTS);

  beforeAll(async () => {
    await plant(
      await makeTargets(() => soundCoupon(app)),
      `DROP INDEX claims_order_target_key;
       ALTER TABLE claims DROP CONSTRAINT claims_of_an_order_never_available`,
    );
  }, 60_000);
});
