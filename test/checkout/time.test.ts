import { expect, test } from "@jest/globals";
import { useApp } from "../support/app.ts";
import { eventually } from "../support/eventually.ts";
import { outcome } from "../support/outcomes.ts";
import { newClaim, ownCheckoutOf } from "./shop.ts";

const app = useApp({ env: { TZ: "America/St_Johns" } });

const inSeconds = (seconds) => new Date(Date.now() + seconds * 1000).toISOString();
const secondsBetween = (from, to) => (Date.parse(to) - Date.parse(from)) / 1000;
const untilStatus = (id, status) =>
  eventually(async () => (await app.service.claim({ id })).status === status);

test.each([
  "2027-03-14",
  "2027-03-14T09:00:00",
  "03/04/2027 09:00",
  "14 March 2027",
  "2027-02-30T09:00:00Z",
  "2027-03-14T25:00:00Z",
  1805014800,
  46460,
])("the time %j is refused, with an example of a full one", async (endsAt) => {
  const input = { name: "Sale", quantity: 1, discount: { percentOff: 5 }, endsAt };
  expect((await app.admin.createCoupon({ input })).problems).toEqual([
    { path: ["input", "endsAt"], message: expect.stringContaining("2027-03-14T09:00:00Z") },
  ]);
});

test.each([
  "2099-03-14T09:00:00.123Z",
  "2099-03-14T14:45:00.123+05:45",
  "2099-03-13T23:00:00.123-10:00",
  " 2099-03-14 09:00:00.123z\n",
  "2099-03-14T09:00:00.123456789+00:00",
])("the time %j is one instant in the answer, the claim and its row", async (redeemBy) => {
  const { id, coupon, expiresAt } = await newClaim(app, { redeemBy });
  const instant = "2099-03-14T09:00:00.123Z";
  expect([coupon.redeemBy, expiresAt]).toEqual([instant, instant]);
  expect(await app.count("claims WHERE id = $1 AND expires_at = $2", [id, instant])).toBe(1);
});

test("a claim expires at the earlier of redeemBy and the end of its lifetime", async () => {
  const redeemBy = inSeconds(3600);
  const short = await newClaim(app, { redeemBy, claimLifetimeSeconds: 600 });
  expect(secondsBetween(short.claimedAt, short.expiresAt)).toBe(600);
  expect((await newClaim(app, { redeemBy, claimLifetimeSeconds: 7200 })).expiresAt).toBe(redeemBy);
  expect((await newClaim(app, { endsAt: redeemBy })).expiresAt).toBeNull();
});

test("ending a coupon, or shortening its deadlines, leaves earlier claims good", async () => {
  const { id, couponId, expiresAt } = await newClaim(app, { claimLifetimeSeconds: 600 });
  const patch = { endsAt: inSeconds(-60), redeemBy: inSeconds(-60), claimLifetimeSeconds: 1 };
  const { coupon } = await app.admin.updateCoupon({ id: couponId, match: "ANY", patch });
  expect(coupon.status).toBe("ENDED");
  expect((await ownCheckoutOf(app.service, id).redeem("A")).claim.expiresAt).toBe(expiresAt);
});

test("a claim expires by the clock alone, with no write", async () => {
  const { id } = await newClaim(app, { claimLifetimeSeconds: 1 });
  await untilStatus(id, "EXPIRED");
  expect(await ownCheckoutOf(app.service, id).redeem("A")).toMatchObject({
    code: "CLAIM_EXPIRED",
    currentVersion: 1,
  });
});

test("a hold lapses by the clock alone, and another order can then take the claim", async () => {
  const { id } = await newClaim(app);
  const { reserve, redeem } = ownCheckoutOf(app.service, id);
  await reserve("A", { ttlSeconds: 1 });
  await untilStatus(id, "AVAILABLE");
  expect(await app.service.claim({ id })).toMatchObject({ version: 2, reservation: null });
  expect(outcome(await reserve("B"))).toBe("OK");
  expect(outcome(await redeem("A"))).toBe("ALREADY_RESERVED");
});

test("a hold lasts 15 minutes by default, and a repeat does not extend it", async () => {
  const { id, couponId } = await newClaim(app);
  const { reserve } = ownCheckoutOf(app.service, id);
  const { reservation } = (await reserve("A")).claim;
  const { occurredAt } = (await app.service.events({ couponId })).nodes.at(-1);
  expect(secondsBetween(occurredAt, reservation.expiresAt)).toBe(900);
  expect(await reserve("A")).toMatchObject({ replayed: true, claim: { reservation } });
});

test.each([0, -1, 30 * 86_400 + 1, null])("a hold of %j seconds is refused", async (ttlSeconds) => {
  const { reserve } = ownCheckoutOf(app.service, (await newClaim(app)).id);
  expect((await reserve("A", { ttlSeconds })).problems).toMatchObject([{ path: ["ttlSeconds"] }]);
});
