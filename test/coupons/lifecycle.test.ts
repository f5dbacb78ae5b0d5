import { describe, expect, test } from "@jest/globals";
import { useApp } from "../support/app.ts";
import { atOnce, outcome, problemPaths } from "../support/outcomes.ts";

const app = useApp();
const MINIMAL = { name: "Sale", quantity: 10, discount: { percentOff: 10 } };
const edit = (id, patch) => app.admin.updateCoupon({ id, patch, match: "ANY" });

describe("createCoupon", () => {
  test("starts at version 1, private, with full stock and one claim for each user", async () => {
    const { coupon } = await app.admin.createCoupon({ input: MINIMAL });
    expect(coupon).toMatchObject({ version: 1, status: "ACTIVE", stock: 10, issued: 0 });
    expect(coupon).toMatchObject({ visibility: "PRIVATE", perUserLimit: 1, code: null });
    expect(coupon.id).toMatch(/^cpn_/);
  });

  test("stores every setting as it was given", async () => {
    const input = {
      name: `Café "; DROP TABLE coupons; -- <b>🎉`,
      description: "Two\nlines",
      code: "Every-Field_1",
      visibility: "UNLISTED",
      quantity: 7,
      perUserLimit: null,
      discount: { percentOff: 12.34, currency: "JPY", maxAmountOff: 3e10, minSubtotal: 0 },
      startsAt: "2090-01-01T00:00:00.001Z",
      endsAt: "2091-01-01T00:00:00.000Z",
      redeemBy: "2092-01-01T00:00:00.000Z",
      claimLifetimeSeconds: 60,
      metadata: { list: [1, null, { a: false }] },
    };
    const created = await app.newCoupon(input);
    expect(created).toMatchObject(input);
    expect(await app.admin.coupon({ id: created.id })).toEqual(created);
  });

  test("stores the instant that a time with an offset names", async () => {
    const { id } = await app.newCoupon({ endsAt: "2090-03-14T09:00:00+05:30" });
    const stored = "coupons WHERE id = $1 AND ends_at = '2090-03-14T03:30:00Z'";
    expect(await app.count(stored, [id])).toBe(1);
  });

  test("gives the first coupon again for the same key, whatever the order of the input", async () => {
    const create = (metadata) =>
      app.admin.createCoupon({
        input: { ...MINIMAL, code: "ONCE", metadata },
        idempotencyKey: "once",
      });
    const first = await create({ a: 1, b: 2 });
    expect(await create({ b: 2, a: 1 })).toEqual(first);
    expect(outcome(first)).toBe("OK");
  });

  test("replays by the first input even after the coupon has been edited", async () => {
    const request = { input: MINIMAL, idempotencyKey: "edited" };
    const { coupon } = await app.admin.createCoupon(request);
    await edit(coupon.id, { name: "Renamed" });
    expect((await app.admin.createCoupon(request)).coupon.id).toBe(coupon.id);
  });

  test("refuses a key that was used with different input", async () => {
    await app.admin.createCoupon({ input: MINIMAL, idempotencyKey: "reused" });
    const input = { ...MINIMAL, quantity: 4321 };
    expect(await app.admin.createCoupon({ input, idempotencyKey: "reused" })).toMatchObject({
      __typename: "InputError",
      code: "IDEMPOTENCY_KEY_REUSED",
    });
    expect(await app.count("coupons WHERE quantity = 4321")).toBe(0);
  });
});

describe("updateCoupon", () => {
  test("keeps an absent field, clears a null one, and raises the version by 1", async () => {
    const before = await app.newCoupon({ description: "Text", metadata: { a: 1 }, code: "KEPT" });
    const patch = { name: "New", description: null, metadata: null };
    const { coupon } = await app.admin.updateCoupon({ id: before.id, expectedVersion: 1, patch });
    expect(coupon).toEqual({ ...before, ...patch, version: 2, updatedAt: coupon.updatedAt });
    expect(await app.admin.coupon({ id: before.id })).toEqual(coupon);
  });

  test("leaves the version alone when nothing changes", async () => {
    const discount = { percentOff: 10, currency: "USD", minSubtotal: 5 };
    const same = { name: "Sale", discount, metadata: { b: 1, aa: [2] } };
    const coupon = await app.newCoupon(same);
    expect((await edit(coupon.id, same)).coupon).toEqual(coupon);
    expect((await edit(coupon.id, {})).coupon).toEqual(coupon);
  });

  test("lowers the quantity as far as the number issued, and no further", async () => {
    const { id } = await app.newCoupon({ quantity: 10 });
    await atOnce(6, (n) => app.user(`u${n}`).claimCoupon({ couponId: id }));
    expect(await edit(id, { quantity: 5 })).toMatchObject({
      code: "QUANTITY_BELOW_ISSUED",
      retryable: false,
      current: { stock: 4 },
    });
    expect((await edit(id, { quantity: 6 })).coupon).toMatchObject({
      stock: 0,
      status: "SOLD_OUT",
    });
    expect((await edit(id, { quantity: 8 })).coupon).toMatchObject({ stock: 2, issued: 6 });
  });

  test("checks a new time against the times that the coupon already has", async () => {
    const { id } = await app.newCoupon({ startsAt: "2090-01-01T00:00:00Z" });
    const result = await edit(id, { endsAt: "2089-01-01T00:00:00Z" });
    expect(problemPaths(result)).toEqual(["patch.endsAt"]);
  });
});

