import { describe, expect, test } from "@jest/globals";
import { checkoutOf } from "../checkout/shop.ts";
import { eventsOf, walletClaim } from "../codes/cart.ts";
import { PATIENT, useApp } from "../support/app.ts";
import { eventually } from "../support/eventually.ts";
import { atOnce, problemPaths, tally } from "../support/outcomes.ts";
import { pausedWrites, whilePaused } from "../support/pause.ts";
import { requires } from "../support/requires.ts";
import { waitingForLocks, whileOutboxIsHeld } from "../support/row-lock.ts";
import { allRows, liveALife, pgDump, spentClaim, STAND_IN } from "./traces.ts";

const app = useApp({ env: PATIENT });
const erase = (userId) => app.admin.eraseUser({ userId });
const exported = async (userId) => JSON.parse((await app.cli(["export", "--user", userId])).stdout);

test("the id and the keys go, unspent claims are voided, and counts and money stay", async () => {
  const { couponId, ...claims } = await liveALife(app, "ada-lovelace");
  const before = await app.admin.coupon({ id: couponId });
  const { redemption } = await app.admin.claim({ id: claims.spent.id });
  const { nodes, pageInfo } = await app.admin.events({ couponId, first: 3 });

  expect(await erase("ada-lovelace")).toMatchObject({ changed: 5, hasMore: false });

  expect(await allRows(app.sql)).not.toContain("ada-lovelace");
  expect(await app.admin.coupon({ id: couponId })).toEqual(before);
  const after = {};
  for (const [name, { id }] of Object.entries(claims)) after[name] = await app.admin.claim({ id });
  const { userId } = after.spent;
  expect(userId).toMatch(STAND_IN);
  expect(after).toMatchObject({
    cancelled: { userId, status: "CANCELLED", countsAsIssued: false },
    available: { userId, status: "CANCELLED", countsAsIssued: true },
    held: { userId, status: "CANCELLED", countsAsIssued: true, reservation: null },
    spent: { userId, status: "REDEEMED", redemption },
    refunded: { userId, status: "CANCELLED" },
  });
  const events = await eventsOf(app, { id: couponId });
  expect(events[1]).toEqual({
    ...nodes[1],
    actor: `user:${userId}`,
    data: { ...nodes[1].data, userId },
  });
  const rest = await app.admin.events({ couponId, first: 100, after: pageInfo.endCursor });
  expect(rest.nodes).toEqual(events.slice(3));

  expect(await erase("ada-lovelace")).toMatchObject({ changed: 0, hasMore: false });
  const again = await atOnce(5, () => app.user("ada-lovelace").claimCoupon({ couponId }));
  expect(tally(again)).toEqual({ OK: 4, USER_LIMIT_REACHED: 1 });
  expect(await erase("ada-lovelace")).toMatchObject({ changed: 4, hasMore: false });
});

test("statistics and spent money stay, and a voided hold's money goes back to the budget", async () => {
  const { id } = await app.newCoupon({
    perUserLimit: 2,
    handsOutCodes: true,
    budgets: [{ currency: "USD", amount: 10_000 }],
  });
  await app.admin.addCodes({ couponId: id, codes: ["GIFT-AAAA-1111", "GIFT-BBBB-2222"] });
  for (const step of ["redeem", "reserve"]) {
    const claim = await walletClaim(app, { id }, "big-spender");
    await checkoutOf(app.service, claim.id)[step](claim.id);
  }
  const read = async () =>
    (
      await app.admin.query(`{ coupon(id: "${id}") {
      budgets { spent held } pool { unused } stats { claims cancellations redemptions amounts { amountOff } }
    } }`)
    ).coupon;
  const before = await read();
  expect(before.budgets).toEqual([{ spent: 500, held: 500 }]);

  await erase("big-spender");

  expect(await read()).toEqual({ ...before, budgets: [{ spent: 500, held: 0 }] });
  expect(await allRows(app.sql)).not.toContain("big-spender");
});

test("only an admin may erase, and the id must be valid", async () => {
  const { id } = await walletClaim(app, await app.newCoupon(), "kept");
  for (const caller of [app.service, app.user("kept")]) {
    await expect(caller.eraseUser({ userId: "kept" })).rejects.toMatchObject({ code: "FORBIDDEN" });
  }
  for (const userId of ["", " kept", "a\0b"]) {
    expect(problemPaths(await erase(userId))).toEqual(["userId"]);
  }
  expect(await app.admin.claim({ id })).toMatchObject({ userId: "kept", status: "AVAILABLE" });
});

