import { expect, test } from "@jest/globals";
import { cart, lapse, newPromo, walletClaim } from "../codes/cart.ts";
import { useApp } from "../support/app.ts";
import { atOnce, outcome, problemPaths, tally } from "../support/outcomes.ts";

const app = useApp();

const HOUR = 3_600_000;
/** A zone in which it is about noon, so that no test meets a midnight. */
const hoursEast = 12 - new Date().getUTCHours();
const timeZone = `Etc/GMT${hoursEast > 0 ? "-" : "+"}${Math.abs(hoursEast)}`;
const midnight = new Date(
  Math.ceil((Date.now() + hoursEast * HOUR) / (24 * HOUR)) * 24 * HOUR - hoursEast * HOUR,
).toISOString();

const daily = (max, scope = "COUPON") => ({ max, per: "DAY", scope });
const limited = (periodLimits, input?) =>
  newPromo(app, { quantity: 100, perUserLimit: null, timeZone, periodLimits, ...input });
const claim = ({ id }, userId) => app.service.claimCoupon({ couponId: id, userId });
const edit = ({ id }, patch) => app.admin.updateCoupon({ id, match: "ANY", patch });

/** Moves the coupon's claims and counts a day back, in place of waiting for tomorrow. */
async function passDay({ id }) {
  await app.sql(
    "UPDATE claims SET claimed_at = claimed_at - interval '24 hours' WHERE coupon_id = $1",
    [id],
  );
  await app.sql(
    `UPDATE coupons SET usage = jsonb_set(usage, '{periods}', (
       SELECT jsonb_agg(it || jsonb_build_object('start', (it -> 'start')::bigint - $2, 'end', (it -> 'end')::bigint - $2))
       FROM jsonb_array_elements(usage -> 'periods') it)) WHERE id = $1`,
    [id, 24 * HOUR],
  );
}

test("a limit gives exactly its number, says when it opens again, and then does", async () => {
  const coupon = await limited([daily(3)]);
  expect(coupon).toMatchObject({
    available: 3,
    periodLimits: [{ ...daily(3), resetsAt: midnight }],
  });
  expect(tally(await atOnce(8, (n) => claim(coupon, `u${n}`)))).toEqual({
    OK: 3,
    PERIOD_LIMIT_REACHED: 5,
  });
  expect(await claim(coupon, "late")).toMatchObject({
    code: "PERIOD_LIMIT_REACHED",
    retryAt: midnight,
  });
  expect(await cart(app.service, coupon).check()).toMatchObject({
    reason: "PERIOD_LIMIT_REACHED",
    retryAt: midnight,
  });
  expect(await app.admin.coupon({ id: coupon.id })).toMatchObject({ available: 0, stock: 97 });

  await passDay(coupon);
  expect((await app.admin.coupon({ id: coupon.id })).available).toBe(3);
  expect(tally(await atOnce(4, (n) => claim(coupon, `u${n}`)))).toEqual({
    OK: 3,
    PERIOD_LIMIT_REACHED: 1,
  });
});

test("a user's limit leaves other users alone, within one call too", async () => {
  const coupon = await limited([daily(2, "USER")]);
  await claim(coupon, "ann");
  const claims = ["ann", "ann", "bob", "bob", "bob"].map((userId) => ({
    couponId: coupon.id,
    userId,
  }));
  const refused = "PERIOD_LIMIT_REACHED";
  expect((await app.service.claimCoupons({ claims })).map(outcome)).toEqual([
    "OK",
    refused,
    "OK",
    "OK",
    refused,
  ]);
  expect(await claim(coupon, "ann")).toMatchObject({ retryAt: midnight });

  await passDay(coupon);
  expect(tally(await atOnce(3, () => claim(coupon, "ann")))).toEqual({ OK: 2, [refused]: 1 });
});

