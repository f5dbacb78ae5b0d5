import { describe, expect, test } from "@jest/globals";
import { randomUUID } from "node:crypto";
import { useClusters } from "../budgets/clusters.ts";
import { cart, stored } from "../codes/cart.ts";
import { atOnce, outcome, tally } from "../support/outcomes.ts";
import { numbered, poolOf } from "./pool.ts";

const { app, clusters, strategies } = useClusters(2);

const newCodes = (count) => numbered(`${randomUUID().slice(0, 8)}-`, count);

async function newPool(count, input = {}) {
  const coupon = await app.newCoupon({ quantity: 1000, ...input });
  const codes = newCodes(count);
  await app.admin.addCodes({ couponId: coupon.id, codes });
  return { ...coupon, codes };
}

/** Claims and codes name each other, and the pool's counts are those of its rows. */
async function expectRowsAgree(coupon, claims) {
  const pairs = (from) => app.sql(`SELECT ${from} AND coupon_id = $1 ORDER BY 1`, [coupon.id]);
  const ofClaims = await pairs("id, pool_code AS code FROM claims WHERE state <> 'RETURNED'");
  expect(ofClaims).toHaveLength(claims);
  expect(await pairs("claim_id AS id, code FROM pool_codes WHERE claim_id <> ''")).toEqual(
    ofClaims,
  );
  const codes = (which) => app.count(`pool_codes WHERE coupon_id = $1 AND ${which}`, [coupon.id]);
  expect(await poolOf(app.admin, coupon)).toEqual({
    total: await codes("true"),
    unused: await codes("claim_id IS NULL AND NOT revoked"),
  });
}

describe.each(strategies)("on two instances, under %s", (strategy) => {
  const client = () => clusters[strategy].client;
  const claim = ({ id }) => client().claimCoupon({ couponId: id, userId: randomUUID() });

  test("one code that 50 people type has one winner", async () => {
    const coupon = await newPool(2);
    const [code] = coupon.codes;
    const results = await atOnce(50, (n) => {
      const { reserve, redeem, userId } = cart(client(), { code });
      return [reserve, redeem, () => client().claimCode({ code, userId })][n % 3]();
    });
    expect(tally(results)).toEqual({ OK: 1, CODE_USED: 49 });
    await expectRowsAgree(coupon, 1);
  });

  test("codes that are taken, given back and taken again end in one hand each", async () => {
    const coupon = await newPool(4);
    await atOnce(8, async (n) => {
      for (let round = 0; round < 8; round++) {
        const { reserve, release } = cart(client(), { code: coupon.codes[(n + round) % 4] });
        const held = await reserve();
        expect(["OK", "CODE_USED"]).toContain(outcome(held));
        if (held.claim) expect(outcome(await release(held.claim))).toBe("OK");
      }
    });
    const pay = (n) => cart(client(), { code: coupon.codes[n % 4] }).redeem();
    expect(tally(await atOnce(12, pay))).toEqual({ OK: 4, CODE_USED: 8 });
    await expectRowsAgree(coupon, 4);
  });

  test("50 codes that are handed out in a rush go to 50 claims", async () => {
    const coupon = await newPool(50, { handsOutCodes: true });
    const results = await atOnce(70, () => claim(coupon));
    expect(tally(results)).toEqual({ OK: 50, OUT_OF_CODES: 20 });
    expect(results.flatMap((it) => it.claim?.poolCode ?? []).sort()).toEqual(coupon.codes.sort());
    await expectRowsAgree(coupon, 50);
  });

  test("OUT_OF_CODES is not said while a code is left, as codes are added, typed and revoked", async () => {
    const coupon = await newPool(12, { handsOutCodes: true });
    const couponId = coupon.id;
    let [codes, issued] = [coupon.codes, 0];
    for (let round = 0; round < 4; round++) {
      // Eight claims, two revocations and two typists cannot want more than the twelve codes.
      const more = newCodes(12);
      const [handedOut, typed, revoked, added] = await Promise.all([
        atOnce(8, () => claim(coupon)),
        atOnce(2, (n) => client().claimCode({ code: codes[2 * n], userId: randomUUID() })),
        atOnce(2, (n) => client().revokeCodes({ couponId, codes: [codes[2 * n + 1]] })),
        round < 3 && client().addCodes({ couponId, codes: more }),
      ]);
      expect(tally([...handedOut, ...revoked, added])).toEqual({ OK: 11 });
      expect(typed.filter(({ code }) => code && code !== "CODE_USED")).toEqual([]);
      issued += 8 + typed.filter(({ claim }) => claim).length;
      const left = "FROM pool_codes WHERE coupon_id = $1 AND claim_id IS NULL AND NOT revoked";
      const next = await app.sql(`SELECT code ${left} ORDER BY position`, [couponId]);
      codes = next.map(({ code }) => code);
    }

    const last = await atOnce(codes.length + 5, () => claim(coupon));
    expect({ OK: 0, ...tally(last) }).toEqual({ OK: codes.length, OUT_OF_CODES: 5 });
    issued += codes.length;
    expect(await stored(app, coupon)).toEqual({ stock: 1000 - issued, AVAILABLE: issued });
    await expectRowsAgree(coupon, issued);
  });
});

test("verify finds nothing wrong afterwards", async () => {
  expect(await app.cli(["verify"])).toMatchObject({ code: 0 });
});
