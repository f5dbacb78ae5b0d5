import { describe, expect, test } from "@jest/globals";
import { order } from "../checkout/shop.ts";
import { useApp } from "../support/app.ts";
import { outcome, problemPaths } from "../support/outcomes.ts";
import { cart, eventsOf, expire, newPromo, stored, walletClaim } from "./cart.ts";

const app = useApp();
const { service, admin } = app;
const FAR = "2099-01-01T00:00:00.000Z";
const edit = ({ id }, patch) => admin.updateCoupon({ id, match: "ANY", patch });

describe("a pause of redemptions", () => {
  test.each([false, true])("stops all but live holds (archived: %s)", async (isArchived) => {
    const coupon = await newPromo(app);
    const { id } = coupon;
    const [paying, claim] = [cart(service, coupon), await walletClaim(app, coupon)];
    await paying.reserve();
    if (isArchived) await admin.archiveCoupon({ id });
    const status = isArchived ? "ARCHIVED" : "PAUSED";
    const paused = (await admin.pauseCoupon({ id, redemptions: true })).coupon;
    expect(paused).toMatchObject({ status, redemptionsPaused: true });
    expect((await admin.pauseCoupon({ id, redemptions: true })).coupon).toEqual(paused);

    const holder = cart(service, coupon, claim.userId);
    expect((await holder.check()).reason).toBe("PAUSED");
    for (const step of [holder.reserve, holder.redeem])
      expect(outcome(await step())).toBe("PAUSED");
    for (const step of [service.reserveClaim, service.redeemClaim]) {
      expect(outcome(await step({ id: claim.id, order: order(claim.id) }))).toBe("PAUSED");
    }
    expect(outcome(await cart(service, coupon).redeem())).toBe(status);
    expect(outcome(await paying.redeem())).toBe("OK");

    expect((await admin.resumeCoupon({ id })).coupon).toMatchObject({
      status: isArchived ? "ARCHIVED" : "ACTIVE",
      redemptionsPaused: false,
    });
    expect(outcome(await holder.redeem())).toBe("OK");
  });

  test("can follow a plain pause, and outlasts another and an archive", async () => {
    const { id } = await app.newCoupon();
    expect((await admin.pauseCoupon({ id })).coupon.redemptionsPaused).toBe(false);
    await admin.pauseCoupon({ id, redemptions: true });
    expect((await eventsOf(app, { id })).at(-1).data).toEqual({ version: 3, redemptions: true });
    for (const stop of [admin.pauseCoupon, admin.archiveCoupon]) {
      expect((await stop({ id })).coupon.redemptionsPaused).toBe(true);
    }
  });
});

/** A coupon with one claim in each status. */
async function couponInUse() {
  const coupon = await newPromo(app, { claimLifetimeSeconds: 600 });
  const paying = cart(service, coupon);
  const claims = {
    available: await walletClaim(app, coupon),
    expired: await walletClaim(app, coupon),
    cancelled: await walletClaim(app, coupon),
    held: (await paying.reserve()).claim,
    spent: (await cart(service, coupon).redeem()).claim,
  };
  await expire(app, claims.expired);
  await service.cancelClaim({ id: claims.cancelled.id });
  const ids = Object.values(claims).map(({ id }) => id);
  return { coupon, claims, paying, by: { couponId: coupon.id, ids: [...ids, ids[0]] } };
}

describe.each(["couponId", "ids"])("by %s", (argument) => {
  test("revokeClaims voids unspent claims and holds, and gives nothing back", async () => {
    const { coupon, claims, paying, by } = await couponInUse();
    const bystander = await walletClaim(app, await app.newCoupon());
    const revoke = () => admin.revokeClaims({ [argument]: by[argument] });
    expect(await revoke()).toMatchObject({ changed: 3, hasMore: false });
    expect(await revoke()).toMatchObject({ changed: 0, hasMore: false });

    expect(await stored(app, coupon)).toEqual({ stock: 6, VOIDED: 3, RETURNED: 1, REDEEMED: 1 });
    expect(await service.claim({ id: bystander.id })).toEqual(bystander);
    expect(await service.claim({ id: claims.held.id })).toMatchObject({
      status: "CANCELLED",
      countsAsIssued: true,
      reservation: null,
    });
    expect(outcome(await paying.redeem())).toBe("USER_LIMIT_REACHED");
    expect(outcome(await service.cancelClaim({ id: claims.available.id }))).toBe("CLAIM_CANCELLED");
    const events = await eventsOf(app, coupon);
    expect(events.filter(({ type }) => type === "claim.revoked")).toHaveLength(3);
  });

  test("extendClaims moves expiry later only, and revives expired claims", async () => {
    const { coupon, claims, by } = await couponInUse();
    const extend = (expiresAt) => admin.extendClaims({ [argument]: by[argument], expiresAt });
    expect(await extend(FAR)).toMatchObject({ changed: 3, hasMore: false });
    expect(await extend(FAR)).toMatchObject({ changed: 0, hasMore: false });
    expect(await extend("2098-01-01T00:00:00Z")).toMatchObject({ changed: 0 });

    expect((await eventsOf(app, coupon)).at(-1)).toMatchObject({
      type: "claim.extended",
      data: { expiresAt: FAR },
    });
    const { nodes } = await service.claims({ couponId: coupon.id });
    const extended = nodes.filter(({ expiresAt }) => expiresAt === FAR).map(({ status }) => status);
    expect(extended.sort()).toEqual(["AVAILABLE", "AVAILABLE", "RESERVED"]);
    const { id, userId } = claims.expired;
    expect((await cart(service, coupon, userId).redeem()).claim.id).toBe(id);
  });
});

