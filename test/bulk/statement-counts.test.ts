import { beforeAll, describe, expect, test } from "@jest/globals";
import { useApp } from "../support/app.ts";
import { atOnce, tally } from "../support/outcomes.ts";
import { requires } from "../support/requires.ts";
import { statementsDuring } from "../support/statements.ts";

requires("postgres");
const app = useApp();
let ids;

beforeAll(async () => {
  ids = await atOnce(
    100,
    async () => (await app.newCoupon({ quantity: 100, perUserLimit: 50 })).id,
  );
  const claims = ids.map((couponId) => ({ couponId, userId: "ann" }));
  await app.service.claimCoupons({ claims });
  // After a repeat claimant the next batch is not predicted, so no count depends on the time.
  await app.service.claimCoupons({ claims });
});

const statementsFor = async (work) => (await statementsDuring(app, work)).calls;

async function expectFlat(most, work) {
  const few = await statementsFor(() => work(10));
  expect(few).toBeLessThanOrEqual(most);
  expect(await statementsFor(() => work(100))).toBe(few);
}

test("a nested query costs one statement for each level", () =>
  expectFlat(4, async (first) => {
    const { coupons } = await app.admin.query(`{ coupons(first: ${first}) { nodes {
      claims(first: 2) { nodes { coupon { claims(first: 1) { nodes { id } } } } } } } }`);
    const leaves = coupons.nodes.flatMap(({ claims }) => claims.nodes[0].coupon.claims.nodes);
    expect(leaves).toHaveLength(first);
  }));

test("a wallet with its coupons costs two statements", () =>
  expectFlat(2, async (first) => {
    const wallet = `{ claims(first: ${first}) { nodes { coupon { name } } } }`;
    expect((await app.user("ann").query(wallet)).claims.nodes).toHaveLength(first);
  }));

describe.each([false, true])("with atomic: %s, the statements do not grow with", (atomic) => {
  test.each(["name", "code"])("the items of updateCoupons that set a %s", (field) =>
    expectFlat(4, async (count) => {
      const updates = ids.slice(0, count).map((id, n) => {
        return { id, match: "ANY", patch: { [field]: `${atomic}-${count}-${n}` } };
      });
      expect(tally(await app.admin.updateCoupons({ updates, atomic }))).toEqual({ OK: count });
    }),
  );

  test("the items of claimCoupons", () =>
    expectFlat(4, async (count) => {
      const item = { userId: "bob", idempotencyKey: `${atomic}-${count}` };
      const claims = ids.slice(0, count).map((couponId) => ({ couponId, ...item }));
      expect(tally(await app.service.claimCoupons({ claims, atomic }))).toEqual({ OK: count });
    }));
});
