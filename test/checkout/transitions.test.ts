import { describe, expect, test } from "@jest/globals";
import { useApp } from "../support/app.ts";
import { operations } from "../support/operations.ts";
import { outcome } from "../support/outcomes.ts";
import { checkoutOf, newClaim, order, orderIdFor, ownCheckoutOf, passTime } from "./shop.ts";

const app = useApp();

/** A claim that has been through steps such as "reserve A, lapse". */
async function claimAfter(steps, input?) {
  const { id, couponId } = await newClaim(app, input);
  const checkout = ownCheckoutOf(app.service, id);
  const shortcuts = {
    void: (orderId) => checkout.reverse(orderId, { restore: false }),
    lapse: () => passTime(app, id, "reserved_until"),
    expire: () => passTime(app, id, "expires_at"),
  };
  const run = (step) => ({ ...checkout, ...shortcuts })[step.split(" ")[0]](step.split(" ")[1]);
  for (const step of steps.split(", ").filter(Boolean))
    expect((await run(step)).code).toBeUndefined();
  return {
    id,
    couponId,
    orderA: orderIdFor(id, "A"),
    run,
    ...checkout,
    read: () => app.service.claim({ id }),
  };
}

describe("a step by order A", () => {
  const STEPS = ["reserve A", "release A", "redeem A", "reverse A", "cancel"];
  const [AGAIN, HELD, SPENT] = ["REPLAYED", "ALREADY_RESERVED", "ALREADY_REDEEMED"];
  const [NONE, GONE, LATE] = ["NOT_REDEEMED", "CLAIM_CANCELLED", "CLAIM_EXPIRED"];
  const REFUNDED = "ORDER_REVERSED";
  const FREE = ["RESERVED", AGAIN, "REDEEMED", NONE, "CANCELLED"];

  // For each of STEPS: the status that it leads to, or else how it is answered.
  test.each([
    ["", FREE],
    ["reserve A", [AGAIN, "AVAILABLE", "REDEEMED", "AVAILABLE", HELD]],
    ["reserve A, reverse A", [REFUNDED, AGAIN, REFUNDED, AGAIN, "CANCELLED"]],
    ["reserve B", [HELD, HELD, HELD, NONE, HELD]],
    ["reserve A, release A", FREE],
    ["reserve A, lapse", FREE],
    ["reserve B, lapse", FREE],
    ["reserve A, release A, reserve B", [HELD, AGAIN, HELD, NONE, HELD]],
    ["reserve A, lapse, reserve B", [HELD, AGAIN, HELD, NONE, HELD]],
    ["reserve A, release A, redeem B", [SPENT, AGAIN, SPENT, NONE, SPENT]],
    ["redeem A", [AGAIN, SPENT, AGAIN, "AVAILABLE", SPENT]],
    ["reserve A, reserve A, redeem A", [AGAIN, SPENT, AGAIN, "AVAILABLE", SPENT]],
    ["redeem B", [SPENT, SPENT, SPENT, NONE, SPENT]],
    ["redeem B, reverse B", FREE],
    ["redeem A, reverse A", [REFUNDED, AGAIN, REFUNDED, AGAIN, "CANCELLED"]],
    ["redeem A, reverse A, redeem B", [REFUNDED, SPENT, REFUNDED, AGAIN, SPENT]],
    ["redeem A, reverse A, redeem B, reverse B", [REFUNDED, AGAIN, REFUNDED, AGAIN, "CANCELLED"]],
    ["redeem A, void A", [REFUNDED, AGAIN, REFUNDED, AGAIN, GONE]],
    ["redeem B, void B", [GONE, AGAIN, GONE, NONE, GONE]],
    ["cancel", [GONE, AGAIN, GONE, NONE, AGAIN]],
    ["expire", [LATE, AGAIN, LATE, NONE, "CANCELLED"]],
    ["reserve A, expire", [AGAIN, "EXPIRED", "REDEEMED", "EXPIRED", HELD]],
    ["reserve A, expire, lapse", [LATE, AGAIN, LATE, NONE, "CANCELLED"]],
    ["redeem A, expire", [AGAIN, SPENT, AGAIN, "EXPIRED", SPENT]],
  ])("after [%s] gives %j", async (history, expected) => {
    const answers = STEPS.map(async (step) => {
      const { run, read } = await claimAfter(history);
      const [before, result, after] = [await read(), await run(step), await read()];
      if (outcome(result) !== "OK") {
        expect(after).toEqual(before);
        return outcome(result);
      }
      expect(after).toEqual({ ...result.claim, version: before.version + 1 });
      expect(after.reservation !== null).toBe(after.status === "RESERVED");
      expect(after.redemption !== null).toBe(after.status === "REDEEMED");
      return after.status;
    });
    expect(await Promise.all(answers)).toEqual(expected);
  });
});

