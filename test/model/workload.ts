import { createExtras } from "./extras.ts";

// Few users, keys and orders, and small stocks, so that requests collide all the time.
const USERS = ["ann", "bo", "cy", "di", "ed", "flo", "gus", "hal"];
const WEIGHTS = {
  createCoupon: 4,
  updateCoupon: 10,
  updateCoupons: 4,
  pauseCoupon: 3,
  resumeCoupon: 4,
  archiveCoupon: 1,
  claimCoupon: 18,
  claimCoupons: 6,
  claimCode: 7,
  reserveClaim: 9,
  reserveCode: 18,
  releaseClaim: 8,
  redeemClaim: 8,
  redeemCode: 12,
  adjustRedemption: 6,
  reverseRedemption: 9,
  cancelClaim: 7,
  revokeClaims: 2,
  extendClaims: 3,
  addCodes: 6,
  generateCodes: 2,
  revokeCodes: 2,
};
const DECK = Object.entries(WEIGHTS).flatMap(([field, weight]) => Array(weight).fill(field));

export const MUTATIONS = Object.keys(WEIGHTS);

/** Makes up mutations. `known` holds the coupons and claims that answers have shown, oldest first. */
export function createWorkload(random, known, run, shareOfExtras) {
  const { between, percent, pick } = random;
  const extras = createExtras(random);
  const hasExtras = ({ metadata }) => metadata === "extras";
  const hotOrAny = (seen, hot) => pick([...seen.values()].slice(percent(70) ? -hot : 0));
  const coupon = () => hotOrAny(known.coupons, 2);
  const claim = () => hotOrAny(known.claims, 5);
  const several = (make) => Array.from({ length: between(1, 5) }, make);

  /** Mostly the latest that was seen, sometimes a stale one, now and then one from the future. */
  const near = ({ version }) => Math.max(1, version + pick([0, 0, 0, 0, -1, -2, -8, 1]));
  const maybeGuarded = (seen) => (percent(25) ? { expectedVersion: near(seen) } : {});
  const onCoupon = (seen = coupon()) => ({ id: seen.id, ...maybeGuarded(seen) });
  const onClaim = (seen = claim()) => ({ id: seen.id, ...maybeGuarded(seen) });

  /** An order takes one claim, so new orders keep coming. */
  const orderId = () => `${run}-order-${Math.floor(known.claims.size / 2) + between(1, 5)}`;
  /** Often a claim that was last seen with an order in `part`, and that order. */
  const following = (part) => {
    const begun = [...known.claims.values()]
      .filter((seen) => seen[part])
      .slice(percent(80) ? -4 : 0);
    const seen = begun.length > 0 && percent(60) ? pick(begun) : claim();
    return { ...onClaim(seen), orderId: (percent(80) && seen[part]?.orderId) || orderId() };
  };
  const redemption = ({ orderId, ...target }) => ({ ...target, order: order(orderId) });
  const lastPaused = () =>
    [...known.coupons.values()].findLast(
      (seen) => seen.status === "PAUSED" || seen.redemptionsPaused,
    );
  const order = (id = orderId()) => ({
    id,
    subtotal: pick([150, 1999, 1999, 1999, 30_000_000_000]),
    currency: percent(90) ? "USD" : "JPY",
    ...(percent(shareOfExtras) && extras.cart()),
  });
  const settings = {
    name: () => `Sale ${between(1, 1e6)}`,
    quantity: () => between(1, 16),
    perUserLimit: () => pick([1, 2, 3, null]),
    claimLifetimeSeconds: () => pick([null, 3600, 1]),
    restockExpired: () => percent(50),
    discount: () =>
      pick([
        { percentOff: between(1, 10_000) / 100 },
        { percentOff: between(1, 100), maxAmountOff: 700, currency: "USD" },
        { amountOff: between(1, 2500), minSubtotal: 200, currency: "USD" },
      ]),
  };
  const choose = (fields) => Object.fromEntries(fields.map((field) => [field, settings[field]()]));

  /** It is merged into the discount, and the result may lack a currency. */
  const discountPatch = () =>
    pick([
      { percentOff: between(1, 100) },
      { amountOff: between(1, 2500) },
      { maxAmountOff: pick([null, 300]) },
      { minSubtotal: pick([null, 200]), currency: pick([null, "USD"]) },
    ]);

  const edit = () => {
    const seen = coupon();
    return {
      id: seen.id,
      expectedVersion: near(seen),
      match: pick(["EXACT", "COMPATIBLE", "COMPATIBLE", "ANY"]),
      patch: {
        ...choose([pick(Object.keys(settings)), pick(["name", "quantity"])]),
        ...(percent(25) && { discount: discountPatch() }),
        ...(hasExtras(seen) && percent(50) && extras.patch()),
      },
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

  /** A promo code, a pool code or a claim's code, which is now and then somebody else's. */
  const typed = () => {
    if (known.poolCodes.length > 0 && percent(shareOfExtras / 2)) {
      return { code: pick(known.poolCodes.slice(-5)), userId: pick(USERS) };
    }
    const { code, userId } = percent(85) ? coupon() : claim();
    return { code: code ?? "UNKNOWN", userId: (percent(90) && userId) || pick(USERS) };
  };
  /** Often by an order that was last seen to hold or have spent a claim of the coupon. */
  const checkout = () => {
    const { id, orderId } = following(pick(["reservation", "reservation", "redemption"]));
    const begun = known.claims.get(id);
    const ofBegun = known.coupons.get(begun.coupon?.id);
    const guard = { match: pick(["EXACT", "COMPATIBLE", "COMPATIBLE"]), ...maybeGuarded(coupon()) };
    if (!ofBegun?.code || percent(55)) return { ...typed(), order: order(), ...guard };
    const code = (percent(50) && begun.poolCode) || ofBegun.code;
    return { code, userId: begun.userId, order: order(orderId), ...guard };
  };
  const needsCodes = () =>
    [...known.coupons.values()].find(
      ({ id, handsOutCodes, status }) =>
        handsOutCodes && status === "ACTIVE" && !known.batches.some((it) => it.couponId === id),
    );
  const forPool = () =>
    needsCodes() ?? pick([...known.coupons.values()].filter(hasExtras).slice(-2));
  const selection = () =>
    percent(30) ? { couponId: coupon().id } : { ids: several(() => claim().id) };

  const argumentsOf = {
    createCoupon: () => {
      const input = { ...choose(Object.keys(settings)), description: run, visibility: "PUBLIC" };
      if (percent(shareOfExtras)) Object.assign(input, extras.settings(), { metadata: "extras" });
      // Only one with a key has a promo code, so that no repeat competes for the code.
      const code = `${run.slice(0, 8)}-${between(1, 1e9)}`;
      return percent(85) ? { input: { ...input, code }, idempotencyKey: code } : { input };
    },
    updateCoupon: edit,
    updateCoupons: () => ({ updates: several(edit), atomic: percent(50) }),
    pauseCoupon: () => ({ ...onCoupon(), redemptions: percent(60) }),
    resumeCoupon: () => onCoupon(lastPaused()),
    archiveCoupon: onCoupon,
    claimCoupon: claimRequest,
    claimCoupons: () => ({ claims: several(claimRequest), atomic: percent(50) }),
    reserveClaim: () => ({ ...onClaim(), order: order(), ttlSeconds: pick([1, 900]) }),
    releaseClaim: () => following("reservation"),
    redeemClaim: () => redemption(following("reservation")),
    reverseRedemption: () => ({
      ...following(percent(75) ? "redemption" : "reservation"),
      restore: percent(70),
    }),
    cancelClaim: onClaim,
    claimCode: () => {
      const given = typed();
      // The holder of a pool code gets its claim, which would leave a key unused.
      const hasKey = percent(70) && !known.poolCodes.includes(given.code);
      return { ...given, ...(hasKey && { idempotencyKey: `key-${between(1, 3)}` }) };
    },
    reserveCode: () => ({ ...checkout(), ttlSeconds: pick([1, 1, 900]) }),
    redeemCode: checkout,
    adjustRedemption: () => redemption(following("redemption")),
    addCodes: () => ({
      couponId: forPool().id,
      codes: several(() => `${run.slice(0, 8)}-pool-${between(1, 1e9)}`),
    }),
    generateCodes: () => ({ couponId: forPool().id, count: between(1, 3) }),
    revokeCodes: () => pick(known.batches.slice(-4)),
    revokeClaims: selection,
    extendClaims: () => ({
      ...selection(),
      expiresAt: new Date(Date.now() + pick([1_200, 7_200_000])).toISOString(),
    }),
  };

  return () => {
    let field = pick(DECK);
    if (needsCodes() && percent(30)) field = "addCodes";
    if (field === "revokeCodes" && known.batches.length === 0) field = "addCodes";
    if (field.endsWith("Codes") && !forPool()) field = "claimCoupon";
    if (known.claims.size === 0) field = "claimCoupon";
    if (known.coupons.size < 2 || (field === "claimCoupon" && percent(2))) field = "createCoupon";
    return { field, args: argumentsOf[field]() };
  };
}
