import { describe, expect, test } from "@jest/globals";
import { eventually } from "../support/eventually.ts";
import { PATIENT, useApp } from "../support/app.ts";
import { untilReady } from "../support/readiness.ts";
import { requires } from "../support/requires.ts";
import { waitingForLocks, whileLocked } from "../support/row-lock.ts";
import { rushThrough } from "./rush.ts";

requires("postgres");
const POOL_SIZE = 10;
const env = { COUPOND_POOL_SIZE: `${POOL_SIZE}` };
const app = useApp({ env });

const many = (make) => Array.from({ length: 3 * POOL_SIZE }, (_, n) => make(n));
const claim = (couponId, n) => app.service.claimCoupon({ couponId, userId: `user-${n}` });
const rename = (id, n) => ({ id, match: "ANY", patch: { name: `Name ${n}` } });

test("a locked coupon's callers are told CONTENDED, and those batched with them are served", async () => {
  const [locked, free] = [await app.newCoupon(), await app.newCoupon({ quantity: 100 })];
  const pairs = await whileLocked(app, locked.id, () =>
    Promise.all(many((n) => Promise.all([claim(locked.id, n), claim(free.id, n)]))),
  );
  expect(pairs).toMatchObject(
    many(() => [{ code: "CONTENDED", retryable: true }, { __typename: "ClaimSuccess" }]),
  );
  expect(await app.claimRows(locked.id)).toBe(0);
  expect(await claim(locked.id, 0)).toMatchObject({ __typename: "ClaimSuccess" });
});

test("a bulk claim serves its free coupons although one is locked", async () => {
  const coupons = [await app.newCoupon(), await app.newCoupon()];
  const claims = coupons.map(({ id }) => ({ couponId: id, userId: "ann" }));
  expect(
    await whileLocked(app, coupons[0].id, () => app.service.claimCoupons({ claims })),
  ).toMatchObject([{ code: "CONTENDED" }, { __typename: "ClaimSuccess" }]);
});

test("a locked coupon in a bulk edit does not hold up another that sets a code", async () => {
  const [locked, free] = [await app.newCoupon(), await app.newCoupon()];
  const updates = [rename(locked.id, 1), { id: free.id, match: "ANY", patch: { code: "FREE" } }];
  expect(
    await whileLocked(app, locked.id, () => app.admin.updateCoupons({ updates })),
  ).toMatchObject([{ code: "CONTENDED" }, { coupon: { code: "FREE" } }]);
});

describe("with long timeouts", () => {
  const app = useApp({ env: { ...env, ...PATIENT } });
  const { admin, service } = app;
  const claim = (couponId, n) => service.claimCoupon({ couponId, userId: `user-${n}` });

  test.each([
    ["claims", (id, n) => claim(id, `new-${n}`)],
    ["edits", (id, n) => admin.updateCoupon(rename(id, n))],
    ["cancellations", (_id, _n, held) => service.cancelClaim({ id: held.id })],
    ["bulk edits", (id, n) => admin.updateCoupons({ updates: [rename(id, n)] })],
    ["bulk claims", (id, n) => app.user(`new-${n}`).claimCoupons({ claims: [{ couponId: id }] })],
  ])("%s that wait for a locked coupon leave the pool to the others", async (_, write) => {
    const [{ id }, free] = [await app.newCoupon({ quantity: 100 }), await app.newCoupon()];
    const held = await Promise.all(many((n) => claim(id, n)));

    const waiting = await whileLocked(app, id, async () => {
      const waiting = many((n) => write(id, n, held[n].claim));
      await eventually(() => waitingForLocks(app));
      for (let n = 0; n < 5; n++) {
        expect(await claim(free.id, n)).toMatchObject({ __typename: "ClaimSuccess" });
        expect(await waitingForLocks(app)).toBeLessThanOrEqual(POOL_SIZE / 2);
      }
      await untilReady(app);
      return waiting;
    });
    for (const result of (await Promise.all(waiting)).flat()) {
      expect(result.code ?? result.__typename).toMatch(/Success/);
    }
  });
});

test("a lock taken in mid-rush delays the sale and loses nothing", async () => {
  const setbacks = await rushThrough(app, async (setbacks) => {
    const [{ id }] = await app.sql("SELECT id FROM coupons ORDER BY id DESC LIMIT 1");
    await whileLocked(app, id, () => eventually(() => setbacks.size > 0));
  });
  expect(setbacks).toEqual(new Set(["CONTENDED"]));
});
