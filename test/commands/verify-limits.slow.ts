import { beforeAll, describe, expect, test } from "@jest/globals";
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { order } from "../checkout/shop.ts";
import { readToEnd } from "../events/follow.ts";
import { useApp } from "../support/app.ts";
import { requires } from "../support/requires.ts";
import { expectCleanAtEachCut, timeBetweenEvents } from "./pruning.ts";
import { setClaim, setCoupon, setEvent, testFaults, verify } from "./verify-support.ts";

const LIMITS = [
  { max: 7, per: "MONTH" },
  { max: 2, per: "MONTH", scope: "USER" },
];
const budgets = (usd) => [
  { currency: "USD", amount: usd },
  { currency: "EUR", amount: 900 },
];

/** A coupon with limits and budgets that were set, lowered and reached after its first claims. */
async function soundCoupon(app) {
  const { admin, service } = app;
  const code = randomUUID();
  const otherCurrencies = [{ currency: "EUR", maxAmountOff: 300, minSubtotal: 2000 }];
  const discount = { percentOff: 10, currency: "USD", otherCurrencies };
  const { id: coupon } = await app.newCoupon({ code, discount, quantity: 30, perUserLimit: null });
  const cart = (name, ...money) => order(`${coupon}-${name}`, ...money);
  const edit = async (patch) =>
    expect(await admin.updateCoupon({ id: coupon, match: "ANY", patch })).toHaveProperty("coupon");
  const claim = async (userId) => (await service.claimCode({ code, userId })).claim.id;
  const take = async (field, userId, ...money) =>
    (await service[field]({ code, userId, order: cart(userId, ...money) })).claim.id;

  for (let n = 0; n < 3; n++) await claim("ann");
  const early = await take("redeemCode", "early");
  await edit({ periodLimits: LIMITS, timeZone: "Asia/Kathmandu", budgets: budgets(1500) });
  const euros = await take("redeemCode", "euros", 5000, "EUR");
  const refunded = await take("redeemCode", "refunded");
  await service.adjustRedemption({ id: refunded, order: cart("refunded", 8000) });
  await service.reverseRedemption({ id: refunded, orderId: cart("refunded").id });
  await service.cancelClaim({ id: await claim("bob") });
  const held = await take("reserveCode", "held");
  await edit({ budgets: budgets(1000) });
  const last = await claim("bob");
  expect(await service.claimCode({ code, userId: "eve" })).toMatchObject({
    code: "PERIOD_LIMIT_REACHED",
  });
  await edit({ periodLimits: [{ ...LIMITS[0], max: 3 }, LIMITS[1]], timeZone: "CET" });
  return { coupon, early, euros, refunded, held, last };
}

/** One order with a tagged discount on its goods, and another coupon's on its shipping. */
async function soundOrder(app) {
  const lines = [
    { amount: 3000, tags: ["shoes"] },
    { amount: 2000, tags: [] },
  ];
  const cart = { ...order(randomUUID()), shipping: 700, lines };
  const redeem = async (discount) => {
    const code = randomUUID();
    const { id } = await app.newCoupon({ code, discount });
    return [id, (await app.service.redeemCode({ code, userId: "ann", order: cart })).claim.id];
  };
  const [goodsCoupon, tagged] = await redeem({ percentOff: 10, itemTags: ["Shoes"] });
  const [coupon, shipped] = await redeem({ percentOff: 50, appliesTo: "SHIPPING" });
  return { cart, goodsCoupon, tagged, coupon, shipped };
}

describe.each([
  ["the usual database", {}],
  ["the embedded database", { DATABASE_URL: undefined }],
])("on %s", (_, env) => {
  const app = useApp({ env });

  test("a history with limits, budgets, currencies, shipping and tags is clean", async () => {
    const { service } = app;
    const periodLimits = ["MINUTE", "HOUR", "DAY", "WEEK", "MONTH"].map((per) => ({ max: 9, per }));
    const brief = {
      code: "BRIEF",
      budgets: budgets(500),
      periodLimits,
      timeZone: "Pacific/Chatham",
    };
    await app.newCoupon(brief);
    await service.claimCode({ code: "BRIEF", userId: "ann" });
    await service.reserveCode({ code: "BRIEF", userId: "ann", order: order("a"), ttlSeconds: 1 });
    const lapse = sleep(1050);

    const { euros, coupon } = await soundCoupon(app);
    await service.adjustRedemption({ id: euros, order: order(`${coupon}-euros`, 1999, "EUR") });
    const { cart, tagged } = await soundOrder(app);
    const untagged = { ...cart, subtotal: 2000, lines: cart.lines.slice(1) };
    expect(await service.adjustRedemption({ id: tagged, order: untagged })).toHaveProperty("claim");
    await lapse;
    const late = { code: "BRIEF", userId: "bob", order: order("b") };
    expect(await service.redeemCode(late)).toHaveProperty("claim");

    expect((await verify(app)).mismatches).toEqual([]);
  });
});

