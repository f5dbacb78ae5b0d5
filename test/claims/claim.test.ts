import { describe, expect, test } from "@jest/globals";
import { useApp } from "../support/app.ts";
import { eventually } from "../support/eventually.ts";
import { atOnce, outcome } from "../support/outcomes.ts";

const app = useApp();
const claim = (couponId, userId, idempotencyKey?) =>
  app.service.claimCoupon({ couponId, userId, idempotencyKey });
const edit = (id, patch) => app.admin.updateCoupon({ id, patch, match: "ANY" });

test("a claim takes one unit, raises the version, and keeps the terms it was made on", async () => {
  const { id, discount } = await app.newCoupon();
  const made = await claim(id, "ann");
  expect(made.claim).toMatchObject({ userId: "ann", version: 1, status: "AVAILABLE", discount });
  expect(await app.admin.coupon({ id })).toMatchObject({ stock: 9, issued: 1, version: 2 });

  await edit(id, { discount: { percentOff: 1 }, claimLifetimeSeconds: 1 });
  expect(await app.service.claim({ id: made.claim.id })).toEqual(made.claim);
  expect(await app.service.node({ id: made.claim.id })).toMatchObject({ __typename: "Claim" });
});

test("a sold-out coupon refuses with its current state, and changes nothing", async () => {
  const { id } = await app.newCoupon({ quantity: 1 });
  await claim(id, "ann");
  expect(await claim(id, "bob")).toMatchObject({
    __typename: "ConflictError",
    code: "SOLD_OUT",
    retryable: false,
    current: { id, version: 2, stock: 0 },
  });
  expect(await app.admin.coupon({ id })).toMatchObject({ version: 2, status: "SOLD_OUT" });
});

test("the per-user limit in force counts every claim that the user holds", async () => {
  const { id } = await app.newCoupon({ perUserLimit: null });
  const tries = async (perUserLimit) => {
    await edit(id, { perUserLimit });
    return [outcome(await claim(id, "ann")), outcome(await claim(id, "ann"))];
  };
  expect(await tries(null)).toEqual(["OK", "OK"]);
  expect(await tries(3)).toEqual(["OK", "USER_LIMIT_REACHED"]);
  expect(await tries(1)).toEqual(["USER_LIMIT_REACHED", "USER_LIMIT_REACHED"]);
  expect(await tries(4)).toEqual(["OK", "USER_LIMIT_REACHED"]);
  expect(await app.claimRows(id)).toBe(4);
});

test.each(["007", "Ann", `o'"\\{,}%_`, "用户🎉", "__proto__", "NULL"])(
  "the user id %s is kept exactly, and held to its limit",
  async (userId) => {
    const { id } = await app.newCoupon();
    await claim(id, "ann");
    const made = await claim(id, userId, userId);
    expect((await app.service.claim({ id: made.claim.id })).userId).toBe(userId);
    expect(outcome(await claim(id, userId, userId))).toBe("REPLAYED");
    expect(outcome(await claim(id, userId))).toBe("USER_LIMIT_REACHED");
  },
);

describe("the claim window", () => {
  test.each([
    [{ startsAt: "2090-01-01T00:00:00Z" }, "NOT_STARTED"],
    [{ endsAt: "2001-01-01T00:00:00Z" }, "ENDED"],
    [{ redeemBy: "2001-01-01T00:00:00Z" }, "ENDED"],
    [{ startsAt: "2001-01-01T00:00:00Z", endsAt: "2090-01-01T00:00:00Z" }, "OK"],
  ])("%j gives %s", async (window, expected) => {
    const { id } = await app.newCoupon(window);
    expect(outcome(await claim(id, "ann"))).toBe(expected);
  });

  test("opens and closes by itself, and no claim falls outside it", async () => {
    const soon = () => new Date(Date.now() + 300).toISOString();
    const { id, startsAt } = await app.newCoupon({
      startsAt: soon(),
      quantity: 1e6,
      perUserLimit: null,
    });
    await eventually(async () => outcome(await claim(id, "ann")) === "OK");
    const { endsAt } = (await edit(id, { endsAt: soon() })).coupon;
    await eventually(async () => outcome(await claim(id, "ann")) === "ENDED");
    const outside = "claims WHERE coupon_id = $1 AND (claimed_at < $2 OR claimed_at >= $3)";
    expect(await app.count(outside, [id, startsAt, endsAt])).toBe(0);
  });
});

describe("an idempotency key", () => {
  test("gives the first claim again, even once the coupon is sold out and archived", async () => {
    const { id } = await app.newCoupon({ quantity: 1 });
    const first = await claim(id, "ann", "k");
    await app.admin.archiveCoupon({ id });
    expect(await claim(id, "ann", "k")).toEqual({ ...first, replayed: true });
    expect(first.replayed).toBe(false);
  });

  test("belongs to one coupon and one user", async () => {
    const [a, b] = await atOnce(2, () => app.newCoupon());
    const results = [
      await claim(a.id, "ann", "k"),
      await claim(a.id, "bob", "k"),
      await claim(b.id, "ann", "k"),
    ];
    expect(results.map(outcome)).toEqual(["OK", "OK", "OK"]);
  });

  test("is not used up by a refusal", async () => {
    const { id } = await app.newCoupon({ quantity: 0 });
    expect(outcome(await claim(id, "ann", "k"))).toBe("SOLD_OUT");
    await edit(id, { quantity: 1 });
    expect(outcome(await claim(id, "ann", "k"))).toBe("OK");
  });

  test("takes nothing more after its claim was cancelled", async () => {
    const { id } = await app.newCoupon();
    await app.service.cancelClaim({ id: (await claim(id, "ann", "k")).claim.id });
    expect(await claim(id, "ann", "k")).toMatchObject({
      replayed: true,
      claim: { status: "CANCELLED" },
    });
    expect((await app.admin.coupon({ id })).stock).toBe(10);
  });
});

test("claim codes are 12 Crockford characters, found as people type them", async () => {
  const { id: couponId } = await app.newCoupon({ quantity: 500, perUserLimit: null });
  const claims = Array(500).fill({ couponId, userId: "ann" });
  const codes = (await app.service.claimCoupons({ claims })).map(({ claim }) => claim.code);
  expect(codes.filter((code) => !/^[0-9A-HJKMNP-TV-Z]{12}$/.test(code))).toEqual([]);

  const code = codes.find((code) => code.includes("0") && code.includes("1"));
  const typed = code.toLowerCase().replaceAll("0", "O").replaceAll("1", "l").match(/.{4}/g);
  expect(await app.service.claimByCode({ code: ` ${typed.join("-")}\n` })).toMatchObject({ code });
  expect(await app.service.claimByCode({ code: "%" })).toBeNull();
});

test("an error inside a committed claim's result does not pass for a refusal", async () => {
  const { id } = await app.newCoupon();
  const { status, errors } = await app.service.post(`mutation {
    claimCoupon(couponId: "${id}", userId: "ann") {
      ... on ClaimSuccess { claim { discount { quote(subtotal: 19.99, currency: "USD") { total } } } }
    }
  }`);
  expect(status).toBe(200);
  expect(errors).toMatchObject([{ extensions: { code: "BAD_USER_INPUT", mutationRan: true } }]);
  expect(await app.claimRows(id)).toBe(1);
});