test("extendClaims leaves a claim that never expires alone", async () => {
  const { id } = await walletClaim(app, await app.newCoupon());
  expect((await admin.extendClaims({ ids: [id], expiresAt: FAR })).changed).toBe(0);
});

test.each(["revokeClaims", "extendClaims"])("%s refuses bad input whole", async (field) => {
  const coupon = await app.newCoupon({ claimLifetimeSeconds: 600 });
  const claim = await walletClaim(app, coupon);
  const call = (given) => admin[field]({ expiresAt: FAR, ...given });
  for (const [given, code, paths] of [
    [{}, "INVALID_INPUT", ["ids"]],
    [{ ids: [claim.id], couponId: coupon.id }, "INVALID_INPUT", ["ids"]],
    [{ couponId: claim.id }, "NOT_FOUND", ["couponId"]],
    [{ ids: [claim.id, coupon.id, `clm_${"0".repeat(25)}`] }, "NOT_FOUND", ["ids.1", "ids.2"]],
  ]) {
    const result = await call(given);
    expect([result.code, problemPaths(result)]).toEqual([code, paths]);
  }
  await expect(call({ ids: Array(1001).fill(claim.id) })).rejects.toMatchObject({
    code: "TOO_COMPLEX",
  });
  expect(await call({ ids: [] })).toMatchObject({ changed: 0, hasMore: false });
  expect(await service.claim({ id: claim.id })).toEqual(claim);
});

test.each(["2001-01-01T00:00:00Z", "tomorrow"])("extendClaims refuses %s", async (expiresAt) => {
  expect(problemPaths(await admin.extendClaims({ ids: [], expiresAt }))).toEqual(["expiresAt"]);
});

test("a key, and not its holder, can cancel an expired claim for its unit and allowance", async () => {
  const coupon = await app.newCoupon({ quantity: 1 });
  const { id, userId } = await walletClaim(app, coupon);
  await expire(app, { id });
  expect(outcome(await app.user(userId).cancelClaim({ id }))).toBe("CLAIM_EXPIRED");
  expect((await admin.cancelClaim({ id })).claim.countsAsIssued).toBe(false);
  expect((await walletClaim(app, coupon, userId)).status).toBe("AVAILABLE");
});

describe.each([
  ["a new coupon", (code) => create(code)],
  ["a patch", async (code) => edit(await app.newCoupon(), { code })],
])("%s", (_, ask) => {
  test("takes an archived coupon's code, and not a paused one's", async () => {
    const old = await newPromo(app);
    const claim = await walletClaim(app, old);
    await admin.pauseCoupon({ id: old.id });
    expect(outcome(await ask(old.code))).toBe("CODE_TAKEN");
    await admin.archiveCoupon({ id: old.id });
    const { coupon } = await ask(old.code.toLowerCase());

    expect((await cart(service, old).redeem()).claim.coupon.id).toBe(coupon.id);
    expect(await service.coupon({ id: old.id })).toMatchObject({ code: null, version: 5 });
    const { data } = (await eventsOf(app, old)).at(-1);
    expect(data).toEqual({ version: 5, from: { code: old.code }, to: { code: null } });
    expect((await cart(service, claim, claim.userId).redeem()).claim.id).toBe(claim.id);
  });

  test("cannot take a text that reads as a claim's code", async () => {
    const { code } = await walletClaim(app, await app.newCoupon());
    for (const text of [code, `${code.slice(0, 6)}-${code.slice(6)}`.toLowerCase()]) {
      expect(outcome(await ask(text))).toBe("CODE_TAKEN");
    }
  });
});

