import { expect, test } from "@jest/globals";
import { useApp } from "../support/app.ts";
import { eventually } from "../support/eventually.ts";
import { atOnce } from "../support/outcomes.ts";
import { newClaim, ownCheckoutOf, passTime } from "./shop.ts";

const app = useApp();

const COUPON_STATUSES = ["SCHEDULED", "ACTIVE", "PAUSED", "SOLD_OUT", "ENDED", "ARCHIVED"];
const CLAIM_STATUSES = ["AVAILABLE", "RESERVED", "REDEEMED", "CANCELLED", "EXPIRED"];

const combinations = (first, ...rest) =>
  first ? first.flatMap((item) => combinations(...rest).map((more) => [item, ...more])) : [[]];

/** The filter runs in SQL and the field in TypeScript, so each status is asked for both ways. */
async function expectFilterToMatchField(list, statuses, filter = {}) {
  const { nodes: all } = await list({ ...filter, first: 200 });
  for (const status of statuses) {
    const { nodes } = await list({ ...filter, first: 200, status });
    expect(nodes).toEqual(all.filter((node) => node.status === status));
    expect(nodes).not.toEqual([]);
  }
}

test("coupons(status:) agrees with Coupon.status in every state", async () => {
  const hours = (n) => n && new Date(Date.now() + n * 3_600_000).toISOString();
  const ends = [null, -1, 2];
  const stops = [null, "pauseCoupon", "archiveCoupon"];
  const states = combinations([null, -2, 1], ends, ends, [0, 1], stops).filter(
    ([start, end, redeemBy]) => start !== 1 || (end !== -1 && redeemBy !== -1),
  );
  for (const [start, end, redeemBy, stock, stop] of states) {
    const { id } = await app.newCoupon({ quantity: 1 });
    if (stock === 0) await app.service.claimCoupon({ couponId: id, userId: "buyer" });
    const patch = { startsAt: hours(start), endsAt: hours(end), redeemBy: hours(redeemBy) };
    expect((await app.admin.updateCoupon({ id, match: "ANY", patch })).coupon.id).toBe(id);
    if (stop) await app.admin[stop]({ id });
  }
  await expectFilterToMatchField(app.service.coupons, COUPON_STATUSES);
  await expectFilterToMatchField(app.user("ann").coupons, COUPON_STATUSES);
});

test("claims(status:) agrees with Claim.status in every state, by user and by coupon", async () => {
  const { id: couponId } = await app.newCoupon({ quantity: 100, perUserLimit: null });
  const lives = [
    () => {},
    ({ reserve }) => reserve("A"),
    ({ reserve }, id) => reserve("A").then(() => passTime(app, id, "reserved_until")),
    ({ redeem }) => redeem("A"),
    ({ redeem, reverse }) => redeem("A").then(() => reverse("A")),
    ({ redeem, reverse }) => redeem("A").then(() => reverse("A", { restore: false })),
    ({ cancel }) => cancel(),
  ];
  for (const [life, expiry] of combinations(lives, [null, "-1 hour", "1 hour"])) {
    const { id } = (await app.service.claimCoupon({ couponId, userId: "ann" })).claim;
    await life(ownCheckoutOf(app.service, id), id);
    await app.sql("UPDATE claims SET expires_at = now() + $2::interval WHERE id = $1", [
      id,
      expiry,
    ]);
  }
  for (const filter of [{}, { couponId }, { userId: "ann" }, { couponId, userId: "ann" }]) {
    await expectFilterToMatchField(app.service.claims, CLAIM_STATUSES, filter);
  }
  await expectFilterToMatchField(app.user("ann").claims, CLAIM_STATUSES);
});

/** Lists by status while the rows leave it, one every few milliseconds, and gives what was shown. */
async function statusesShownWhileTimePasses(table, column, ids, status) {
  await app.sql(
    `UPDATE ${table} SET ${column} = now() + interval '1 s' + array_position($1, id) * interval '3 ms'
     WHERE id = ANY($1)`,
    [ids],
  );
  const shown = new Set([status]);
  const poll = async () => {
    const data = await app.service.query(
      `{ ${table}(first: 1000, status: ${status}) { nodes { id status } } }`,
    );
    const nodes = data[table].nodes.filter(({ id }) => ids.includes(id));
    for (const node of nodes) shown.add(node.status);
    return nodes.length === 0;
  };
  await atOnce(4, () => eventually(poll));
  return [...shown];
}

test("a list of available claims shows none that expired while it was read", async () => {
  const { id: couponId } = await app.newCoupon({ quantity: 300, perUserLimit: null });
  const made = await app.service.claimCoupons({
    claims: Array(300).fill({ couponId, userId: "bo" }),
  });
  const ids = made.map(({ claim }) => claim.id);
  expect(await statusesShownWhileTimePasses("claims", "expires_at", ids, "AVAILABLE")).toEqual([
    "AVAILABLE",
  ]);
});

test("a list of active coupons shows none that ended while it was read", async () => {
  const ids = (await atOnce(150, () => app.newCoupon())).map(({ id }) => id);
  expect(await statusesShownWhileTimePasses("coupons", "ends_at", ids, "ACTIVE")).toEqual([
    "ACTIVE",
  ]);
});

test("a wallet is newest first across coupons", async () => {
  const ids = [];
  for (let n = 0; n < 3; n++) ids.unshift((await newClaim(app, {}, "cy")).id);
  expect((await app.user("cy").claims({})).nodes.map(({ id }) => id)).toEqual(ids);
});

test("wallets that are read at once each hold their own user's claims", async () => {
  const { id: couponId } = await app.newCoupon({ quantity: 1000, perUserLimit: null });
  const users = Array.from({ length: 30 }, (_, n) => Array(n % 3).fill(`wallet-${n}`));
  await app.service.claimCoupons({ claims: users.flat().map((userId) => ({ couponId, userId })) });
  const pages = await atOnce(users.length, (n) => app.user(`wallet-${n}`).claims({}));
  expect(pages.map(({ nodes }) => nodes.map(({ userId }) => userId))).toEqual(users);
});

test("five claims with one timestamp, two a page, are each listed once", async () => {
  const { id: couponId } = await app.newCoupon({ perUserLimit: null });
  const made = await app.service.claimCoupons({
    claims: Array(5).fill({ couponId, userId: "di" }),
  });
  expect(new Set(made.map(({ claim }) => claim.claimedAt)).size).toBe(1);

  const pages = [];
  for (let pageInfo = { hasNextPage: true, endCursor: null }; pageInfo.hasNextPage;) {
    const page = await app.user("di").claims({ first: 2, after: pageInfo.endCursor });
    pages.push(page.nodes.map(({ id }) => id));
    pageInfo = page.pageInfo;
  }
  expect(pages.map(({ length }) => length)).toEqual([2, 2, 1]);
  expect(pages.flat().sort()).toEqual(made.map(({ claim }) => claim.id).sort());
});
