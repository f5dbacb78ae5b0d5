import { expect, test } from "@jest/globals";
import pg from "pg";
import { checkoutOf, newClaim } from "../checkout/shop.ts";
import { PATIENT, useApp } from "../support/app.ts";
import { eventually } from "../support/eventually.ts";
import { atOnce, outcome, tally } from "../support/outcomes.ts";
import { followDuring, readToEnd } from "./follow.ts";

const app = useApp({ instances: 2, env: PATIENT });

/** Runs `work` while a trigger runs `body` after each write of events. */
async function withTrigger(body, work) {
  await app.sql(`CREATE FUNCTION meddle() RETURNS trigger LANGUAGE plpgsql SET lock_timeout = 0
                 AS $$ BEGIN ${body}; RETURN NEW; END $$`);
  await app.sql(`CREATE TRIGGER meddle AFTER INSERT ON pending_events
                 FOR EACH ROW EXECUTE FUNCTION meddle()`);
  await work().finally(() => app.sql("DROP FUNCTION meddle CASCADE"));
}

test("readers that follow a rush on two instances each see every claim once, in one order", async () => {
  const coupons = await atOnce(4, () => app.newCoupon({ quantity: 120 }));
  const { after } = await readToEnd(app.service);
  const rush = () =>
    atOnce(30, async (client) => {
      const results = [];
      for (let n = 0; n < 20; n++) {
        const request = { couponId: coupons[(client + n) % 4].id, userId: `u${client}-${n}` };
        results.push(await app.service.claimCoupon(request));
      }
      return results;
    });
  const ofOne = { after, couponId: coupons[0].id };
  const third = await followDuring(app.service, ofOne, () =>
    followDuring(app.on(1).service, { after, first: 7 }, () =>
      followDuring(app.on(0).service, { after }, rush),
    ),
  );
  const second = third.result;
  const { events, result: results } = second.result;

  expect(tally(results.flat())).toEqual({ OK: 480, SOLD_OUT: 120 });
  const rows = await app.sql("SELECT id FROM claims WHERE coupon_id = ANY($1) ORDER BY id", [
    coupons.map(({ id }) => id),
  ]);
  expect(events.map(({ claimId }) => claimId).sort()).toEqual(rows.map(({ id }) => id));
  expect(second.events).toEqual(events);
  expect(third.events).toEqual(events.filter(({ couponId }) => couponId === ofOne.couponId));
  expect(third.events.map(({ data }) => data.couponVersion)).toEqual(
    Array.from({ length: 120 }, (_, n) => n + 2),
  );
});

test("an event that was written first and committed last is not skipped", async () => {
  const [early, late] = await atOnce(2, () => app.newCoupon());
  const start = await readToEnd(app.service);
  const gate = new pg.Client(app.env.DATABASE_URL);
  await gate.connect();
  await gate.query("SELECT pg_advisory_lock(7)");

  const stall = "IF NEW.events::text LIKE '%slow%' THEN PERFORM pg_advisory_xact_lock(7); END IF";
  await withTrigger(stall, async () => {
    const slow = app.on(0).service.claimCoupon({ couponId: early.id, userId: "slow" });
    let passed;
    try {
      await eventually(() =>
        app.count("pg_locks WHERE locktype = 'advisory' AND objid = 7 AND NOT granted"),
      );
      await app.on(1).service.claimCoupon({ couponId: late.id, userId: "quick" });
      passed = await readToEnd(app.on(1).service, { after: start.after });
    } finally {
      await gate.end();
    }
    expect(outcome(await slow)).toBe("OK");
    const rest = await readToEnd(app.service, { after: passed.after });
    const users = ({ events }) => events.map(({ data }) => data.userId);
    expect([users(passed), users(rest)]).toEqual([["quick"], ["slow"]]);
  });
});

test("a change whose event cannot be written does not happen", async () => {
  const { id, couponId } = await newClaim(app);
  const rows = () =>
    Promise.all(["coupons", "claims"].map((t) => app.sql(`TABLE ${t} ORDER BY id`)));
  const before = await rows();
  await withTrigger("RAISE 'no room'", async () => {
    const { redeem, cancel } = checkoutOf(app.service, id);
    const writes = [
      () => app.newCoupon(),
      () => app.admin.pauseCoupon({ id: couponId }),
      () => app.service.claimCoupon({ couponId, userId: "bo" }),
      () => redeem("A"),
      cancel,
    ];
    for (const write of writes) await expect(write()).rejects.toThrow("HTTP 5");
  });
  expect(await rows()).toEqual(before);
});

test("a backlog of several thousand events is read whole and in order", async () => {
  const { id: couponId } = await app.newCoupon({ quantity: 4500, perUserLimit: null });
  const claims = Array(900).fill({ couponId, userId: "ann" });
  const bulk =
    "mutation ($claims: [ClaimRequest!]!) { claimCoupons(claims: $claims) { __typename } }";
  for (let n = 0; n < 5; n++) await app.service.query(bulk, { claims });

  const { events } = await readToEnd(app.service, { couponId });
  expect(events.map(({ data }) => data.couponVersion ?? data.version)).toEqual(
    Array.from({ length: 4501 }, (_, n) => n + 1),
  );
});

test("an empty page gives the cursor back, and another instance honours it", async () => {
  const { after } = await readToEnd(app.on(0).service);
  expect(await app.on(0).service.events({ after })).toMatchObject({
    nodes: [],
    pageInfo: { hasNextPage: false, endCursor: after },
  });
  const { id } = await app.newCoupon();
  expect((await app.on(1).service.events({ after })).nodes).toMatchObject([{ couponId: id }]);
});
