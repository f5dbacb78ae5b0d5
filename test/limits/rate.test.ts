import { describe, expect, test } from "@jest/globals";
import { useApp } from "../support/app.ts";
import { times } from "./hostile-documents.ts";

const env = { COUPOND_USER_MUTATIONS_PER_MINUTE: "5", COUPOND_WRONG_CODES_PER_MINUTE: "3" };
const LIMITED = { code: "RATE_LIMITED" };

describe.each([
  ["one instance", {}],
  ["two instances that share Redis", { instances: 2, redis: true }],
])("%s", (_, options) => {
  const app = useApp({ ...options, env });
  const unlimited = async () => (await app.newCoupon({ quantity: 100, perUserLimit: null })).id;

  test("a user's sixth mutation is told when to retry; other users and keys are not limited", async () => {
    const couponId = await unlimited();
    for (let n = 0; n < 5; n++) await app.user("ann").claimCoupon({ couponId });
    const { response } = await app
      .user("ann")
      .claimCoupon({ couponId })
      .catch((error) => error);

    expect(response).toMatchObject({
      status: 429,
      errors: [{ extensions: { ...LIMITED, retryable: true } }],
    });
    expect(Number(response.headers["retry-after"])).toBeGreaterThan(0);
    expect(Number(response.headers["retry-after"])).toBeLessThanOrEqual(60);
    await app.user("bob").claimCoupon({ couponId });
    for (let n = 0; n < 6; n++) await app.service.claimCoupon({ couponId, userId: "ann" });
    expect(await app.claimRows(couponId)).toBe(12);
  });

  test("each alias counts as a mutation", async () => {
    const couponId = await unlimited();
    const claims = times(7, (n) => `c${n}: claimCoupon(couponId: "${couponId}") { __typename }`);
    const { errors } = await app.user("cy").post(`mutation { ${claims} }`);
    expect(errors).toMatchObject([
      { path: ["c5"], extensions: LIMITED },
      { path: ["c6"], extensions: LIMITED },
    ]);
    expect(await app.claimRows(couponId)).toBe(5);
  });

  test("each item of a bulk call counts, and one that can never fit is not told to retry", async () => {
    const couponId = await unlimited();
    const bulk = (size) => app.user("dee").claimCoupons({ claims: Array(size).fill({ couponId }) });
    await expect(bulk(6)).rejects.toMatchObject({
      response: { errors: [{ extensions: { ...LIMITED, retryable: false } }] },
    });
    await bulk(3);
    await expect(bulk(3)).rejects.toMatchObject(LIMITED);
    await bulk(2);
    expect(await app.claimRows(couponId)).toBe(5);
  });

  test("right codes are free, but after three wrong ones of either kind they are refused too", async () => {
    const { id } = await app.newCoupon({ code: "KITE-7" });
    const eve = app.user("eve");
    for (let n = 0; n < 5; n++)
      expect(await eve.couponByCode({ code: "kite-7" })).toMatchObject({ id });
    expect(await eve.couponByCode({ code: "KITE-8" })).toBeNull();
    expect(await eve.couponByCode({ code: "%" })).toBeNull();
    expect(await eve.claimByCode({ code: "0123456789AB" })).toBeNull();
    await expect(eve.couponByCode({ code: "KITE-7" })).rejects.toMatchObject(LIMITED);
  });

  test("a right code among many aliased guesses is not given away", async () => {
    await app.newCoupon({ code: "GUESS-40" });
    const guesses = times(50, (n) => `g${n}: couponByCode(code: "GUESS-${n}") { id }`);
    const { text, errors } = await app.user("fay").post(`{ ${guesses} }`);
    expect(errors).toMatchObject(Array(47).fill({ extensions: LIMITED }));
    expect(text).not.toContain("cpn_");
  });

  if (options.redis) {
    test("while Redis is away, each instance keeps the limit by itself", async () => {
      const couponId = await unlimited();
      await app.redis.kill();
      const gus = app.on(0).user("gus");
      for (let n = 0; n < 5; n++) await gus.claimCoupon({ couponId });
      await expect(gus.claimCoupon({ couponId })).rejects.toMatchObject(LIMITED);
    });
  }
});
