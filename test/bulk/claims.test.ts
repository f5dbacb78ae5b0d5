import { expect, test } from "@jest/globals";
import { useApp } from "../support/app.ts";
import { atOnce, outcome, tally } from "../support/outcomes.ts";

const app = useApp();
const want = ({ id }, userId, rest = {}) => ({ couponId: id, userId, ...rest });
const send = (claims, atomic?) => app.service.claimCoupons({ claims, atomic });

test("items are answered in order, as if they came one after another", async () => {
  const [a, b] = await atOnce(2, () => app.newCoupon({ quantity: 2 }));
  const script = [
    [want(a, "ann", { idempotencyKey: "k" }), "OK"],
    [want(a, "ann", { idempotencyKey: "k" }), "REPLAYED"],
    [want(a, "ann"), "USER_LIMIT_REACHED"],
    [want(b, "ann", { expectedVersion: 1 }), "OK"],
    [want(b, "bob", { expectedVersion: 1 }), "VERSION_CONFLICT"],
    [want(b, ""), "INVALID_INPUT"],
    [want({ id: "cpn_none" }, "bob"), "NOT_FOUND"],
    [want(a, "bob", { expectedVersion: 1, match: "COMPATIBLE" }), "OK"],
    [want(a, "cy"), "SOLD_OUT"],
  ];
  const results = await send(script.map(([request]) => request));
  expect(results.map(outcome)).toEqual(script.map(([, expected]) => expected));
  expect([await app.claimRows(a.id), await app.claimRows(b.id)]).toEqual([2, 1]);
});

test("an atomic call takes all of its claims or none", async () => {
  const [a, b] = await atOnce(2, () => app.newCoupon({ quantity: 1 }));
  const claims = [want(a, "ann"), want(b, "ann"), want(b, "bob")];
  expect((await send(claims, true)).map(outcome)).toEqual([
    "ROLLED_BACK",
    "ROLLED_BACK",
    "SOLD_OUT",
  ]);
  expect([await app.claimRows(a.id), await app.claimRows(b.id)]).toEqual([0, 0]);
  expect(await app.admin.coupon({ id: a.id })).toEqual(a);

  expect(tally(await send(claims.slice(0, 2), true))).toEqual({ OK: 2 });
  expect([await app.claimRows(a.id), await app.claimRows(b.id)]).toEqual([1, 1]);
});

test("a rolled-back call shows a claim from an earlier call, and none from its own", async () => {
  const coupon = await app.newCoupon();
  const [earlier, own] = ["ann", "bob"].map((user) => want(coupon, user, { idempotencyKey: "k" }));
  await app.service.claimCoupon(earlier);
  const results = await send([earlier, own, own, want(coupon, "")], true);
  expect(results.map(outcome)).toEqual(["REPLAYED", "ROLLED_BACK", "ROLLED_BACK", "INVALID_INPUT"]);
  expect(await app.claimRows(coupon.id)).toBe(1);
});

test("1,000 items are answered in order, and 1,001 are refused", async () => {
  const coupon = await app.newCoupon({ quantity: 2000 });
  const claims = Array.from({ length: 1001 }, (_, n) => want(coupon, `u${n}`));
  await expect(send(claims)).rejects.toMatchObject({ code: "TOO_COMPLEX" });
  claims.pop();
  const holders = (await send(claims)).map(({ claim }) => claim.userId);
  expect(holders).toEqual(claims.map(({ userId }) => userId));
  expect(await app.claimRows(coupon.id)).toBe(1000);
});

test.each([false, true])(
  "a call that the database rejects writes nothing, with atomic: %s",
  async (atomic) => {
    const [a, b] = await atOnce(2, () => app.newCoupon());
    await app.sql("ALTER TABLE claims ADD CHECK (user_id <> 'rejected')");
    const refused = send([want(a, "ann"), want(b, "rejected")], atomic);
    await expect(refused).rejects.toMatchObject({ code: "INTERNAL_SERVER_ERROR" });
    expect(await app.claimRows(a.id)).toBe(0);
    expect(await app.admin.coupon({ id: a.id })).toEqual(a);
  },
);

test("a refusal that only a rolled-back call's own items caused says so", async () => {
  const coupon = await app.newCoupon({ quantity: 1 });
  const [, refusal] = await send([want(coupon, "ann"), want(coupon, "bob")], true);
  expect(refusal).toMatchObject({ code: "SOLD_OUT", current: { stock: 1 } });
  expect(refusal.message).toMatch(/earlier items, which were not written/);
});

test("one user's claims take the free slots of their allowance, whatever was given back", async () => {
  const coupon = await app.newCoupon({ perUserLimit: 4 });
  const [first, , third] = await send(Array(3).fill(want(coupon, "ann")));
  for (const { claim } of [first, third]) await app.service.cancelClaim({ id: claim.id });
  const results = await send(Array(4).fill(want(coupon, "ann")));
  expect(results.map(outcome)).toEqual(["OK", "OK", "OK", "USER_LIMIT_REACHED"]);
});
