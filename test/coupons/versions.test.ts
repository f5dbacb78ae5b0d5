import { describe, expect, test } from "@jest/globals";
import { readFileSync } from "node:fs";
import { VERSION_LIMITS } from "../../src/domain/version.ts";
import { useApp } from "../support/app.ts";
import { atOnce, outcome } from "../support/outcomes.ts";

const app = useApp();
const edit = (id, expectedVersion, match, patch) =>
  app.admin.updateCoupon({ id, expectedVersion, match, patch });
const claim = (couponId, userId, rest = {}) =>
  app.service.claimCoupon({ couponId, userId, ...rest });

describe("EXACT", () => {
  test("is the default, and its conflict carries the current state and what was edited", async () => {
    const { id } = await app.newCoupon();
    await edit(id, 1, undefined, { name: "First", quantity: 20, description: null });
    expect(await edit(id, 1, undefined, { code: "LOST" })).toMatchObject({
      __typename: "ConflictError",
      code: "VERSION_CONFLICT",
      retryable: true,
      currentVersion: 2,
      changedFields: ["name", "quantity"],
      current: { __typename: "Coupon", id, version: 2, stock: 20 },
    });
    expect(await app.admin.coupon({ id })).toMatchObject({ version: 2, code: null });
  });

  test("names COMPATIBLE as the remedy when only the stock has moved", async () => {
    const { id } = await app.newCoupon();
    await claim(id, "ann");
    const stale = [
      await edit(id, 1, "EXACT", { name: "New" }),
      await claim(id, "bob", { expectedVersion: 1 }),
    ];
    for (const result of stale) {
      expect(result).toMatchObject({ code: "VERSION_CONFLICT", changedFields: [] });
      expect(result.message).toMatch(/stock.*COMPATIBLE/);
    }
  });

  test.each(["pauseCoupon", "resumeCoupon", "archiveCoupon"])("guards %s", async (mutation) => {
    const { id } = await app.newCoupon();
    await claim(id, "ann");
    const at = async (expectedVersion) =>
      outcome(await app.admin[mutation]({ id, expectedVersion }));
    expect([await at(1), await at(2)]).toEqual(["VERSION_CONFLICT", "OK"]);
  });
});

describe("COMPATIBLE", () => {
  test("lands a rename over two claims, and refuses a second rename from the same read", async () => {
    const { id } = await app.newCoupon();
    await atOnce(2, (n) => claim(id, `u${n}`));
    const { coupon } = await edit(id, 1, "COMPATIBLE", { name: "One" });
    expect(coupon).toMatchObject({ name: "One", issued: 2, version: 4 });
    expect(await edit(id, 1, "COMPATIBLE", { name: "Two" })).toMatchObject({
      code: "VERSION_CONFLICT",
      changedFields: ["name"],
    });
  });

  test("keeps both of two edits to different fields", async () => {
    const { id } = await app.newCoupon();
    const patches = [{ name: "New" }, { quantity: 99 }];
    await atOnce(2, (n) => edit(id, 1, "COMPATIBLE", patches[n]));
    expect(await app.admin.coupon({ id })).toMatchObject({ name: "New", stock: 99, version: 3 });
  });

  test("conflicts on a field that was changed and changed back", async () => {
    const { id, name } = await app.newCoupon();
    await edit(id, 1, "EXACT", { name: "Other" });
    await edit(id, 2, "EXACT", { name });
    expect((await edit(id, 1, "COMPATIBLE", { name: "Mine" })).changedFields).toEqual(["name"]);
  });

  test("conflicts on a version from the future", async () => {
    const { id } = await app.newCoupon();
    expect(outcome(await edit(id, 2, "COMPATIBLE", { name: "New" }))).toBe("VERSION_CONFLICT");
    const future = { expectedVersion: 2, match: "COMPATIBLE" };
    expect(outcome(await claim(id, "ann", future))).toBe("VERSION_CONFLICT");
  });

  test.each([
    [{ discount: { percentOff: 5 } }, "VERSION_CONFLICT"],
    [{ redeemBy: "2090-01-01T00:00:00Z" }, "VERSION_CONFLICT"],
    [{ claimLifetimeSeconds: 60 }, "VERSION_CONFLICT"],
    [{ name: "New", quantity: 50, endsAt: "2090-01-01T00:00:00Z" }, "OK"],
  ])("answers a claim made before the edit %j with %s", async (patch, expected) => {
    const { id } = await app.newCoupon();
    await claim(id, "ann");
    await edit(id, 2, "EXACT", patch);
    const seen = { expectedVersion: 1, match: "COMPATIBLE" };
    expect(outcome(await claim(id, "bob", seen))).toBe(expected);
  });
});