describe("such a history", () => {
  requires("postgres");
  const app = useApp();

  test("is clean wherever it is cut", async () => {
    await soundCoupon(app);
    expect(await expectCleanAtEachCut(app, 1)).toBeGreaterThan(20);
  }, 60_000);
});

const setUsage = (path, change) =>
  setCoupon(
    `usage = jsonb_set(usage, '{${path}}', to_jsonb((usage #> '{${path}}')::bigint ${change}))`,
  );
/** Rewrites the first edit, as if the service had not kept to it. */
const setFirstEdit = (path, value, table = "events") => `
  UPDATE ${table} SET data = jsonb_set(data::jsonb, '{to,${path}}', '${value}')
  WHERE coupon_id = ':coupon' AND data->'to'->>'timeZone' = 'Asia/Kathmandu'`;
const lowerLimit = (limit, table?) => setFirstEdit("periodLimits", JSON.stringify([limit]), table);

describe("faults planted in limits and budgets", () => {
  const app = useApp();
  const { plant, makeTargets } = testFaults(app, [
    ["period-count", "a count that is one short", setUsage("periods,0,used", "- 1")],
    ["period-count", "a short count beside a user's limit", setUsage("periods,1,used", "- 1")],
    ["period-count", "a count against another limit", setUsage("periods,0,max", "+ 1")],
    ["period-count", "a limit with no count", setCoupon("usage = usage #- '{periods,1}'")],
    ["period-count", "a month that starts early", setUsage("periods,0,start", "- 3600000")],
    ["period-count", "a month that starts late", setUsage("periods,0,start", "+ 1")],
    ["period-count", "a month that ends early", setUsage("periods,0,end", "- 1")],
    [
      "period-limit",
      "one claim too many in a month",
      lowerLimit({ max: 6, per: "MONTH", scope: "COUPON" }),
    ],
    ["period-limit", "a user over their limit", setClaim("last", "user_id = 'ann'")],
    ["coupon-settings", "a zone with no event", setCoupon("time_zone = 'Mars/Olympus'")],
    ["coupon-settings", "limits lifted with no event", setCoupon("period_limits = '[]'")],
    ["coupon-settings", "budgets lifted with no event", setCoupon("budgets = '[]', usage = NULL")],
    ["budget-count", "spending that was not counted", setUsage("budgets,0,spent", "- 1")],
    [
      "budget-count",
      "a hold that was not counted",
      setClaim("held", `hold_terms = hold_terms || '{"amountOff": 499}'`),
    ],
    ["budget-count", "a count against another amount", setUsage("budgets,0,amount", "+ 1")],
    [
      "budget-count",
      "a live hold taken for lapsed",
      setCoupon(`usage = jsonb_set(replace(usage::text, '"held": 500', '"held": 0')::jsonb,
        '{heldAfter}', '99999999999999')`),
    ],
    ["budget-overspent", "one minor unit too many", setClaim("early", "amount_off = 501")],
    [
      "budget-overspent",
      "an overspend that a refund has since undone",
      setFirstEdit("budgets", JSON.stringify(budgets(1299))),
    ],
    [
      "coupon-version",
      "a budget's step that made no version",
      "UPDATE events SET data = data::jsonb - 'couponVersion' WHERE claim_id = ':euros' AND type = 'claim.redeemed'",
    ],
    ["coupon-version", "a version made twice", setEvent("euros", "redeemed", { couponVersion: 6 })],
    ["redemption-amount", "another currency's cap ignored", setClaim("euros", "amount_off = 500")],
    [
      "redemption-terms",
      "another currency's minimum ignored",
      setClaim("euros", "subtotal = 1999"),
    ],
    ["redemption-terms", "a currency that is not covered", setClaim("euros", "currency = 'GBP'")],
    [
      "hold-amount",
      "a hold of too little",
      setClaim("held", `hold_terms = hold_terms || '{"amountOff": 1}'`),
    ],
  ]);

  beforeAll(async () => plant(await makeTargets(() => soundCoupon(app))), 60_000);
});

describe("faults planted in limits and budgets, once all events are pruned", () => {
  const app = useApp();
  const { plant, makeTargets } = testFaults(app, [
    [
      "period-limit",
      "one claim too many",
      lowerLimit({ max: 6, per: "MONTH", scope: "COUPON" }, "pruned_edits"),
    ],
    ["period-count", "a count that is one short", setUsage("periods,0,used", "- 1")],
    ["budget-count", "spending that was not counted", setUsage("budgets,0,spent", "- 1")],
    ["coupon-version", "a skipped version", setCoupon("version = version + 1")],
  ]);

  beforeAll(async () => {
    const targets = await makeTargets(() => soundCoupon(app));
    await app.cli(["prune", "--before", await timeBetweenEvents()]);
    expect(await app.count("events")).toBe(0);
    await plant(targets);
  }, 60_000);
});

