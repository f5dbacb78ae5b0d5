import { describe, expect, test } from "@jest/globals";
import { useApp } from "../support/app.ts";
import { atOnce, outcome } from "../support/outcomes.ts";

const app = useApp();
const coupons = (count) => atOnce(count, () => app.newCoupon());
const stored = (list) => Promise.all(list.map(({ id }) => app.admin.coupon({ id })));
const rename = ({ id }, expectedVersion, name = "New") => ({
  id,
  expectedVersion,
  patch: { name },
});
const recode = ({ id }, code) => ({ id, match: "ANY", patch: { code } });
const send = (updates, atomic?) => app.admin.updateCoupons({ updates, atomic });

const mixed = ([a, b, c, d]) => [
  rename(d, 1),
  rename(b, 7),
  rename({ id: "cpn_none" }, 1),
  rename(c, 1, ""),
  rename(c, null),
  rename(a, 1),
];
const REFUSALS = ["VERSION_CONFLICT", "NOT_FOUND", "INVALID_INPUT", "VERSION_REQUIRED"];

test("as many items as possible succeed, with one result for each in order", async () => {
  const [a, b, c, d] = await coupons(4);
  const results = await send(mixed([a, b, c, d]));
  expect(results.map(outcome)).toEqual(["OK", ...REFUSALS, "OK"]);
  expect(await stored([a, b, c, d])).toEqual([results[5].coupon, b, c, results[0].coupon]);
});

test("an atomic call with a refused item writes nothing, and the sound say ROLLED_BACK", async () => {
  const list = await coupons(4);
  const results = await send(mixed(list), true);
  expect(results.map(outcome)).toEqual(["ROLLED_BACK", ...REFUSALS, "ROLLED_BACK"]);
  expect(results[0]).toMatchObject({ retryable: true, current: { id: list[3].id, version: 1 } });
  expect(await stored(list)).toEqual(list);
});

test("an atomic call is rolled back by bad input alone", async () => {
  const [a, b] = await coupons(2);
  const results = await send([rename(a, 1), rename(b, 1, "")], true);
  expect(results.map(outcome)).toEqual(["ROLLED_BACK", "INVALID_INPUT"]);
  expect(await stored([a, b])).toEqual([a, b]);
});

test("the same id twice is two edits, and the second sees the first", async () => {
  const [a] = await coupons(1);
  const results = await send([rename(a, 1, "One"), rename(a, 1, "Lost"), rename(a, 2, "Two")]);
  expect(results.map(outcome)).toEqual(["OK", "VERSION_CONFLICT", "OK"]);
  expect(results[0].coupon).toMatchObject({ name: "One", version: 2 });
  expect(await stored([a])).toMatchObject([{ name: "Two", version: 3 }]);
});

test("a rolled-back conflict shows the coupon as stored, not as an earlier item left it", async () => {
  const [a] = await coupons(1);
  expect(await send([rename(a, 1, "One"), rename(a, 1, "Two")], true)).toMatchObject([
    { code: "ROLLED_BACK", currentVersion: 1 },
    { code: "VERSION_CONFLICT", currentVersion: 1 },
  ]);
});

describe.each([false, true])("with atomic: %s", (atomic) => {
  const coded = (name) => app.newCoupon({ code: `${name}-${atomic}` });

  test("every field is stored as a single edit would store it", async () => {
    const patch = {
      name: `"Quoted" \\ 🎉`,
      description: "null",
      visibility: "PRIVATE",
      quantity: 3,
      perUserLimit: null,
      discount: { amountOff: 2 ** 53 - 1, currency: "USD" },
      startsAt: "2090-01-01T00:00:00.123Z",
      endsAt: "2091-01-01T00:00:00.000Z",
      redeemBy: "2092-01-01T00:00:00.000Z",
      claimLifetimeSeconds: 5,
    };
    const patches = [{ a: [null] }, "text", "123", 0, false].map((metadata) => ({
      ...patch,
      metadata,
    }));
    const list = await coupons(patches.length);
    const updates = list.map(({ id }, n) => ({ id, expectedVersion: 1, patch: patches[n] }));
    const results = await send(updates, atomic);
    expect(await stored(list)).toMatchObject(patches);
    expect(await stored(list)).toEqual(results.map(({ coupon }) => coupon));
  });

  test("two coupons swap codes once the first has let its own go", async () => {
    const [a, b] = [await coded("A"), await coded("B")];
    const results = await send([recode(a, null), recode(b, a.code), recode(a, b.code)], atomic);
    expect(results.map(outcome)).toEqual(["OK", "OK", "OK"]);
    expect((await app.admin.couponByCode({ code: a.code })).id).toBe(b.id);
    expect((await app.admin.couponByCode({ code: b.code })).id).toBe(a.id);
  });

  test("a code that is still held at an item's turn is taken", async () => {
    const [a, b] = [await coded("C"), await coded("D")];
    const swap = await send([recode(a, b.code), recode(b, a.code)], atomic);
    expect(swap.map(outcome)).toEqual(["CODE_TAKEN", "CODE_TAKEN"]);
    const both = await send([recode(a, `new-${atomic}`), recode(b, `NEW-${atomic}`)], atomic);
    expect(both.map(outcome)).toEqual([atomic ? "ROLLED_BACK" : "OK", "CODE_TAKEN"]);
  });

  test("0 and 1,000 items are answered, and 1,001 are refused", async () => {
    const [a] = await coupons(1);
    const chain = (length) => Array.from({ length }, (_, n) => rename(a, n + 1, `Name ${n}`));
    expect(await send([], atomic)).toEqual([]);
    await expect(send(chain(1001), atomic)).rejects.toMatchObject({ code: "TOO_COMPLEX" });
    expect((await send(chain(1000), atomic)).at(-1).coupon.version).toBe(1001);
  });
});