test("a call erases 1,000 claims at most, and says that there are more", async () => {
  const { id: couponId } = await app.newCoupon({ quantity: 1001, perUserLimit: 1001 });
  const claim = { couponId, userId: "hoarder" };
  await app.service.claimCoupons({ claims: Array(1000).fill(claim) });
  await app.service.claimCoupon(claim);
  expect(await erase("hoarder")).toMatchObject({ changed: 1000, hasMore: true });
  expect(await erase("hoarder")).toMatchObject({ changed: 1, hasMore: false });
  expect(await allRows(app.sql)).not.toContain("hoarder");
});

describe("beside other writers", () => {
  requires("postgres");

  test("ids that resemble each other or need escaping are told apart, in the feed and the outbox", async () => {
    const ERASED = ["7", 'q"uote', "back\\slash\\", "it's 100%_", "Zoë 李 🎟", "userId"];
    const KEPT = [
      "77",
      "user:7",
      '"7"',
      'q"uote"',
      "back\\slash",
      "it's 100ab",
      "Zoë 李",
      "zoë 李 🎟",
    ];
    const coupon = await app.newCoupon({ quantity: 100, perUserLimit: 2 });
    const couponId = coupon.id;
    const everyone = [...ERASED, ...KEPT];
    await Promise.all(everyone.map((userId) => app.user(userId).claimCoupon({ couponId })));
    await eventsOf(app, coupon);

    await whileOutboxIsHeld(app, async () => {
      // One row of the outbox then holds them all.
      await app.service.claimCoupons({ claims: everyone.map((userId) => ({ couponId, userId })) });
      const { events } = await exported("back\\slash\\");
      expect(events.map(({ id }) => id)).toEqual([expect.stringMatching(/^evt_/), null]);
      expect(tally(await Promise.all(ERASED.map(erase)))).toEqual({ OK: ERASED.length });
    });

    const events = (await eventsOf(app, coupon)).slice(1);
    const real = (ids) => ids.filter((id) => !STAND_IN.test(id)).sort();
    expect(real(events.map(({ data }) => data.userId))).toEqual([...KEPT, ...KEPT].sort());
    const byUsers = events.filter(({ actor }) => actor.startsWith("user:"));
    expect(real(byUsers.map(({ actor }) => actor.slice(5)))).toEqual([...KEPT].sort());
    expect(events).toHaveLength(4 * ERASED.length + 2 * KEPT.length);
  });

  test("a refund that read the claim before the erasure does not write the id back", async () => {
    const { id } = await spentClaim(app, "grace-hopper");
    // It has read and decided, and waits here before it has locked anything.
    const trigger = "BEFORE UPDATE OF version ON claims";
    const [refund] = await whilePaused(app, { trigger }, async () => {
      const refund = checkoutOf(app.service, id).reverse(id, { restore: false });
      await eventually(() => pausedWrites(app));
      expect(await erase("grace-hopper")).toMatchObject({ changed: 1, hasMore: false });
      return [refund];
    });
    const { claim } = await refund;

    expect(pgDump(app.env.DATABASE_URL)).not.toContain("grace-hopper");
    expect(claim).toMatchObject({ status: "CANCELLED", userId: expect.stringMatching(STAND_IN) });
  });

  test("events that are on their way from the outbox to the feed are erased there", async () => {
    // Numbering waits after it has moved all of the claim's events, and before it commits.
    const trigger =
      "AFTER INSERT ON events FOR EACH ROW WHEN (NEW.data ->> 'userId' LIKE 'alan-%')";
    const [erasure] = await whilePaused(app, { trigger }, async () => {
      await whileOutboxIsHeld(app, () => spentClaim(app, "alan-turing"));
      await eventually(() => pausedWrites(app));
      const erasure = erase("alan-turing");
      await eventually(() => waitingForLocks(app));
      return [erasure];
    });
    expect(await erasure).toMatchObject({ changed: 1, hasMore: false });
    expect(pgDump(app.env.DATABASE_URL)).not.toContain("alan-turing");
  });
});

test("after all of that, verify finds nothing", async () => {
  expect(await app.count("claims WHERE starts_with(user_id, 'erased_')")).toBeGreaterThan(1000);
  expect(await app.cli(["verify"])).toMatchObject({ code: 0, stderr: "" });
});
