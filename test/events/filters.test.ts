import { beforeAll, expect, test } from "@jest/globals";
import { useApp } from "../support/app.ts";
import { expectRefusal, readToEnd, releasedCursor } from "./follow.ts";

const app = useApp();
const { service } = app;

const coupons = [];
const claims = [];
let all;
beforeAll(async () => {
  for (let n = 0; n < 2; n++) coupons.push((await app.newCoupon({ perUserLimit: null })).id);
  for (let n = 0; n < 9; n++) {
    const request = { couponId: coupons[n % 2], userId: ["ann", "bob", "cy"][n % 3] };
    claims.push((await service.claimCoupon(request)).claim.id);
  }
  await app.admin.pauseCoupon({ id: coupons[0] });
  for (const id of claims.slice(0, 5)) {
    await service.redeemClaim({ id, order: { id, subtotal: 100, currency: "USD" } });
  }
  await service.reverseRedemption({ id: claims[0], orderId: claims[0] });
  await app.admin.resumeCoupon({ id: coupons[0] });
  ({ events: all } = await readToEnd(service));
});

const idsOf = (events) => events.map(({ id }) => id);
const read = async (filter) => idsOf((await readToEnd(service, filter)).events);

test("every combination of filters pages through just its events, in either order", async () => {
  const choices = {
    couponId: coupons[0],
    claimId: claims[0],
    userId: "ann",
    types: ["coupon.paused", "claim.reversed", "claim.created", "claim.created"],
  };
  for (let chosen = 0; chosen < 16; chosen++) {
    const filter = Object.fromEntries(Object.entries(choices).filter((_, n) => chosen & (1 << n)));
    const expected = idsOf(
      all.filter(({ couponId, claimId, type, data: { userId } }) =>
        Object.entries(filter).every(([name, wanted]) =>
          [wanted].flat().includes({ couponId, claimId, userId, types: type }[name]),
        ),
      ),
    );
    expect(expected.length).toBeGreaterThan(1);
    expect([filter, await read({ ...filter, first: 2 })]).toEqual([filter, expected]);
    const backwards = await read({ ...filter, first: 2, newestFirst: true });
    expect([filter, backwards]).toEqual([filter, expected.toReversed()]);
  }
});

test("filters that nothing passes give an empty list", async () => {
  for (const filter of [
    { claimId: claims[0], userId: "bob" },
    { claimId: claims[0], couponId: coupons[1] },
    { claimId: "" },
    { claimId: "\0" },
    { userId: "nobody" },
    { types: [] },
    { types: [], couponId: coupons[0] },
    { types: ["codes.added"] },
  ]) {
    expect([filter, await read(filter)]).toEqual([filter, []]);
  }
});

test("a misspelt type is refused, with the types that there are", async () => {
  await expectRefusal(service.events({ types: ["claim.redeem"] }), /one of .*claim\.redeemed/);
});

test("newest first starts at the latest commit, and later ones do not disturb its pages", async () => {
  const { claim } = await service.claimCoupon({ couponId: coupons[1], userId: "di" });
  const { nodes, pageInfo } = await service.events({ first: 1, newestFirst: true });
  expect(nodes).toMatchObject([{ claimId: claim.id }]);
  const { id } = await app.newCoupon();
  const after = pageInfo.endCursor;
  expect(await read({ after, newestFirst: true, first: 5 })).toEqual(idsOf(all).toReversed());
  expect((await service.events({ after })).nodes).toMatchObject([{ couponId: id }]);
});

test("going back, a cursor on a lost event is refused", async () => {
  const replaced = Buffer.from("evt_3.0123456789abcdef").toString("base64url");
  for (const after of [replaced, releasedCursor(9999)]) {
    await expectRefusal(service.events({ after, newestFirst: true }), /restored/);
  }
});

test("going back ends at the oldest event that is kept, and a pruned cursor is refused", async () => {
  const { edges } = (await service.query("{ events(first: 5) { edges { cursor } } }")).events;
  const [, checksum] = Buffer.from(edges[4].cursor, "base64url").toString().split(".");
  await app.sql(
    `WITH deleted AS (DELETE FROM events WHERE position <= 5)
     UPDATE event_feed SET pruned_through = 5, pruned_checksum = $1`,
    [checksum],
  );
  expect((await read({ newestFirst: true, first: 4 })).at(-1)).toBe("evt_6");
  expect(await read({ newestFirst: true, after: edges[4].cursor })).toEqual([]);
  await expectRefusal(service.events({ newestFirst: true, after: edges[3].cursor }), /older than/);
});
