import { expect, test } from "@jest/globals";
import { useApp } from "../support/app.ts";
import { atOnce } from "../support/outcomes.ts";

const app = useApp();
const idsOf = (nodes) => nodes.map(({ id }) => id);

async function walk(list, betweenPages = async () => {}) {
  const pages = [await list({ first: 2 })];
  while (pages.at(-1).pageInfo.hasNextPage) {
    await betweenPages();
    pages.push(await list({ first: 2, after: pages.at(-1).pageInfo.endCursor }));
  }
  return { pages, ids: pages.flatMap(({ nodes }) => idsOf(nodes)) };
}

test("five claims with one timestamp, two a page, each come exactly once", async () => {
  const { id: couponId } = await app.newCoupon();
  const requests = [1, 2, 3, 4, 5].map((n) => ({ couponId, userId: `u${n}` }));
  const claims = (await app.service.claimCoupons({ claims: requests })).map(({ claim }) => claim);
  expect(new Set(claims.map(({ claimedAt }) => claimedAt)).size).toBe(1);

  const { pages, ids } = await walk((page) => app.service.claims({ couponId, ...page }));
  expect(ids.sort()).toEqual(idsOf(claims).sort());
  expect(pages.map(({ pageInfo }) => pageInfo.hasPreviousPage)).toEqual([false, true, true]);
});

test("coupons come newest first, and those made during the walk shift no page", async () => {
  await atOnce(5, () => app.newCoupon());
  const { nodes } = await app.admin.coupons({ first: 1000 });
  const times = nodes.map(({ createdAt }) => createdAt);
  expect(times).toEqual(times.toSorted().reverse());
  expect((await walk(app.admin.coupons, app.newCoupon)).ids).toEqual(idsOf(nodes));
});

test("an edge's cursor goes on from that edge, in each coupon's own claims", async () => {
  const { id } = await app.newCoupon();
  await atOnce(3, (n) => app.user(`u${n}`).claimCoupon({ couponId: id }));
  const edgesAfter = async (after?) => {
    const document = `query ($id: ID!, $after: String) {
      coupon(id: $id) { claims(after: $after) { edges { cursor node { id } } } } }`;
    return (await app.admin.query(document, { id, after })).coupon.claims.edges;
  };
  const [first, ...rest] = await edgesAfter();
  expect(rest).toHaveLength(2);
  expect(await edgesAfter(first.cursor)).toEqual(rest);
});

test("claims are filtered by user and by coupon", async () => {
  const coupons = await atOnce(2, () => app.newCoupon());
  const claims = coupons.flatMap(({ id }) =>
    ["x", "y"].map((userId) => ({ couponId: id, userId })),
  );
  const [wanted] = await app.service.claimCoupons({ claims });
  expect((await app.service.claims({ userId: "x" })).nodes).toHaveLength(2);
  expect((await app.service.claims(claims[0])).nodes).toEqual([wanted.claim]);
});

test("the status filter agrees with the status field, also where several apply", async () => {
  const past = "2001-01-01T00:00:00Z";
  const future = "2090-01-01T00:00:00Z";
  const cases = [
    ["ACTIVE", { startsAt: past, endsAt: future }],
    ["SOLD_OUT", { quantity: 0 }],
    ["SCHEDULED", { quantity: 0, startsAt: future }],
    ["PAUSED", { startsAt: future }, "pauseCoupon"],
    ["ENDED", { endsAt: past }, "pauseCoupon"],
    ["ENDED", { endsAt: future, redeemBy: past }],
    ["ARCHIVED", { endsAt: past }, "archiveCoupon"],
  ];
  for (const [status, input, mutation] of cases) {
    const { id } = await app.newCoupon(input);
    if (mutation) await app.admin[mutation]({ id });
    const { nodes } = await app.admin.coupons({ status, first: 1000 });
    expect(idsOf(nodes)).toContain(id);
    expect(nodes.filter((node) => node.status !== status)).toEqual([]);
  }
});

test.each([{ first: -1 }, { first: 1001 }, { after: "nonsense" }])(
  "the page %j is refused, with the argument's name",
  async (page) => {
    await expect(app.admin.coupons(page)).rejects.toMatchObject({
      code: "BAD_USER_INPUT",
      message: expect.stringContaining(`${Object.keys(page)[0]} must`),
    });
  },
);

test("a cursor from the coupons does not page the claims", async () => {
  await app.newCoupon();
  const after = (await app.admin.coupons({})).pageInfo.endCursor;
  await expect(app.admin.claims({ after })).rejects.toMatchObject({ code: "BAD_USER_INPUT" });
});
