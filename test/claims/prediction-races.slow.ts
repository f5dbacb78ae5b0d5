// Calls large enough to overlap, on two instances, while their predictions keep going wrong.
import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { readToEnd } from "../events/follow.ts";
import { PATIENT, useApp } from "../support/app.ts";
import { atOnce } from "../support/outcomes.ts";
import { predictedWrites, statementsDuring } from "../support/statements.ts";

const app = useApp({ instances: 2, env: PATIENT });
const CALL_SIZE = 80;
const QUANTITY = 12_000;
const CLAIM_ALL = `mutation ($claims: [ClaimRequest!]!) { claimCoupons(claims: $claims) {
  ... on ClaimSuccess { claim { id userId discount { percentOff } coupon { version stock } } }
  ... on MutationError { code } } }`;

/** By claim: the coupon as its events say that the claim left it. */
async function replayEvents(couponId) {
  const coupon = { version: 0, stock: QUANTITY, percentOff: 10 };
  const states = new Map();
  for (const { type, claimId, data } of (await readToEnd(app.service, { couponId })).events) {
    coupon.version += 1;
    coupon.stock += { "claim.created": -1, "claim.cancelled": 1 }[type] ?? 0;
    coupon.percentOff = data.to?.discount.percentOff ?? coupon.percentOff;
    if (type === "claim.created") states.set(claimId, { ...coupon });
  }
  return states;
}

test("every answer shows the coupon as it was, and the rows are exactly the answers", async () => {
  const { id: couponId } = await app.newCoupon({ quantity: QUANTITY });
  const steps = fc.sample(
    fc.oneof(
      { weight: 10, arbitrary: fc.constant("new users") },
      { weight: 3, arbitrary: fc.constantFrom("a double tap", "a cancellation", "an edit") },
    ),
    { seed: Number(process.env.FUZZ_SEED ?? 5), numRuns: 240 },
  );
  const [granted, codes] = [[], new Set()];
  let [users, cancelled] = [0, 0];

  async function take(step, n) {
    if (step === "an edit") {
      const patch = { discount: { percentOff: 11 + n / 4 } };
      return app.admin.updateCoupon({ id: couponId, match: "ANY", patch });
    }
    if (step === "a cancellation") {
      return granted[cancelled] && app.service.cancelClaim({ id: granted[cancelled++].id });
    }
    if (step === "a double tap") users -= 1;
    const claims = Array.from({ length: CALL_SIZE }, () => ({ couponId, userId: `u${users++}` }));
    for (const { claim, code } of (await app.service.query(CLAIM_ALL, { claims })).claimCoupons) {
      if (claim) granted.push(claim);
      else codes.add(code);
    }
  }
  const queue = steps.entries();
  await statementsDuring(app, () =>
    atOnce(8, async () => {
      for (const [n, step] of queue) await take(step, n);
    }),
  );
  expect(await predictedWrites(app)).toBeGreaterThan(0);

  expect([...codes].sort()).toEqual(["SOLD_OUT", "USER_LIMIT_REACHED"]);
  const answered = granted.map(({ id, discount, coupon }) => [id, { ...coupon, ...discount }]);
  const states = await replayEvents(couponId);
  expect(
    answered.filter(([id, seen]) => JSON.stringify(seen) !== JSON.stringify(states.get(id))),
  ).toEqual([]);
  expect(await app.count("claims")).toBe(granted.length);
  expect(await app.cli(["verify"])).toMatchObject({ code: 0 });
});
