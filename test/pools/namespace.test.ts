import { describe, expect, test } from "@jest/globals";
import { PATIENT, useApp } from "../support/app.ts";
import { eventually } from "../support/eventually.ts";
import { atOnce, outcome, tally } from "../support/outcomes.ts";
import { pausedWrites, whilePaused } from "../support/pause.ts";
import { waitingForLocks, whileLocked } from "../support/row-lock.ts";
import { codesOf, numbered, poolOf } from "./pool.ts";

// The callers take the two instances in turn.
const app = useApp({ instances: 2, env: PATIENT });
const { admin, service } = app;

const create = (code) =>
  admin.createCoupon({ input: { name: "Promo", code, quantity: 1, discount: { percentOff: 5 } } });
const setCode = ({ id }, code) => admin.updateCoupon({ id, match: "ANY", patch: { code } });
const add = ({ id }, codes) => admin.addCodes({ couponId: id, codes });

test("a pool leaves out what another pool, a promo code or a claim has, in any spelling", async () => {
  const other = await app.newCoupon({ code: "SUM-MER-27" });
  await add(other, ["first-come"]);
  const { claim } = await service.claimCoupon({ couponId: other.id, userId: "ann" });
  await app.sql("UPDATE claims SET code = '0123456789AB' WHERE id = $1", [claim.id]);
  const taken = ["FIRSTCOME", "summer-2-7", "oL23-4567-89ab"];
  const coupon = await app.newCoupon();
  expect(await add(coupon, [...taken, "free-1"])).toMatchObject({ added: 1, existing: 0, taken });
  expect(await codesOf(app, coupon)).toEqual(["free-1"]);
});

test("a promo code cannot take a pool code, not even a revoked one of an archived coupon", async () => {
  const pooled = await app.newCoupon({ code: "POOLED" });
  await add(pooled, ["win-ter27"]);
  await admin.revokeCodes({ couponId: pooled.id, codes: ["win-ter27"] });
  await admin.archiveCoupon({ id: pooled.id });
  expect(await create("WINTER-27")).toMatchObject({ code: "CODE_TAKEN", current: null });
  expect((await setCode(await app.newCoupon(), "winter27")).code).toBe("CODE_TAKEN");
  expect((await admin.coupon({ id: pooled.id })).code).toBe("POOLED");
});

describe("on two instances", () => {
  test("imports of overlapping lists give each code to one pool, with no gap in its positions", async () => {
    const coupons = await atOnce(3, () => app.newCoupon());
    const codes = numbered("race-", 1_500);
    const results = await atOnce(6, (n) =>
      add(coupons[n % 3], codes.slice(100 * n, 100 * n + 1_000)),
    );
    expect(tally(results)).toEqual({ OK: 6 });
    expect(results.reduce((sum, { added }) => sum + added, 0)).toBe(1_500);
    const pools = await app.sql(`
      SELECT count(*), max(position), (pool->>'total')::int AS total
      FROM pool_codes JOIN coupons ON coupons.id = coupon_id WHERE key LIKE 'RACE%' GROUP BY coupons.id`);
    expect(pools).toEqual(pools.map(({ count }) => ({ count, max: count, total: count })));
    expect(await app.count("pool_codes WHERE key LIKE 'RACE%'")).toBe(1_500);
  });

  test("one idempotency key generates once", async () => {
    const coupon = await app.newCoupon();
    const given = { couponId: coupon.id, count: 200, idempotencyKey: "once" };
    const results = await atOnce(6, () => admin.generateCodes(given));
    expect(results).toEqual(Array(6).fill({ ...results[0], added: 200 }));
    expect(await app.count("pool_codes WHERE coupon_id = $1", [coupon.id])).toBe(200);
  });

  test("a text that an import and a promo code race for goes to one of them, and fails nothing else", async () => {
    const pooled = await app.newCoupon();
    const edited = await atOnce(10, () => app.newCoupon());
    const rounds = await atOnce(20, (n) =>
      Promise.all([
        add(pooled, [`DUEL-${n}`, ...numbered(`beside${n}_`, 50)]),
        n < 10 ? setCode(edited[n], `du-el${n}`) : create(`du-el${n}`),
        create(`unrelated-${n}`),
      ]),
    );
    for (const [added, promo, unrelated] of rounds) {
      expect([added.added, outcome(promo), outcome(unrelated)]).toEqual(
        added.taken?.length === 1 ? [50, "OK", "OK"] : [51, "CODE_TAKEN", "OK"],
      );
    }
    expect(await app.count("pool_codes JOIN coupons ON key = replace(code_key, '-', '')")).toBe(0);
  });
});

/** Pauses the import between its insert and its commit, while `work` runs. */
async function duringImport(coupon, codes, work) {
  const [adding] = await whilePaused(app, { trigger: "AFTER INSERT ON pool_codes" }, async () => {
    const adding = add(coupon, codes);
    await eventually(() => pausedWrites(app));
    await work();
    return [adding];
  });
  return adding;
}

describe("while an import is inserting", () => {
  test("a promo code with the text of one of its codes waits, and is refused", async () => {
    let creating;
    const added = await duringImport(await app.newCoupon(), ["unseen-1"], async () => {
      let isAnswered = false;
      creating = create("UNSEEN1").finally(() => (isAnswered = true));
      await eventually(async () => isAnswered || (await waitingForLocks(app)));
    });
    expect([added.added, outcome(await creating)]).toEqual([1, "CODE_TAKEN"]);
  });

  test("its coupon can be claimed, and no claim is lost", async () => {
    const coupon = await app.newCoupon();
    const added = await duringImport(coupon, ["HELD1", "HELD2"], async () => {
      const claims = await atOnce(4, (n) => app.user(`u${n}`).claimCoupon({ couponId: coupon.id }));
      expect(tally(claims)).toEqual({ OK: 4 });
    });
    expect(added.added).toBe(2);
    expect(await admin.coupon({ id: coupon.id })).toMatchObject({ stock: 6, version: 6 });
  });

  test("archiving its coupon rolls it back", async () => {
    const coupon = await app.newCoupon();
    const refused = await duringImport(coupon, ["LATE1"], () =>
      admin.archiveCoupon({ id: coupon.id }),
    );
    expect(refused.code).toBe("ARCHIVED");
    expect(await app.count("pool_codes WHERE coupon_id = $1", [coupon.id])).toBe(0);
  });
});

test("an import into a locked coupon gives up, and keeps no new promo code waiting for that long", async () => {
  const coupon = await app.newCoupon();
  await whileLocked(app, coupon.id, async () => {
    let creating;
    const added = await duringImport(coupon, ["stuck-1"], async () => {
      creating = create("stuck1");
      await eventually(() => waitingForLocks(app));
    });
    expect(outcome(await creating)).toBe("OK");
    expect(added).toMatchObject({ added: 0, taken: ["stuck-1"] });
    expect((await add(coupon, ["stuck-2"])).code).toBe("CONTENDED");
  });
  expect(await poolOf(admin, coupon)).toBeNull();
});
