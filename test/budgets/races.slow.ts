import { beforeAll, describe, expect, test } from "@jest/globals";
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { order } from "../checkout/shop.ts";
import { cart, newPromo } from "../codes/cart.ts";
import { useSockets } from "../subscriptions/sockets.ts";
import { eventually } from "../support/eventually.ts";
import { atOnce, outcome, tally } from "../support/outcomes.ts";
import { startShoppers } from "../support/shoppers.ts";
import { useClusters } from "./clusters.ts";

const { app, clusters, strategies } = useClusters(3);
const { connect } = useSockets();

const MINUTE = 60_000;
const usd = (amount) => [{ amount, currency: "USD" }];
/** All of the subtotal is taken off, so an order's subtotal is what it asks of the budget. */
const newCoupon = (input) =>
  newPromo(app, { quantity: 1e6, perUserLimit: null, discount: { percentOff: 100 }, ...input });
const outcomesOf = (results) => Object.keys(tally(results)).sort();

/** What the claims have spent and hold, which the coupon's budget must agree with. */
async function expectBudgetAddsUp({ id }) {
  const [sums] = await app.sql(
    `SELECT coalesce(sum(amount_off), 0)::int AS spent,
       coalesce(sum((hold_terms -> 'amountOff')::int) FILTER (WHERE reserved_until > now()), 0)::int AS held
     FROM claims WHERE coupon_id = $1`,
    [id],
  );
  const [budget] = (await app.admin.coupon({ id })).budgets;
  expect(budget).toMatchObject(sums);
  expect(sums.spent + sums.held).toBeLessThanOrEqual(budget.amount);
  return budget;
}

