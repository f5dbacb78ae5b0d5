import { describe, expect, test } from "@jest/globals";
import { PATIENT, useApp } from "../support/app.ts";
import { eventually } from "../support/eventually.ts";
import { atOnce, outcome, tally } from "../support/outcomes.ts";
import { untilReady } from "../support/readiness.ts";
import { requires } from "../support/requires.ts";
import { waitingForLocks, whileLocked } from "../support/row-lock.ts";

requires("postgres");

describe.each(["batch", "optimistic"])("under %s", (strategy) => {
  // No wait runs out, so whatever is served here is served while the locked coupons' calls wait.
  const app = useApp({ env: { ...PATIENT, COUPOND_STRATEGY: strategy } });
  const claim = (couponId, userId) => app.service.claimCoupon({ couponId, userId });
  const newIds = (count) => atOnce(count, async () => (await app.newCoupon({ quantity: 100 })).id);

  /** Starts the calls while the coupons are locked, and gives their results once the locks are gone. */
  async function expectFreeIsServed(lockedIds, free, startCalls) {
    const calls = await whileLocked(app, lockedIds, async () => {
      const calls = startCalls();
      let answered = 0;
      for (const call of calls) call.finally(() => (answered += 1)).catch(() => {});
      await eventually(() => waitingForLocks(app));

      for (let n = 0; n < 3; n++) expect(outcome(await claim(free, `free-${n}`))).toBe("OK");
      const edit = { id: free, match: "ANY", patch: { name: "Edited" } };
      expect(outcome(await app.admin.updateCoupon(edit))).toBe("OK");
      expect(await app.admin.coupon({ id: lockedIds[0] })).toMatchObject({ issued: 0 });
      expect((await app.admin.claims({ couponId: free })).nodes).toHaveLength(3);
      await untilReady(app);
      expect(answered).toBe(0);
      return calls;
    });
    return (await Promise.all(calls)).flat();
  }

  test.each([10, 40])("claims on %i locked coupons hold up nothing else", async (count) => {
    const [free, ...locked] = await newIds(1 + count);
    const results = await expectFreeIsServed(locked, free, () =>
      locked.flatMap((id) => [claim(id, "ann"), claim(id, "bob")]),
    );
    expect(tally(results)).toEqual({ OK: 2 * count });
  });

  const claimBoth = (ids, n) =>
    app.service.claimCoupons({
      atomic: true,
      claims: ids.map((couponId) => ({ couponId, userId: `u${n}` })),
    });
  const editBoth = (ids, n) =>
    app.admin.updateCoupons({
      atomic: true,
      updates: ids.map((id) => ({ id, match: "ANY", patch: { name: `Name ${n}` } })),
    });

  test.each([
    ["claims", claimBoth],
    ["edits", editBoth],
  ])(
    "twelve atomic %s of a free and a locked coupon do not hold up the free one",
    async (_, call) => {
      // The free one comes first in the order of locks too.
      const [other, locked] = (await newIds(2)).sort();
      const results = await expectFreeIsServed([locked], other, () =>
        Array.from({ length: 12 }, (_, n) => call([other, locked], n)),
      );
      expect(tally(results)).toEqual({ OK: 24 });
    },
  );
});
