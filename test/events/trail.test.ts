import { expect, test } from "@jest/globals";
import { readFileSync } from "node:fs";
import { checkoutOf, newClaim } from "../checkout/shop.ts";
import { cart, lapse, newPromo, walletClaim } from "../codes/cart.ts";
import { useApp } from "../support/app.ts";
import { readToEnd } from "./follow.ts";

const app = useApp();

/** Takes a coupon through every kind of change, and gives its events. */
async function wholeLife() {
  const { id: couponId } = await app.newCoupon({ discount: { percentOff: 12.5 } });
  const { claim } = await app.user("ann").claimCoupon({ couponId });
  const { reserve, release, redeem, reverse } = checkoutOf(app.service, claim.id);
  const { reservation } = (await reserve("A")).claim;
  await release("A");
  const { redemption } = (await redeem("B")).claim;
  await reverse("B");
  await app.user("ann").cancelClaim({ id: claim.id });
  const patch = { name: "Sale", quantity: 20, endsAt: "2099-01-01T01:00:00+01:00" };
  await app.admin.updateCoupon({ id: couponId, match: "ANY", patch });
  for (const verb of ["pause", "resume", "archive"])
    await app.admin[`${verb}Coupon`]({ id: couponId });
  return { claim, reservation, redemption, ...(await readToEnd(app.service, { couponId })) };
}

/** The events of an adjustment, an extension, a revocation, a lapse, a pause of redemptions and a pool. */
async function emergencies() {
  const coupon = await newPromo(app, { claimLifetimeSeconds: 60 });
  const { id: couponId } = coupon;
  const paid = cart(app.service, coupon);
  await paid.adjust((await paid.redeem()).claim, 100);
  await walletClaim(app, coupon);
  await app.admin.extendClaims({ couponId, expiresAt: "2099-01-01T00:00:00Z" });
  await app.admin.revokeClaims({ couponId });
  const abandoned = cart(app.service, coupon);
  await lapse(app, (await abandoned.reserve()).claim);
  await abandoned.redeem();
  await app.admin.pauseCoupon({ id: couponId, redemptions: true });
  const { batchId } = await app.admin.generateCodes({ couponId, count: 1 });
  await app.admin.revokeCodes({ couponId, batchId });
  return (await readToEnd(app.service, { couponId })).events;
}

test("every change says what was done, and which version it made", async () => {
  const { events, reservation } = await wholeLife();
  const userId = "ann";
  const money = { orderId: "B", amountOff: 625, currency: "USD" };
  const settings = { name: "Sale", quantity: 10, discount: { percentOff: 12.5 } };
  const [from, to] = [
    { quantity: 10, endsAt: null },
    { quantity: 20, endsAt: "2099-01-01T00:00:00.000Z" },
  ];
  expect(events.map(({ type, data }) => [type, data])).toEqual([
    ["coupon.created", { version: 1, to: expect.objectContaining(settings) }],
    ["claim.created", { version: 1, userId, couponVersion: 2 }],
    ["claim.reserved", { version: 2, userId, ...reservation }],
    ["claim.released", { version: 3, userId, orderId: "A" }],
    ["claim.redeemed", { version: 4, userId, ...money, subtotal: 5000, total: 4375 }],
    ["claim.reversed", { version: 5, userId, ...money, restored: true }],
    ["claim.cancelled", { version: 6, userId }],
    ["coupon.updated", { version: 4, from, to }],
    ["coupon.paused", { version: 5 }],
    ["coupon.resumed", { version: 6 }],
    ["coupon.archived", { version: 7 }],
  ]);
});

test("every change says who did it and when, and shows no key or claim code", async () => {
  const { events, claim, redemption } = await wholeLife();
  expect(events.map(({ actor }) => actor.replace(/^(admin|service):\w+$/, "$1")).join(" ")).toBe(
    "admin user:ann service service service service user:ann admin admin admin admin",
  );
  const times = events.map(({ occurredAt }) => occurredAt);
  expect(times).toEqual(times.toSorted());
  expect([times[1], times[4]]).toEqual([claim.claimedAt, redemption.redeemedAt]);
  for (const { type, claimId } of events) {
    expect(claimId).toBe(type.startsWith("claim.") ? claim.id : null);
  }
  for (const { token } of [app.admin, app.service]) {
    expect(JSON.stringify(events)).not.toContain(token.slice(0, 8));
  }
  expect(JSON.stringify(events)).not.toContain(claim.code);
});

test("docs/events.md lists each type with exactly its data, and its query runs", async () => {
  const page = readFileSync(new URL("../../docs/events.md", import.meta.url), "utf8");
  const documented = {};
  for (const [, type, cell] of page.matchAll(/^\| `(\w+\.\w+)` +\|[^|]+\|([^|]+)\|$/gm)) {
    const common = type.startsWith("claim.") ? ["version", "userId"] : ["version"];
    documented[type] = [...common, ...(cell.match(/(?<=`)\w+/g) ?? [])].sort();
  }
  const events = [...(await wholeLife()).events, ...(await emergencies())];
  const actual = {};
  for (const { type, data } of events) {
    actual[type] = [...new Set([...(actual[type] ?? []), ...Object.keys(data)])].sort();
  }
  expect(documented).toEqual(actual);

  const data = await app.service.query(page.match(/```graphql\n(.+?)```/s)[1]);
  expect(data.events.nodes.at(-1)).toEqual({ ...events.at(-1), actorName: null });
});

test("refusals, replays, rollbacks and writes that change nothing leave no event", async () => {
  const { id, couponId, userId } = await newClaim(app);
  const { redeem, cancel } = checkoutOf(app.service, id);
  await redeem("A");
  const { after } = await readToEnd(app.service);

  await Promise.all([
    redeem("A"),
    redeem("B"),
    cancel(),
    app.admin.resumeCoupon({ id: couponId }),
    app.admin.updateCoupon({ id: couponId, match: "ANY", patch: { name: "Sale" } }),
    app.service.claimCoupons({
      claims: ["new", userId].map((userId) => ({ couponId, userId })),
      atomic: true,
    }),
  ]);
  expect((await readToEnd(app.service, { after })).events).toEqual([]);
});

test("users' text reaches the feed as it was given", async () => {
  const text = `"},{\\u0000 '); -- <b>注文🎫`;
  const { couponId } = await newClaim(app, { name: text, metadata: { [text]: [text] } }, text);
  const { events } = await readToEnd(app.service, { couponId });
  expect(events.map(({ data }) => data)).toMatchObject([
    { to: { name: text, metadata: { [text]: [text] } } },
    { userId: text },
  ]);
});

test("a cursor from another list is refused, not read as the start", async () => {
  await app.newCoupon();
  const { endCursor } = (await app.service.coupons({})).pageInfo;
  for (const after of [endCursor, "", "nonsense"]) {
    await expect(app.service.events({ after })).rejects.toThrow("must be a cursor from this list");
  }
});