describe.each([
  ["reserve", "reserve B, release B"],
  ["release", "reserve A"],
  ["redeem", "reserve A"],
  ["reverse", "redeem A"],
  ["cancel", "reserve B, release B"],
])("%s under a version", (step, history) => {
  test("refuses a stale or future one, takes the current one, and replays before it checks", async () => {
    const claim = await claimAfter(history);
    const { id, version } = await claim.read();
    const at = (expectedVersion) => claim[step]("A", { expectedVersion });

    expect(await at(version - 1)).toMatchObject({
      code: "VERSION_CONFLICT",
      retryable: true,
      currentVersion: version,
      changedFields: ["status"],
      current: { __typename: "Claim", id, version },
    });
    expect(await at(version + 1)).toMatchObject({ code: "VERSION_CONFLICT", changedFields: [] });
    expect(await at(version)).toMatchObject({ replayed: false, claim: { version: version + 1 } });
    expect(await at(version)).toMatchObject({ replayed: true, claim: { version: version + 1 } });
  });

  test("answers a stale If-Match with 412, and takes the current ETag", async () => {
    const claim = await claimAfter("");
    const tag = async () =>
      (await app.service.post(operations.claim, { id: claim.id })).headers.etag;
    const stale = await tag();
    for (const earlier of history.split(", ")) await claim.run(earlier);

    await expect(claim[step]("A", {}, { "if-match": stale })).rejects.toMatchObject({
      response: { status: 412 },
    });
    expect(outcome(await claim[step]("A", {}, { "if-match": await tag() }))).toBe("OK");
  });
});

test.each([
  ["cancel, cancel", 1, "OK"],
  ["redeem A, reverse A", 0, "USER_LIMIT_REACHED"],
  ["redeem A, void A", 0, "USER_LIMIT_REACHED"],
  ["expire", 0, "USER_LIMIT_REACHED"],
])("[%s] returns %d units, and the user's next claim is %s", async (history, returned, next) => {
  const { couponId, read } = await claimAfter(history, { quantity: 5 });
  expect(await app.service.coupon({ id: couponId })).toMatchObject({
    stock: 4 + returned,
    issued: 1 - returned,
    version: 2 + returned,
  });
  const { userId } = await read();
  expect(outcome(await app.service.claimCoupon({ couponId, userId }))).toBe(next);
});

test.each(["pauseCoupon", "archiveCoupon"])("a claim stays good after %s", async (stop) => {
  const { couponId, reserve, redeem, reverse, cancel } = await claimAfter("");
  await app.admin[stop]({ id: couponId });
  for (const step of [reserve, redeem, reverse, cancel])
    expect(outcome(await step("A"))).toBe("OK");
});

test("an order that redeems again for another amount is refused, and the first stands", async () => {
  const { orderA, redeem, read } = await claimAfter("redeem A");
  for (const changed of [order(orderA, 4000), order(orderA, 5000, "EUR")]) {
    expect(outcome(await redeem("A", { order: changed }))).toBe("IDEMPOTENCY_KEY_REUSED");
  }
  expect((await read()).redemption).toMatchObject({ subtotal: 5000, currency: "USD" });
});

test("a reservation does not excuse a cart that has since fallen below the minimum", async () => {
  const discount = { percentOff: 10, minSubtotal: 5000, currency: "USD" };
  const { orderA, reserve, redeem, read } = await claimAfter("reserve A", { discount });
  expect(outcome(await reserve("A", { order: order(orderA, 4999) }))).toBe("BELOW_MIN_SUBTOTAL");
  expect(outcome(await redeem("A", { order: order(orderA, 4999) }))).toBe("BELOW_MIN_SUBTOTAL");
  expect((await read()).reservation.orderId).toBe(orderA);
});

test.each(["NULL", '{a,"b"}', "back\\slash'; --", "注文 №7 🎫", "x".repeat(255)])(
  "the order id %s is kept and recognised as given",
  async (orderId) => {
    const { redeem, reverse } = checkoutOf(app.service, (await newClaim(app)).id);
    expect((await redeem(orderId)).claim.redemption.orderId).toBe(orderId);
    await reverse(orderId);
    expect(outcome(await redeem(orderId))).toBe("ORDER_REVERSED");
  },
);

test.each(["", " A", "A\n", "A\0", "x".repeat(256)])("the order id %j is refused", async (id) => {
  const { redeem } = checkoutOf(app.service, (await newClaim(app)).id);
  expect((await redeem(id)).problems[0].path).toEqual(["order", "id"]);
});