describe.each(strategies)("on three instances, under %s", (strategy) => {
  const client = () => clusters[strategy].client;

  /** A cart that pays with a claim from its user's wallet, by id. */
  function cartById(coupon, claim) {
    const byCode = cart(client(), coupon);
    const call = (field) => (subtotal, more?) =>
      client()[field]({ id: claim.id, order: order(byCode.orderId, subtotal), ...more });
    return { ...byCode, reserve: call("reserveClaim"), redeem: call("redeemClaim") };
  }

  /** Each edit expects the version of the one before, however much has been claimed or spent since. */
  const editor = ({ id, version }) =>
    async function edit(patch) {
      const given = { id, expectedVersion: version, match: "COMPATIBLE", patch };
      const result = await client().updateCoupon(given);
      version = result.coupon?.version ?? version;
      return result;
    };

  test("a budget is spent to the last unit, through holds, lapses, refunds and adjustments", async () => {
    const coupon = await newCoupon({ budgets: usd(2000) });
    const claims = Array(36).fill({ couponId: coupon.id, userId: "ann" });
    const carts = (await client().claimCoupons({ claims })).flatMap(({ claim }) => [
      cart(client(), coupon),
      cartById(coupon, claim),
    ]);
    // It leaves room for about three of the twelve shoppers at a time.
    const large = cart(client(), coupon);
    const { claim: largeHold } = await large.reserve(1400);
    const [mayBeRefused, mustSucceed] = [[], []];
    await atOnce(12, async (worker) => {
      for (let round = 0; round < 4; round++) {
        const { reserve, redeem, release, refund, adjust } = carts.pop();
        const [fate, amount] = [(worker + round) % 6, 101 + 13 * worker + round];
        const held = await reserve(amount, { ttlSeconds: fate === 0 ? 1 : 600 });
        mayBeRefused.push(held);
        if (!held.claim || fate === 0) continue;
        mustSucceed.push(await (fate === 1 ? release(held.claim) : redeem(amount)));
        if (fate === 2) mustSucceed.push(await adjust(held.claim, 7));
        if (fate === 3) mayBeRefused.push(await adjust(held.claim, amount + 50));
        if (fate >= 3) mustSucceed.push(await refund(held.claim));
      }
    });
    expect(outcomesOf(mustSucceed)).toEqual(["OK"]);
    expect(outcomesOf(mayBeRefused)).toEqual(["BUDGET_EXHAUSTED", "OK"]);

    // Once the brief holds have lapsed nothing comes back, so what fits at the end fitted all along.
    await Promise.all([sleep(1000), large.release(largeHold)]);
    const amountOf = (n) => 301 - 13 * n;
    const results = await atOnce(24, (n) => carts[n][n % 3 ? "redeem" : "reserve"](amountOf(n)));
    expect(outcomesOf(results)).toEqual(["BUDGET_EXHAUSTED", "OK"]);
    await eventually(async () => !(await app.count("claims WHERE reserved_until <= now()")));
    const { remaining } = await expectBudgetAddsUp(coupon);
    expect(results.filter(({ code }, n) => code && amountOf(n) <= remaining)).toEqual([]);

    const rest = await atOnce(6, () => cart(client(), coupon).redeem(Math.max(remaining, 1)));
    expect(tally(rest).BUDGET_EXHAUSTED).toBe(remaining > 0 ? 5 : 6);
    const holds = results.flatMap(({ claim }, n) => (claim?.reservation ? n : []));
    const paid = await Promise.all(holds.map((n) => carts[n].redeem(amountOf(n))));
    expect(paid.filter(({ code }) => code)).toEqual([]);
    expect(await expectBudgetAddsUp(coupon)).toMatchObject({ spent: 2000, held: 0 });
  });

  test("a budget that is set and lowered in mid-rush counts the payments in flight", async () => {
    const coupon = await newCoupon({});
    const edit = editor(coupon);
    const claims = Array(300).fill({ couponId: coupon.id, userId: "ann" });
    const ids = (await client().claimCoupons({ claims })).map(({ claim }) => claim.id);
    const results = [];
    const rush = atOnce(9, async (n) => {
      for (let result; !result?.code; results.push(result)) {
        const id = n > 1 && ids.pop();
        result = await (id
          ? client()[n % 3 ? "redeemClaim" : "reserveClaim"]({ id, order: order(id, 10) })
          : cart(client(), coupon).redeem(10));
      }
    });

    await eventually(() => results.length >= 12);
    let answer = await edit({ budgets: usd(1e6) });
    expect(outcome(answer)).toBe("OK");
    // The rush may pass the lower amount before it is set.
    let amount = answer.coupon.budgets[0].spent + answer.coupon.budgets[0].held;
    do answer = await edit({ budgets: usd((amount += 200)) });
    while (answer.code === "BUDGET_EXHAUSTED");
    expect(outcome(answer)).toBe("OK");
    await rush;

    expect(tally(results)).toEqual({ OK: amount / 10, BUDGET_EXHAUSTED: 9 });
    expect(await expectBudgetAddsUp(coupon)).toMatchObject({ remaining: 0 });
  });

  test("a limit that is set, moved to another zone and lowered in mid-rush counts exactly", async () => {
    const zoneAt = (hour) => {
      const east = ((hour - new Date().getUTCHours() + 35) % 24) - 11;
      return `Etc/GMT${east > 0 ? "-" : "+"}${Math.abs(east)}`;
    };
    const coupon = await newCoupon({ timeZone: zoneAt(6) });
    const edit = editor(coupon);
    // These are yesterday's where it is six in the morning, and today's where it is six at night.
    await atOnce(3, () => client().claimCoupon({ couponId: coupon.id, userId: "early" }));
    const backdate = "UPDATE claims SET claimed_at = now() - interval '12 hours'";
    await app.sql(`${backdate} WHERE coupon_id = $1`, [coupon.id]);

    const shoppers = startShoppers(client(), [coupon.id], 9);
    async function countsAfter(patch) {
      await shoppers.served(9);
      const { issued, available, periodLimits } = (await edit(patch)).coupon;
      return { issued, uncounted: issued - (periodLimits[0].max - available) };
    }
    const daily = (max) => ({ periodLimits: [{ max, per: "DAY" }] });
    let most;
    try {
      expect(await countsAfter(daily(10_000))).toMatchObject({ uncounted: 3 });
      const moved = await countsAfter({ timeZone: zoneAt(18) });
      expect(moved.uncounted).toBe(0);
      most = Math.max(moved.issued + 30, (await countsAfter(daily(moved.issued + 30))).issued);
      await eventually(() => shoppers.results.some(({ code }) => code));
    } finally {
      await shoppers.stop();
    }
    expect(outcomesOf(shoppers.results)).toEqual(["OK", "PERIOD_LIMIT_REACHED"]);
    expect(await app.claimRows(coupon.id)).toBe(most);
  });
});