test.each(["COUPON", "USER"])(
  "cancelling today's claim makes room in a %s limit, and yesterday's does not",
  async (scope) => {
    const coupon = await limited([daily(1, scope)]);
    const yesterday = await walletClaim(app, coupon, "ann");
    await passDay(coupon);
    const today = await walletClaim(app, coupon, "ann");

    await app.service.cancelClaim({ id: yesterday.id });
    expect(outcome(await claim(coupon, "ann"))).toBe("PERIOD_LIMIT_REACHED");
    await app.service.cancelClaim({ id: today.id });
    expect(outcome(await claim(coupon, "ann"))).toBe("OK");
  },
);

test.each(["COUPON", "USER"])("a lapsed hold makes room in a %s limit at once", async (scope) => {
  const coupon = await limited([daily(1, scope)]);
  await lapse(app, (await cart(app.service, coupon, "ann").reserve()).claim);
  expect(outcome(await claim(coupon, "ann"))).toBe("OK");
});

test.each(["COUPON", "USER"])(
  "lapsed holds make room at once in a %s limit that was lowered below their number",
  async (scope) => {
    const coupon = await limited([]);
    await atOnce(4, () => cart(app.service, coupon, "ann").reserve());
    await edit(coupon, { periodLimits: [daily(1, scope)] });
    await app.sql("UPDATE claims SET reserved_until = now() WHERE coupon_id = $1", [coupon.id]);
    expect(outcome(await claim(coupon, "ann"))).toBe("OK");
  },
);

test("a limit set in mid-period counts the claims already made, even if they are too many", async () => {
  const coupon = await limited([]);
  const [first] = await atOnce(4, () => walletClaim(app, coupon, "ann"));
  await app.service.cancelClaim({ id: first.id });

  expect((await edit(coupon, { periodLimits: [daily(5)] })).coupon.available).toBe(2);
  expect((await edit(coupon, { periodLimits: [daily(1)] })).coupon.available).toBe(0);
  await edit(coupon, { periodLimits: [daily(3, "USER")] });
  expect([await claim(coupon, "ann"), await claim(coupon, "bob")].map(outcome)).toEqual([
    "PERIOD_LIMIT_REACHED",
    "OK",
  ]);
  await edit(coupon, { periodLimits: null });
  expect(outcome(await claim(coupon, "ann"))).toBe("OK");
});

test("a new zone counts the current period again", async () => {
  const coupon = await limited([daily(5)]);
  await atOnce(2, () => walletClaim(app, coupon));
  const { coupon: moved } = await edit(coupon, { timeZone: " asia/kathmandu " });
  expect(moved).toMatchObject({ timeZone: "Asia/Kathmandu", available: 3 });
  expect(moved.periodLimits[0].resetsAt).toMatch(/T18:15:00/);
});

test("a user who has had their share is not told to come back", async () => {
  const coupon = await limited([daily(1)], { perUserLimit: 1 });
  await claim(coupon, "ann");
  expect(await claim(coupon, "ann")).toMatchObject({ code: "USER_LIMIT_REACHED", retryAt: null });
});

test.each([
  [{ timeZone: "Mars/Olympus" }, "timeZone", "IANA"],
  [{ timeZone: "+02:00" }, "timeZone", "IANA"],
  [{ periodLimits: [daily(1), daily(2)] }, "periodLimits.1.per", "repeats DAY"],
  [{ periodLimits: Array(11).fill(daily(1)) }, "periodLimits", "at most 10"],
  [{ periodLimits: [daily(0)] }, "periodLimits.0.max", "from 1"],
  [
    {
      budgets: [
        { amount: 1, currency: "usd" },
        { amount: 2, currency: "USD" },
      ],
    },
    "budgets.1.currency",
    "repeats USD",
  ],
])("%j is refused, with the cause", async (patch, path, cause) => {
  const result = await edit(await limited([]), patch);
  expect(problemPaths(result)).toEqual([`patch.${path}`]);
  expect(result.message).toContain(cause);
});

test("the database refuses a count beyond the limit", async () => {
  const { id } = await limited([daily(1)]);
  await expect(
    app.sql("UPDATE coupons SET usage = jsonb_set(usage, '{periods,0,used}', '2') WHERE id = $1", [
      id,
    ]),
  ).rejects.toThrow("coupons_within_period_limits");
});