test("ANY lets the last write win, whatever version it names", async () => {
  const { id } = await app.newCoupon();
  await edit(id, undefined, "ANY", { name: "One" });
  expect((await edit(id, 1, "ANY", { name: "Two" })).coupon).toMatchObject({ name: "Two" });
  expect(outcome(await claim(id, "ann", { expectedVersion: 99, match: "ANY" }))).toBe("OK");
});

test.each([undefined, null, "EXACT", "COMPATIBLE"])(
  "an edit with no version and match %s is VERSION_REQUIRED",
  async (match) => {
    const { id } = await app.newCoupon();
    expect(outcome(await edit(id, null, match, { name: "Blind" }))).toBe("VERSION_REQUIRED");
    expect((await app.admin.coupon({ id })).version).toBe(1);
  },
);

test("a replay, and a refusal that no retry can cure, come before the version", async () => {
  const { id } = await app.newCoupon({ quantity: 2 });
  const stale = async (userId, idempotencyKey?) =>
    outcome(await claim(id, userId, { expectedVersion: 1, idempotencyKey }));
  expect(await stale("ann", "k")).toBe("OK");
  expect(await stale("ann", "k")).toBe("REPLAYED");
  expect(await stale("ann")).toBe("USER_LIMIT_REACHED");
  await claim(id, "bob");
  expect(await stale("cy")).toBe("SOLD_OUT");
});

describe("the retry loop in docs/errors.md", () => {
  const page = readFileSync(new URL("../../docs/errors.md", import.meta.url), "utf8");
  const [, source] = /```js\n(.*?)```/s.exec(page);
  const addStock = new Function(`${source}; return addStock;`)();

  test("loses no update when several operators add stock while users claim", async () => {
    const { id } = await app.newCoupon({ quantity: 100 });
    await Promise.all([
      atOnce(5, () => addStock(app.admin.query, id, 10)),
      atOnce(30, (n) => claim(id, `u${n}`)),
    ]);
    expect(await app.admin.coupon({ id })).toMatchObject({ quantity: 150, issued: 30 });
  });

  test("gives up at a refusal that no retry can cure", async () => {
    const { id } = await app.newCoupon();
    await app.admin.archiveCoupon({ id });
    await expect(addStock(app.admin.query, id, 10)).rejects.toThrow("archived");
  });
});

describe("a coupon near the highest version", () => {
  const HIGHEST = 2 ** 31 - 1;
  const setVersion = (id, version) =>
    app.sql("UPDATE coupons SET version = $2 WHERE id = $1", [id, version]);

  test("refuses claims while a cancellation, an edit and a pause still work", async () => {
    const { id } = await app.newCoupon();
    await setVersion(id, VERSION_LIMITS.claim - 1);
    const claims = ["ann", "bob"].map((userId) => ({ couponId: id, userId }));
    const [last, refused] = await app.service.claimCoupons({ claims });
    expect(refused).toMatchObject({ code: "VERSION_LIMIT_REACHED", retryable: false });
    expect((await app.service.cancelClaim({ id: last.claim.id })).claim.status).toBe("CANCELLED");

    await setVersion(id, HIGHEST - 2);
    expect((await app.service.claimCoupon(claims[1])).code).toBe("VERSION_LIMIT_REACHED");
    await app.admin.updateCoupon({ id, match: "ANY", patch: { name: "Last" } });
    const { coupon } = await app.admin.pauseCoupon({ id });
    expect(coupon).toMatchObject({ name: "Last", status: "PAUSED", version: HIGHEST });
  });

  test("refuses every change clearly once it is there", async () => {
    const { id } = await app.newCoupon();
    const { claim } = await app.user("ann").claimCoupon({ couponId: id });
    await setVersion(id, HIGHEST);
    const results = [
      await app.user("bob").claimCoupon({ couponId: id }),
      await app.service.cancelClaim({ id: claim.id }),
      await app.admin.updateCoupon({ id, match: "ANY", patch: { name: "Late" } }),
      await app.admin.pauseCoupon({ id }),
    ];
    expect(results.map(({ code }) => code)).toEqual(Array(4).fill("VERSION_LIMIT_REACHED"));
  });
});
