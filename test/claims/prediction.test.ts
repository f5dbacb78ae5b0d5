// An instance that has just issued a claim decides the next without a read. Each test brings the first
// instance to that point, and makes its prediction wrong through the second.
import { afterEach, describe, expect, jest, test } from "@jest/globals";
import { predictionHolds } from "../../src/db/claims/guards.ts";
import { noChanges } from "../../src/domain/changes.ts";
import { newCoupon } from "../../src/domain/coupon.ts";
import { RecentCoupons } from "../../src/services/claims/recent-coupons.ts";
import { readToEnd } from "../events/follow.ts";
import { PATIENT, useApp } from "../support/app.ts";
import { eventually } from "../support/eventually.ts";
import { outcome } from "../support/outcomes.ts";
import { whileLocked } from "../support/row-lock.ts";
import { retriesOf } from "../support/scrape.ts";
import { predictedWrites, statementsDuring } from "../support/statements.ts";

const app = useApp({ instances: 2, env: PATIENT });
const [here, there] = [app.on(0).service, app.on(1).admin];
let serial = 0;

const newOrder = () => ({ id: `order-${serial++}`, subtotal: 1000, currency: "USD" });
const claim = ({ id }, userId = `user-${serial++}`, more = {}) =>
  here.claimCoupon({ couponId: id, userId, ...more });
const redeem = ({ code }, order = newOrder()) =>
  here.redeemCode({ code, userId: `user-${serial++}`, order });
const edit = ({ id }, patch) => there.updateCoupon({ id, match: "ANY", patch });
const create = (input?) => app.newCoupon({ code: `CODE-${serial++}`, quantity: 100, ...input });

async function predicted(coupon) {
  expect(outcome(await claim(coupon))).toBe("OK");
  return coupon;
}

test.each([
  ["claimCoupon", claim],
  ["redeemCode", redeem],
])("%s takes one statement for each new user, and not two", async (_, request) => {
  // A stall outdates a prediction, so some runs take more. With no prediction, every run would.
  await eventually(async () => {
    const coupon = await create();
    await request(coupon);
    const { calls } = await statementsDuring(app, async () => {
      for (let n = 0; n < 10; n++) expect(outcome(await request(coupon))).toBe("OK");
    });
    return calls === 10;
  });
});

test("users who come back for more cost no wrong predictions", async () => {
  const coupon = await create({ perUserLimit: null });
  await statementsDuring(app, async () => {
    await claim(await predicted(coupon));
    for (let n = 0; n < 10; n++) expect(outcome(await claim(coupon, "ann"))).toBe("OK");
  });
  // A new user's, Ann's first, and the one that finds her out. A stall or an expiry spares one.
  expect([1, 2, 3]).toContain(await predictedWrites(app));
});

describe("a coupon that has changed elsewhere", () => {
  const takeLast = ({ id }) => there.claimCoupon({ couponId: id, userId: "last" });
  const periodLimit = { periodLimits: [{ max: 1, per: "MONTH" }] };

  test.each([
    ["PAUSED", ({ id }) => there.pauseCoupon({ id })],
    ["ARCHIVED", ({ id }) => there.archiveCoupon({ id, match: "ANY" })],
    ["ENDED", (coupon) => edit(coupon, { endsAt: new Date().toISOString() })],
    ["PERIOD_LIMIT_REACHED", (coupon) => edit(coupon, periodLimit)],
    ["SOLD_OUT", takeLast],
  ])("is %s at once", async (code, change) => {
    const coupon = await predicted(await create({ quantity: 2 }));
    expect(outcome(await change(coupon))).toBe("OK");
    expect(outcome(await claim(coupon))).toBe(code);
  });

  test("counts a predicted write that loses to an edit as a retry", async () => {
    const before = await retriesOf(app);
    // After a stall the batch is read first, and loses nothing.
    await eventually(async () => {
      const coupon = await predicted(await create());
      await edit(coupon, { name: "Edited" });
      const claims = ["ann", "bob"].map((userId) => ({ couponId: coupon.id, userId }));
      expect((await here.claimCoupons({ claims })).map(outcome)).toEqual(["OK", "OK"]);
      return (await retriesOf(app)) > before;
    });
    expect(await retriesOf(app)).toBe(before + 1);
  });

  test("is claimed on its new terms", async () => {
    const coupon = await predicted(await create());
    await edit(coupon, { discount: { percentOff: 50 } });
    expect((await redeem(coupon)).claim.redemption.amountOff).toBe(500);
  });

  test("is held to a budget that it has been given", async () => {
    const coupon = await predicted(await create());
    await edit(coupon, { budgets: [{ amount: 99, currency: "USD" }] });
    expect(outcome(await redeem(coupon))).toBe("BUDGET_EXHAUSTED");
  });

  test("is not sold out once a unit has come back", async () => {
    const coupon = await create({ quantity: 1 });
    await there.cancelClaim({ id: (await claim(coupon)).claim.id });
    expect(outcome(await claim(coupon))).toBe("OK");
  });

  test("does not refuse an order on its old terms", async () => {
    const coupon = await predicted(
      await create({ discount: { percentOff: 10, currency: "USD", minSubtotal: 5000 } }),
    );
    await edit(coupon, { discount: { minSubtotal: 1000 } });
    expect(outcome(await redeem(coupon))).toBe("OK");
  });

  test("shows its true stock, though its version is the predicted one", async () => {
    const coupon = await predicted(await create());
    await app.sql("UPDATE coupons SET stock = 100 WHERE id = $1", [coupon.id]);
    const { claimCoupon } =
      await here.query(`mutation { claimCoupon(couponId: "${coupon.id}", userId: "ann") {
      ... on ClaimSuccess { claim { coupon { stock } } } } }`);
    expect(claimCoupon.claim.coupon.stock).toBe(99);
  });

  test("has the true versions in its events", async () => {
    const coupon = await predicted(await create());
    await takeLast(coupon);
    await claim(coupon);
    await claim(coupon);
    const { events } = await readToEnd(here, { couponId: coupon.id, types: ["claim.created"] });
    expect(events.map(({ data }) => data.couponVersion)).toEqual([2, 3, 4, 5]);
  });

  test("does not match a version that was predicted but never committed", async () => {
    const coupon = await predicted(await create());
    await app.sql("UPDATE coupons SET version = 1 WHERE id = $1", [coupon.id]);
    const expectation = { expectedVersion: 2, match: "COMPATIBLE" };
    expect(outcome(await claim(coupon, "ann", expectation))).toBe("VERSION_CONFLICT");
  });
});