function create(code) {
  const input = { name: "Next year", quantity: 1, discount: { percentOff: 5 }, code };
  return admin.createCoupon({ input });
}

test("a refused edit leaves an archived coupon its code", async () => {
  const [{ id, code }, other] = [await newPromo(app), await app.newCoupon()];
  await admin.archiveCoupon({ id });
  const stale = { id: other.id, expectedVersion: 9, patch: { code } };
  expect(outcome(await admin.updateCoupon(stale))).toBe("VERSION_CONFLICT");
  await admin.updateCoupons({ updates: [{ ...stale, expectedVersion: 1 }, stale], atomic: true });
  expect((await service.couponByCode({ code })).id).toBe(id);
});

describe("a discount patch", () => {
  const CAPPED = { percentOff: 15, maxAmountOff: 1000, minSubtotal: 500, currency: "USD" };

  test.each([
    [{ percentOff: 20 }, { percentOff: 20 }, 1000],
    [{ maxAmountOff: null }, { maxAmountOff: null }, 30_000],
    [{ amountOff: 700 }, { amountOff: 700, percentOff: null }, 700],
    [{}, {}, 1000],
  ])("of %j changes %j alone", async (discount, changed, amountOff) => {
    const coupon = await newPromo(app, { discount: CAPPED });
    const edited = (await edit(coupon, { discount })).coupon;
    expect(edited.discount).toEqual({ ...coupon.discount, ...changed });
    expect((await cart(service, coupon).redeem(200_000)).claim.redemption.amountOff).toBe(
      amountOff,
    );
  });

  test("keeps a term whose variable is left out", async () => {
    const { id } = await app.newCoupon({ discount: CAPPED });
    const document = `mutation ($id: ID!, $percent: Float, $cap: MinorUnits) {
      updateCoupon(id: $id, match: ANY, patch: { discount: { percentOff: $percent, maxAmountOff: $cap } }) {
        ... on CouponSuccess { coupon { discount { percentOff maxAmountOff } } } } }`;
    // Often enough for the operation to be compiled.
    for (let percent = 1; percent <= 12; percent++) {
      const { coupon } = (await admin.query(document, { id, percent })).updateCoupon;
      expect(coupon.discount).toEqual({ percentOff: percent, maxAmountOff: 1000 });
    }
  });

  test.each([
    [{ percentOff: null }, "patch.discount"],
    [{ percentOff: 5, amountOff: 5 }, "patch.discount"],
    [{ currency: null }, "patch.discount.currency"],
    [null, "patch.discount"],
  ])("of %j is refused at %s", async (discount, path) => {
    const coupon = await app.newCoupon({ discount: CAPPED });
    expect(problemPaths(await edit(coupon, { discount }))).toEqual([path]);
  });
});

describe("quote", () => {
  async function quoteOf(field, { id }) {
    const quote = `quote(subtotal: 5000, currency: "USD") { applies reason amountOff total }`;
    const data = await service.query(
      `query ($id: ID!) { ${field}(id: $id) { discount { ${quote} } } }`,
      { id },
    );
    return data[field].discount.quote;
  }
  const refused = (reason) => ({ applies: false, reason, amountOff: 0, total: 5000 });
  const APPLIES = { applies: true, reason: null, amountOff: 500, total: 4500 };

  test.each([
    ["SOLD_OUT", (coupon) => edit(coupon, { quantity: 1 })],
    ["ENDED", (coupon) => edit(coupon, { endsAt: "2001-01-01T00:00:00Z" })],
    ["NOT_STARTED", (coupon) => edit(coupon, { startsAt: FAR })],
    ["PAUSED", ({ id }) => admin.pauseCoupon({ id })],
    ["ARCHIVED", ({ id }) => admin.archiveCoupon({ id })],
  ])("says %s of a coupon, while its earlier claim still applies", async (reason, close) => {
    const coupon = await app.newCoupon();
    const claim = await walletClaim(app, coupon);
    expect(await quoteOf("coupon", coupon)).toEqual(APPLIES);
    await close(coupon);
    expect(await quoteOf("coupon", coupon)).toEqual(refused(reason));
    expect(await quoteOf("claim", claim)).toEqual(APPLIES);
  });

  test("says why a claim cannot be used, and applies to a live hold", async () => {
    const { coupon, claims } = await couponInUse();
    await admin.pauseCoupon({ id: coupon.id, redemptions: true });
    const quotes = await Promise.all(Object.values(claims).map((it) => quoteOf("claim", it)));
    expect(quotes).toEqual([
      ...["PAUSED", "CLAIM_EXPIRED", "CLAIM_CANCELLED"].map(refused),
      APPLIES,
      refused("ALREADY_REDEEMED"),
    ]);
  });
});