test.each([
  '{"$type":"DateTime","value":"x"}',
  '{"a":[{"$type":"Param","value":"x"},{"$type":"Raw","value":1},{"$type":"Json","value":"{"}]}',
  '{"prisma__type":"param","prisma__value":{"name":"x"}}',
  '{"set":1,"toJSON":2,"constructor":3,"__proto__":{"a":4}}',
  '"DbNull"',
  '"{}"',
  "[]",
  "0",
  "false",
])("the metadata %s is stored as it is, by a creation and by an edit", async (json) => {
  const metadata = JSON.parse(json);
  const [created, edited] = [await app.newCoupon({ metadata }), await app.newCoupon()];
  await edit(edited.id, { metadata });
  const exact = "coupons WHERE id IN ($1, $2) AND metadata = $3::jsonb";
  expect(await app.count(exact, [created.id, edited.id, json])).toBe(2);
  expect((await app.admin.coupon({ id: edited.id })).metadata).toEqual(metadata);
});

describe("pausing and archiving", () => {
  test("a pause stops claims until the coupon is resumed", async () => {
    const { id } = await app.newCoupon();
    const claim = () => app.user("ann").claimCoupon({ couponId: id });
    expect((await app.admin.pauseCoupon({ id })).coupon).toMatchObject({ status: "PAUSED" });
    expect(await claim()).toMatchObject({ code: "PAUSED", retryable: false });
    expect((await app.admin.resumeCoupon({ id })).coupon).toMatchObject({ version: 3 });
    expect(outcome(await claim())).toBe("OK");
  });

  test.each([
    ["pauseCoupon", 2],
    ["resumeCoupon", 1],
    ["archiveCoupon", 2],
  ])("%s is safe to repeat", async (mutation, version) => {
    const { id } = await app.newCoupon();
    await app.admin[mutation]({ id });
    expect((await app.admin[mutation]({ id })).coupon.version).toBe(version);
  });

  test("archiving ends claims and edits for good, and earlier claims stay good", async () => {
    const { id } = await app.newCoupon();
    const { claim } = await app.user("ann").claimCoupon({ couponId: id });
    await app.admin.archiveCoupon({ id });
    const results = [
      await app.user("bob").claimCoupon({ couponId: id }),
      await edit(id, { name: "Back" }),
      await app.admin.pauseCoupon({ id }),
      await app.admin.resumeCoupon({ id }),
    ];
    expect(results.map(outcome)).toEqual(Array(4).fill("ARCHIVED"));
    expect((await app.user("ann").claim({ id: claim.id })).status).toBe("AVAILABLE");
  });
});

test.each(["updateCoupon", "pauseCoupon", "resumeCoupon", "archiveCoupon"])(
  "%s says NOT_FOUND for an unknown id and a malformed one",
  async (mutation) => {
    const known = (await app.newCoupon()).id;
    const unknown = known.slice(0, -1) + (known.endsWith("0") ? "1" : "0");
    for (const id of [unknown, "", "\0", "1 OR 1=1"]) {
      const result = await app.admin[mutation]({ id, match: "ANY", patch: {} });
      expect(result).toMatchObject({ __typename: "InputError", code: "NOT_FOUND" });
    }
  },
);

describe("a coupon's code", () => {
  test("is found as people type or paste it, and never by a pattern", async () => {
    const { id } = await app.newCoupon({ code: "KITE-7" });
    for (const code of ["KITE-7", "kite-7", "  kite-7 \n", "ＫＩＴＥ－７", "KITE\u2013\u200b7"]) {
      expect(await app.service.couponByCode({ code })).toMatchObject({ id, code: "KITE-7" });
    }
    for (const code of ["%", "KITE%", "KITE_7", "", "\0"]) {
      expect(await app.service.couponByCode({ code })).toBeNull();
    }
  });

  test("is taken whatever its case, until its holder lets it go", async () => {
    const holder = await app.newCoupon({ code: "GULL-7" });
    const { id } = await app.newCoupon();
    const input = { ...MINIMAL, code: "gull-7" };
    expect(outcome(await app.admin.createCoupon({ input }))).toBe("CODE_TAKEN");
    expect(outcome(await edit(id, { code: "gull-7" }))).toBe("CODE_TAKEN");
    expect((await edit(holder.id, { code: "Gull-7" })).coupon.code).toBe("Gull-7");
    await edit(holder.id, { code: null });
    expect(outcome(await edit(id, { code: "gull-7" }))).toBe("OK");
  });
});