describe("faults planted in shipping and tags", () => {
  const app = useApp();
  const onGoods = (target) => ({ ...target, coupon: target.goodsCoupon });
  const OF_GOODS = [
    [
      "redemption-amount",
      "a tagged discount off the whole order",
      setClaim("tagged", "amount_off = 500"),
    ],
    [
      "redemption-amount",
      "lines above the subtotal",
      setClaim("tagged", "eligible = 6000, amount_off = 600"),
    ],
    ["redemption-amount", "no sum of the lines", setClaim("tagged", "eligible = NULL")],
    ["redemption-record", "shipping that was not stored", setClaim("tagged", "shipping = NULL")],
  ];
  const { plant, makeTargets } = testFaults(app, [
    ...OF_GOODS,
    [
      "redemption-amount",
      "a shipping discount off the goods",
      setClaim("shipped", "amount_off = 2500"),
    ],
    [
      "redemption-record",
      "a total without shipping",
      setEvent("shipped", "redeemed", { total: 4650 }),
    ],
    [
      "order-shared",
      "two claims on the shipping",
      setClaim("tagged", `discount = discount || '{"appliesTo": "SHIPPING"}'`),
    ],
  ]);

  beforeAll(async () => {
    const targets = await makeTargets(() => soundOrder(app));
    await plant(
      targets.map((target, n) => (n < OF_GOODS.length ? onGoods(target) : target)),
      "DROP INDEX claims_order_target_key; ALTER TABLE claims DROP CONSTRAINT claims_columns_fit_state",
    );
  });
});

describe("two claims under a limit of one", () => {
  const app = useApp();
  const CASES = [
    [
      "a 25-hour day's ends",
      "DAY",
      "Europe/Paris",
      "2026-10-24T22:00Z",
      "2026-10-25T22:59:59.999Z",
      1,
    ],
    [
      "the day after a 23-hour day",
      "DAY",
      "Europe/Paris",
      "2026-03-28T23:00Z",
      "2026-03-29T22:00Z",
      0,
    ],
    [
      "the two hours that read 2:30",
      "HOUR",
      "Europe/Paris",
      "2026-10-25T00:30Z",
      "2026-10-25T01:30Z",
      0,
    ],
    ["one hour at +5:45", "HOUR", "Asia/Kathmandu", "2026-05-01T00:15Z", "2026-05-01T01:14Z", 1],
    [
      "two hours at +5:45",
      "HOUR",
      "Asia/Kathmandu",
      "2026-05-01T00:14:59.999Z",
      "2026-05-01T00:15Z",
      0,
    ],
    ["a summer midnight in CET", "DAY", "CET", "2026-07-01T21:59Z", "2026-07-01T22:00Z", 0],
    ["a Monday and its Sunday", "WEEK", "UTC", "2026-12-21T00:00Z", "2026-12-27T23:59Z", 1],
    ["a Sunday and the next day", "WEEK", "UTC", "2026-12-20T23:59Z", "2026-12-21T00:00Z", 0],
    ["a month's end", "MONTH", "America/New_York", "2026-03-01T04:59Z", "2026-03-01T05:00Z", 0],
    ["one minute", "MINUTE", "UTC", "2026-03-01T04:59:00Z", "2026-03-01T04:59:59.999Z", 1],
  ];
  const couponIds = new Map();
  let mismatches;

  beforeAll(async () => {
    for (const [name, per, timeZone, ...times] of CASES) {
      const { id } = await app.newCoupon({ periodLimits: [{ max: 2, per }], timeZone });
      couponIds.set(name, id);
      for (const userId of times.slice(0, 2))
        await app.service.claimCoupon({ couponId: id, userId });
    }
    await readToEnd(app.admin);
    await app.sql(`DO $$ BEGIN
      UPDATE coupons SET created_at = '2026-01-01';
      UPDATE claims SET claimed_at = user_id::timestamptz;
      UPDATE events SET data = jsonb_set(data::jsonb, '{to,periodLimits,0,max}', '1') WHERE claim_id IS NULL;
      END $$`);
    ({ mismatches } = await verify(app));
  });

  test.each(CASES)("break it only if they share a period: %s", (name, ...rest) => {
    const found = mismatches.filter(
      ({ couponId, check }) => couponId === couponIds.get(name) && check === "period-limit",
    );
    expect(found).toHaveLength(rest.at(-1));
  });
});
