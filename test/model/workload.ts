// Few users, keys and orders, and small stocks, so that requests collide all the time.
const USERS = ["ann", "bo", "cy", "di", "ed", "flo", "gus", "hal"];
const WEIGHTS = {
  createCoupon: 4,
  updateCoupon: 10,
  updateCoupons: 4,
  pauseCoupon: 2,
  resumeCoupon: 2,
  archiveCoupon: 1,
  claimCoupon: 28,
  claimCoupons: 7,
  reserveClaim: 9,
  releaseClaim: 7,
  redeemClaim: 10,
  reverseRedemption: 8,
  cancelClaim: 8,
};
const DECK = Object.entries(WEIGHTS).flatMap(([field, weight]) => Array(weight).fill(field));

export const MUTATIONS = Object.keys(WEIGHTS);

/** Makes up mutations. `known` holds the coupons and claims that answers have shown, oldest first. */
export function createWorkload({ between, percent, pick }, known, run) {
  const hotOrAny = (seen, hot) => pick([...seen.values()].slice(percent(70) ? -hot : 0));
  const coupon = () => hotOrAny(known.coupons, 2);
  const claim = () => hotOrAny(known.claims, 5);
  const several = (make) => Array.from({ length: between(1, 5) }, make);

  /** Mostly the latest that was seen, sometimes a stale one, now and then one from the future. */
  const near = ({ version }) => Math.max(1, version + pick([0, 0, 0, 0, -1, -2, -8, 1]));
  const maybeGuarded = (seen) => (percent(25) ? { expectedVersion: near(seen) } : {});
  const onCoupon = (seen = coupon()) => ({ id: seen.id, ...maybeGuarded(seen) });
  const onClaim = (seen = claim()) => ({ id: seen.id, ...maybeGuarded(seen) });

  const orderId = () => `order-${between(1, 3)}`;
  /** Often a claim that was last seen with an order in `part`, and that order. */
  const following = (part) => {
    const begun = [...known.claims.values()].filter((seen) => seen[part]).slice(-4);
    const seen = begun.length > 0 && percent(60) ? pick(begun) : claim();
    return { ...onClaim(seen), orderId: (percent(80) && seen[part]?.orderId) || orderId() };
  };
  const redemption = ({ orderId, ...target }) => ({ ...target, order: order(orderId) });
  const lastPaused = () =>
    [...known.coupons.values()].findLast(({ status }) => status === "PAUSED");
  const order = (id = orderId()) => ({
    id,
    subtotal: pick([150, 1999, 1999, 1999, 30_000_000_000]),
    currency: percent(90) ? "USD" : "JPY",
  });
  const settings = {
    name: () => `Sale ${between(1, 1e6)}`,
    quantity: () => between(1, 16),
    perUserLimit: () => pick([1, 2, 3, null]),
    claimLifetimeSeconds: () => pick([null, null, 3600, 1]),
    discount: () =>
      pick([
        { percentOff: between(1, 10_000) / 100 },
        { percentOff: between(1, 100), maxAmountOff: 700, currency: "USD" },
        { amountOff: between(1, 2500), minSubtotal: 200, currency: "USD" },
      ]),
  };
  const choose = (fields) => Object.fromEntries(fields.map((field) => [field, settings[field]()]));

  const edit = () => {
    const seen = coupon();
    return {
      id: seen.id,
      expectedVersion: near(seen),
      match: pick(["EXACT", "COMPATIBLE", "COMPATIBLE", "ANY"]),
      patch: choose([pick(Object.keys(settings)), pick(["name", "quantity"])]),
    };
  };
  const claimRequest = () => {
    const seen = coupon();
    return {
      couponId: seen.id,
      userId: pick(USERS),
      match: pick(["EXACT", "COMPATIBLE", "COMPATIBLE"]),
      ...maybeGuarded(seen),
      ...(percent(70) && { idempotencyKey: `key-${between(1, 3)}` }),
    };
  };

  const argumentsOf = {
    createCoupon: () => ({
      input: { ...choose(Object.keys(settings)), description: run, visibility: "PUBLIC" },
      ...(percent(70) && { idempotencyKey: `${run}-${between(1, 1e9)}` }),
    }),
    updateCoupon: edit,
    updateCoupons: () => ({ updates: several(edit), atomic: percent(50) }),
    pauseCoupon: onCoupon,
    resumeCoupon: () => onCoupon(lastPaused()),
    archiveCoupon: onCoupon,
    claimCoupon: claimRequest,
    claimCoupons: () => ({ claims: several(claimRequest), atomic: percent(50) }),
    reserveClaim: () => ({ ...onClaim(), order: order(), ttlSeconds: pick([1, 900]) }),
    releaseClaim: () => following("reservation"),
    redeemClaim: () => redemption(following("reservation")),
    reverseRedemption: () => ({ ...following("redemption"), restore: percent(70) }),
    cancelClaim: onClaim,
  };

  return () => {
    let field = pick(DECK);
    if (known.claims.size === 0) field = "claimCoupon";
    if (known.coupons.size < 2 || (field === "claimCoupon" && percent(2))) field = "createCoupon";
    return { field, args: argumentsOf[field]() };
  };
}