describe("a user who is not new", () => {
  const claimThere = ({ id }, more = {}) =>
    there.claimCoupon({ couponId: id, userId: "ann", ...more });

  test("gets a replay", async () => {
    const coupon = await predicted(await create());
    const first = await claimThere(coupon, { idempotencyKey: "tap" });
    const again = await claim(coupon, "ann", { idempotencyKey: "tap" });
    expect(again).toMatchObject({ replayed: true, claim: { id: first.claim.id } });
  });

  test("is refused without a wait for the coupon's row", async () => {
    const coupon = await predicted(await create());
    await claimThere(coupon);
    const refused = await whileLocked(app, coupon.id, () => claim(coupon, "ann"));
    expect(outcome(refused)).toBe("USER_LIMIT_REACHED");
  });

  test("is held to a limit that was set after their claim", async () => {
    const coupon = await create({ perUserLimit: null });
    await claimThere(coupon);
    await edit(coupon, { perUserLimit: 1 });
    expect(outcome(await claim(await predicted(coupon), "ann"))).toBe("USER_LIMIT_REACHED");
  });

  test("pays with the claim in their wallet", async () => {
    const coupon = await predicted(await create({ perUserLimit: null }));
    const owned = await claimThere(coupon);
    const paid = await here.redeemCode({ code: coupon.code, userId: "ann", order: newOrder() });
    expect(paid.claim.id).toBe(owned.claim.id);
  });
});

test("an order with a claim that 0.1.0 stored takes no other", async () => {
  const order = newOrder();
  await redeem(await create(), order);
  await app.sql("UPDATE claims SET may_share_order = true WHERE order_id = $1", [order.id]);
  expect(outcome(await redeem(await predicted(await create()), order))).toBe("ORDER_HAS_COUPON");
});

describe("the predicted time", () => {
  afterEach(() => void jest.useRealTimers());

  /** Remembers a coupon at the database's time 1,000,000, and gives a way to ask for a claim on it. */
  function remembering(settings = {}) {
    jest.useFakeTimers();
    const coupon = newCoupon({ quantity: 9, periodLimits: [], budgets: [], ...settings }, 1e6);
    const changes = noChanges(1e6);
    changes.moves.set(coupon.id, { before: coupon, states: [coupon] });
    const recent = new RecentCoupons();
    const predict = () => recent.predict([{ kind: "issue", couponId: coupon.id }])?.now;
    expect(predict()).toBeUndefined();
    recent.remember(changes);
    return predict;
  }

  test("runs on from the database's, for five seconds", () => {
    const predict = remembering();
    jest.advanceTimersByTime(4_999);
    expect(predict()).toBe(1e6 + 4_999);
    jest.advanceTimersByTime(1);
    expect(predict()).toBeUndefined();
  });

  test.each(["endsAt", "redeemBy"])("is not used within its tolerance of %s", (field) => {
    const predict = remembering({ [field]: 1e6 + 1_000 });
    jest.advanceTimersByTime(899);
    expect(predict()).toBe(1e6 + 899);
    jest.advanceTimersByTime(1);
    expect(predict()).toBeUndefined();
  });

  test("is refused by the write if it is ahead of the database's, or too far behind", async () => {
    const holds = async (now) => {
      const { text, values } = predictionHolds(noChanges(now));
      const atOneMillion = text.replace("clock_timestamp()", "to_timestamp(1000)");
      return (await app.sql(`SELECT ${atOneMillion} AS holds`, values))[0].holds;
    };
    const times = [1e6 + 1, 1e6, 1e6 - 100, 1e6 - 101];
    expect(await Promise.all(times.map(holds))).toEqual([false, true, true, false]);
  });
});
