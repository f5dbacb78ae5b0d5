import { expect, test } from "@jest/globals";
import { amountOffOnPaper, obstacleOnPaper } from "../model/auditor/money.ts";
import { withoutNulls } from "../model/auditor/rules.ts";
import { createRandom } from "../model/random.ts";
import { useApp } from "../support/app.ts";
import { order } from "./shop.ts";

// AGREEMENT_SEED=n generates other states.
const SEED = process.env.AGREEMENT_SEED ?? "1";
const SHOPS = 16;
const ROUNDS = 25;
const USERS = ["ann", "bo", "cy"];

const app = useApp({ env: { COUPOND_WRONG_CODES_PER_MINUTE: "1000000" } });

/** All that is stored of some coupons, but for the units that the collector may give back at any time. */
const STORED = `
  SELECT id, version FROM claims WHERE coupon_id = ANY($1) AND state <> 'RETURNED'
    AND (least(reserved_until, expires_at) < now()) IS NOT TRUE
  UNION ALL
  SELECT id, version - (SELECT count(*) FROM claims WHERE coupon_id = coupons.id AND state = 'RETURNED')
  FROM coupons WHERE id = ANY($1)
  ORDER BY id`;

function quoteOf({ claim, code }, { subtotal, currency }) {
  const terms = claim && withoutNulls(claim.discount);
  // Only an order that has spent its claim is let through with a cart that does not qualify.
  const reason = code ?? (claim.redemption && obstacleOnPaper(terms, { subtotal, currency }));
  const amountOff = reason ? 0 : amountOffOnPaper(terms, { subtotal, currency });
  return { applies: !reason, reason, amountOff, total: subtotal - amountOff };
}

/** Two coupons, a few users and a few orders, and the things that can happen to them. */
async function openShop(name) {
  const { between, percent, pick } = createRandom(`${SEED}/${name}`);
  const { admin, service } = app;
  const coupons = [];
  for (const code of [`${name}-A`, `${name}-B`]) {
    const discount = pick([
      { percentOff: 15 },
      { amountOff: 600, minSubtotal: 1000, currency: "USD" },
    ]);
    const limits = { quantity: between(1, 5), perUserLimit: pick([1, 1, 2, null]) };
    coupons.push(await app.newCoupon({ code, discount, ...limits, restockExpired: percent(40) }));
  }
  const claims = new Map();
  const anyClaim = () => (claims.size > 0 ? pick([...claims.values()].slice(-3)) : {});
  const onCoupon = (more = {}) => ({ id: pick(coupons).id, ...more });
  const onClaim = (more = {}) => {
    const { id = "none", reservation, redemption } = anyClaim();
    return { id, orderId: (reservation ?? redemption)?.orderId ?? "none", ...more };
  };
  const edit = (patch) => admin.updateCoupon(onCoupon({ match: "ANY", patch }));
  const passTime = (column, where) =>
    app.sql(
      `UPDATE claims SET ${column} = now() - interval '1 second' WHERE id = $1 AND ${where}`,
      [anyClaim().id],
    );

  function typed() {
    const { code, userId } = percent(35) && claims.size > 0 ? anyClaim() : pick(coupons);
    const cart = order(
      `${name}-${between(1, 5)}`,
      pick([999, 5000, 5000, 7000]),
      percent(88) ? "USD" : "JPY",
    );
    return { code, userId: (percent(85) && userId) || pick(USERS), order: cart };
  }
  const changes = [
    ...Array(5).fill(() => service.claimCode(typed())),
    ...Array(2).fill(() => service.redeemCode(typed())),
    ...Array(2).fill(() => service.reverseRedemption(onClaim({ restore: percent(75) }))),
    ...Array(2).fill(() => service.releaseClaim(onClaim())),
    ...Array(3).fill(() => passTime("reserved_until", "state = 'RESERVED'")),
    ...Array(4).fill(() => passTime("expires_at", "state = 'AVAILABLE'")),
    ...Array(2).fill(() => admin.resumeCoupon(onCoupon())),
    () => admin.pauseCoupon(onCoupon({ redemptions: percent(60) })),
    () => service.cancelClaim(onClaim()),
    () => admin.revokeClaims({ ids: [onClaim().id] }),
    () => edit({ quantity: between(1, 8) }),
    () => edit({ discount: { percentOff: between(1, 50) } }),
    () => edit({ endsAt: percent(30) ? "2020-01-01T00:00:00Z" : null }),
    () => percent(25) && admin.archiveCoupon(onCoupon()),
  ];

  const note = (answer) => (answer?.claim && claims.set(answer.claim.id, answer.claim), answer);
  return {
    typed,
    note,
    change: async () => note(await pick(changes)()),
    isKnown: (id) => claims.has(id),
    stored: () => app.sql(STORED, [coupons.map(({ id }) => id)]),
  };
}

/** Changes a shop at random, and after each change asks checkCode and then reserveCode the same. */
async function compareIn(name) {
  const shop = await openShop(name);
  const outcomes = [];
  for (let round = 0; round < ROUNDS; round++) {
    await shop.change();
    const request = shop.typed();
    const before = await shop.stored();
    let check = await app.service.checkCode(request);
    expect(await shop.stored()).toEqual(before);

    const answer = await app.service.reserveCode(request);
    const { claim, code = null, message = null, current } = answer;
    const shown = claim ?? current;
    // The collector may have restocked an expired claim between the two questions.
    if (check.reason === "CLAIM_EXPIRED" && code === "CLAIM_CANCELLED") {
      check = await app.service.checkCode(request);
    }
    const quote = code === "NOT_FOUND" ? null : quoteOf(answer, request.order);
    expect({ request, ...check, claim: check.claim?.id }).toMatchObject({
      request,
      usable: !code,
      reason: code,
      message,
      claim: shop.isKnown(shown?.id) ? shown.id : undefined,
      quote,
    });
    outcomes.push(
      code ?? (answer.replayed ? "replay" : check.claim ? "stored claim" : "new claim"),
    );
    shop.note(answer);
  }
  return outcomes;
}

test(`checkCode says what reserveCode then answers, and changes nothing (seed ${SEED})`, async () => {
  const shops = Array.from({ length: SHOPS }, (_, n) => compareIn(`SHOP${n}`));
  await Promise.allSettled(shops);
  const outcomes = new Set((await Promise.all(shops)).flat());

  // States in which little can happen would agree on anything. Another seed may miss a rare answer.
  if (process.env.AGREEMENT_SEED) return;
  expect([...outcomes]).toEqual(
    expect.arrayContaining([
      ...["new claim", "stored claim", "replay", "NOT_FOUND", "SOLD_OUT", "USER_LIMIT_REACHED"],
      ...["PAUSED", "ALREADY_RESERVED", "ALREADY_REDEEMED", "CLAIM_CANCELLED", "CLAIM_EXPIRED"],
      ...["ORDER_HAS_COUPON", "ORDER_REVERSED", "CURRENCY_MISMATCH", "BELOW_MIN_SUBTOTAL"],
    ]),
  );
});