describe("a rush that crosses a minute's end, where one instance in three is killed", () => {
  const USERS = ["ann", "bob", "cy"];
  const perMinute = (max, scope) => ({ periodLimits: [{ max, per: "MINUTE", scope }] });
  const sales = {};
  let watch;

  /** Sends a request again if its instance died, as a shop would. */
  const answered = (request) =>
    request().catch((error) => (error.response ? Promise.reject(error) : answered(request)));

  /** Keeps each of the users claiming until they are told to wait for a time after `instant`. */
  const claimUntilFull = ({ client }, { coupon, results }, users, instant) =>
    atOnce(users.length, async (n) => {
      for (let retryAt = 0; retryAt <= instant;) {
        const given = { couponId: coupon.id, userId: users[n], idempotencyKey: randomUUID() };
        const result = await answered(() => client.claimCoupon(given));
        results.push({ ...result, userId: users[n] });
        if (result.code) retryAt = Date.parse(result.retryAt ?? "9999");
        if (result.code) await sleep(40);
      }
    });

  async function fill(strategy, instant) {
    const [cluster, { ofCoupon, ofUser }] = [clusters[strategy], sales[strategy]];
    const twice = [...USERS, ...USERS];
    await Promise.all([
      claimUntilFull(cluster, ofCoupon, twice, instant),
      claimUntilFull(cluster, ofUser, twice, instant),
    ]);
  }

  const spendAll = (strategy) =>
    atOnce(3, async () => {
      const { coupon, results } = sales[strategy].ofBudget;
      for (let result; !result?.code; results.push(result)) {
        const { redeem } = cart(clusters[strategy].client, coupon);
        result = await answered(() => redeem(7));
      }
    });

  beforeAll(async () => {
    const sale = async (input) => ({ coupon: await newCoupon(input), results: [] });
    for (const strategy of strategies) {
      sales[strategy] = {
        ofCoupon: await sale(perMinute(25, "COUPON")),
        ofUser: await sale(perMinute(3, "USER")),
        ofBudget: await sale({ budgets: usd(7 * 20 + 6) }),
      };
    }
    await Promise.all(strategies.map((strategy) => fill(strategy, 0)));

    const end = Math.ceil((Date.now() + 5000) / MINUTE) * MINUTE;
    await sleep(Math.max(0, end - 5000 - Date.now()));
    const { id } = await newCoupon(perMinute(1, "COUPON"));
    await app.admin.claimCoupon({ couponId: id, userId: "ann" });
    const query = "subscription ($id: ID!) { couponUpdated(id: $id) { version available } }";
    watch = (await connect(app, app.admin)).watch(id, query);

    await sleep(Math.max(0, end - 500 - Date.now()));
    await Promise.all(
      strategies.flatMap((strategy) => {
        const { results } = sales[strategy].ofCoupon;
        const isOfNewMinute = ({ claim }) => Date.parse(claim?.claimedAt) >= end;
        const opened = eventually(() => results.some(isOfNewMinute));
        return [
          fill(strategy, end),
          sleep(400).then(() => spendAll(strategy)),
          opened.then(() => clusters[strategy].servers.pop().kill()),
        ];
      }),
    );
    await watch.sees({ available: 1 });
  }, 240_000);

  /** No minute has more than `max` rows, and each in which somebody was refused has just that many. */
  async function expectFullMinutes({ coupon, results }, max, userId = null) {
    const own = results.filter((it) => it.userId === (userId ?? it.userId));
    const rows = await app.sql(
      `SELECT id, (floor(extract(epoch FROM claimed_at) / 60) + 1)::int AS ends FROM claims
       WHERE coupon_id = $1 AND user_id = coalesce($2, user_id) ORDER BY id`,
      [coupon.id, userId],
    );
    expect(own.flatMap(({ claim }) => claim?.id ?? []).sort()).toEqual(rows.map(({ id }) => id));
    const refusals = own.filter(({ code }) => code);
    expect(outcomesOf(refusals)).toEqual(["PERIOD_LIMIT_REACHED"]);

    const countOf = (minute) => rows.filter(({ ends }) => ends === minute).length;
    const full = [...new Set(refusals.map(({ retryAt }) => Date.parse(retryAt) / MINUTE))];
    expect(full.length).toBeGreaterThan(1);
    expect(full.map(countOf)).toEqual(full.map(() => max));
    expect(Math.max(...rows.map(({ ends }) => countOf(ends)))).toBe(max);
  }

  test("a subscriber sees the new period open, with no write", () => {
    expect(watch.updates).toEqual([0, 1].map((available) => ({ version: 2, available })));
  });

  describe.each(strategies)("under %s", (strategy) => {
    test("a limit of 25 gives exactly 25 in each minute", () =>
      expectFullMinutes(sales[strategy].ofCoupon, 25));

    test("a limit of 3 for each user gives each exactly 3 in each minute", async () => {
      for (const userId of USERS) await expectFullMinutes(sales[strategy].ofUser, 3, userId);
    });

    test("a budget pays for as many orders as fit", async () => {
      const { coupon, results } = sales[strategy].ofBudget;
      const { OK = 0, REPLAYED = 0, ...refused } = tally(results);
      expect([OK + REPLAYED, refused]).toEqual([20, { BUDGET_EXHAUSTED: 3 }]);
      expect(await expectBudgetAddsUp(coupon)).toMatchObject({ spent: 140, remaining: 6 });
    });
  });
});

test("verify finds nothing wrong afterwards", async () => {
  expect(await app.cli(["verify"])).toMatchObject({ code: 0 });
});
