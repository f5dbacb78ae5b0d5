import { beforeAll, describe, expect, test } from "@jest/globals";
import { useApp } from "../support/app.ts";
import { ADMIN_KEY } from "../support/credentials.js";
import { operations } from "../support/operations.ts";
import { outcome } from "../support/outcomes.ts";

const NEXT_KEY = "the-admin-key-being-rotated-in";
const app = useApp({ env: { COUPOND_ADMIN_KEYS: `${ADMIN_KEY}, ${NEXT_KEY}` } });

test("each key of a list works, whatever the case of the scheme", async () => {
  const { id } = await app.newCoupon();
  const headers = { authorization: `bearer ${NEXT_KEY}` };
  expect(outcome(await app.anonymous.pauseCoupon({ id }, headers))).toBe("OK");
});

test.each([
  ["a key cut short", `Bearer ${ADMIN_KEY.slice(0, -1)}`],
  ["a key with more after it", `Bearer ${ADMIN_KEY}0`],
  ["the whole list", `Bearer ${ADMIN_KEY},${NEXT_KEY}`],
  ["no scheme", ADMIN_KEY],
  ["another scheme", `Basic ${ADMIN_KEY}`],
  ["no credential", "Bearer"],
])("%s is refused, and not repeated", async (_, authorization) => {
  const { status, text } = await app.anonymous.post("{ __typename }", {}, { authorization });
  expect(status).toBe(401);
  expect(text).not.toContain(ADMIN_KEY.slice(0, 16));
});

describe("an end user", () => {
  const coupons = {};
  const ann = app.user("ann");
  beforeAll(async () => {
    for (const visibility of ["PUBLIC", "UNLISTED", "PRIVATE"]) {
      const input = { visibility, code: visibility, metadata: { cost: 1 } };
      coupons[visibility] = await app.newCoupon(input);
    }
  });

  test("lists only PUBLIC coupons, and sees no metadata", async () => {
    const { nodes } = await ann.coupons({ first: 100 });
    expect(nodes).toContainEqual({ ...coupons.PUBLIC, metadata: null, budgets: null });
    expect(nodes.filter(({ visibility }) => visibility !== "PUBLIC")).toEqual([]);
  });

  test.each(["PUBLIC", "UNLISTED"])("finds and claims a %s coupon as themselves", async (code) => {
    const { id } = await ann.couponByCode({ code });
    expect((await ann.claimCoupon({ couponId: id })).claim.userId).toBe("ann");
  });

  test("cannot tell a PRIVATE coupon from a missing one", async () => {
    const { id, code } = coupons.PRIVATE;
    const found = [
      await ann.coupon({ id }),
      await ann.node({ id }),
      await ann.couponByCode({ code }),
    ];
    expect(found).toEqual([null, null, null]);
    const answer = async (couponId, headers) => {
      const { status, text } = await ann.post(
        operations.claimCoupon,
        { couponId, expectedVersion: 9 },
        headers,
      );
      return { status, text };
    };
    for (const headers of [{}, { "if-match": "*" }]) {
      expect(await answer(id, headers)).toEqual(await answer("cpn_none", headers));
    }
  });

  test("reads a PRIVATE coupon once given a claim on it, but cannot claim more", async () => {
    const { id } = await app.newCoupon({ visibility: "PRIVATE", perUserLimit: 2 });
    await app.service.claimCoupon({ couponId: id, userId: "ann" });
    expect(await ann.coupon({ id })).toMatchObject({ id });
    expect(outcome(await ann.claimCoupon({ couponId: id }))).toBe("NOT_FOUND");
  });

  test("cannot claim for another user, singly or in bulk", async () => {
    const { id: couponId } = await app.newCoupon();
    const forBob = { couponId, userId: "bob" };
    await expect(ann.claimCoupon(forBob)).rejects.toMatchObject({ code: "FORBIDDEN" });
    const claims = [{ couponId }, forBob];
    await expect(ann.claimCoupons({ claims })).rejects.toMatchObject({ code: "FORBIDDEN" });
    expect(await app.claimRows(couponId)).toBe(0);
  });

  test("gains nothing from role claims in their token", async () => {
    const caller = app.user("admin", { role: "admin", actor: "admin:0", scope: "admin" });
    const request = { id: coupons.PUBLIC.id };
    await expect(caller.pauseCoupon(request)).rejects.toMatchObject({ code: "FORBIDDEN" });
  });
});
