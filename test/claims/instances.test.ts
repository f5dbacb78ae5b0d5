import { describe, expect, test } from "@jest/globals";
import { readToEnd } from "../events/follow.ts";
import { PATIENT, useApp } from "../support/app.ts";
import { eventually } from "../support/eventually.ts";
import { atOnce, outcome, tally } from "../support/outcomes.ts";
import { pausedWrites, whileWritesPause } from "../support/pause.ts";
import { retriesOf } from "../support/scrape.ts";
import { startShoppers } from "../support/shoppers.ts";

const app = useApp({ instances: 2, env: PATIENT });

/** The first instance claims for each user in one batch. `between` runs after its read. */
async function claimAround(couponId, userIds, between) {
  const document = `mutation ($claims: [ClaimRequest!]!) { claimCoupons(claims: $claims) {
    ... on ClaimSuccess { claim { id coupon { version stock } } }
    ... on MutationError { code } } }`;
  const claims = userIds.map((userId) => ({ couponId, userId }));
  const [pending] = await whileWritesPause(app, 1, async () => {
    const pending = app.on(0).service.query(document, { claims });
    await eventually(() => pausedWrites(app));
    await between(app.on(1).admin);
    return [pending];
  });
  return (await pending).claimCoupons;
}

const createdEvents = async (couponId) =>
  (await readToEnd(app.service, { couponId, types: ["claim.created"] })).events;

describe("a batch that another instance overtakes", () => {
  test("is written at the first try, and its answers and events have the true versions", async () => {
    const { id: couponId } = await app.newCoupon();
    const before = await retriesOf(app);
    const results = await claimAround(couponId, ["a", "b", "c"], async (other) => {
      for (const userId of ["x", "y"]) await other.claimCoupon({ couponId, userId });
    });
    expect(await retriesOf(app)).toBe(before);
    expect(results.map(({ claim }) => claim.coupon)).toEqual([
      { version: 4, stock: 7 },
      { version: 5, stock: 6 },
      { version: 6, stock: 5 },
    ]);
    const events = await createdEvents(couponId);
    expect(events.map(({ data }) => data.userId + data.couponVersion).join(" ")).toBe(
      "x2 y3 a4 b5 c6",
    );
  });

  test("is decided again if too little stock is left", async () => {
    const { id: couponId } = await app.newCoupon({ quantity: 3 });
    const before = await retriesOf(app);
    const results = await claimAround(couponId, ["a", "b", "c"], (other) =>
      other.claimCoupon({ couponId, userId: "x" }),
    );
    expect(results.map(outcome)).toEqual(["OK", "OK", "SOLD_OUT"]);
    expect(await retriesOf(app)).toBe(before + 1);
    expect(await app.claimRows(couponId)).toBe(3);
  });

  test("does not say SOLD_OUT once a unit has come back", async () => {
    const { id: couponId } = await app.newCoupon({ quantity: 2 });
    const { claim } = await app.service.claimCoupon({ couponId, userId: "x" });
    const results = await claimAround(couponId, ["a", "b"], (other) =>
      other.cancelClaim({ id: claim.id }),
    );
    expect(results.map(outcome)).toEqual(["OK", "OK"]);
  });

  test("grants nothing after a pause", async () => {
    const { id } = await app.newCoupon();
    const results = await claimAround(id, ["a"], (other) => other.pauseCoupon({ id }));
    expect(results.map(outcome)).toEqual(["PAUSED"]);
  });

  test("refuses only the user whom the other instance has just served", async () => {
    const { id: couponId } = await app.newCoupon();
    const results = await claimAround(couponId, ["a", "b", "c"], (other) =>
      other.claimCoupon({ couponId, userId: "b" }),
    );
    expect(results.map(outcome)).toEqual(["OK", "USER_LIMIT_REACHED", "OK"]);
  });
});

test.each([
  ["no idempotency key", 1, undefined, "USER_LIMIT_REACHED"],
  ["one idempotency key", null, "tap", "REPLAYED"],
])(
  "a double tap across instances with %s, in a rush, gets one claim and fails nobody else",
  async (_, perUserLimit, idempotencyKey, second) => {
    const { id: couponId } = await app.newCoupon({ quantity: 1e6, perUserLimit });
    const shoppers = startShoppers(app.service, [couponId], 6);
    const taps = [];
    try {
      await shoppers.served(10);
      for (let n = 0; n < 20; n++) {
        const request = { couponId, userId: `tapper-${n}`, idempotencyKey };
        taps.push(await atOnce(2, (server) => app.on(server).service.claimCoupon(request)));
      }
    } finally {
      await shoppers.stop();
    }
    expect(taps.map(tally)).toEqual(Array(20).fill({ OK: 1, [second]: 1 }));
    expect(tally(shoppers.results)).toEqual({ OK: shoppers.sent });
    expect(await app.claimRows(couponId)).toBe(shoppers.sent + 20);
    const versions = (await createdEvents(couponId)).map(({ data }) => data.couponVersion);
    expect(versions).toEqual(Array.from({ length: shoppers.sent + 20 }, (_, n) => n + 2));
  },
);
