import { expect, jest, test } from "@jest/globals";
import fc from "fast-check";
import { setTimeout as sleep } from "node:timers/promises";
import { useApp } from "../support/app.ts";
import { atOnce } from "../support/outcomes.ts";
import { expectRecount } from "./recount.ts";
import { rollUp, statsOf } from "./sale.ts";

const app = useApp({ instances: 2 });
const { service } = app;

/** Each transaction's events land on any of four days, so that most arrive after later ones. */
const SCATTER = `
  CREATE FUNCTION scatter() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    NEW.events = (SELECT coalesce(json_agg(jsonb_set(event, '{occurredAt}',
      to_jsonb((event -> 'occurredAt')::bigint - NEW.id * 7654321 % (4 * 86400000)))), '[]')
      FROM jsonb_array_elements(NEW.events::jsonb) event);
    RETURN NEW;
  END $$;
  CREATE TRIGGER scatter BEFORE INSERT ON pending_events FOR EACH ROW EXECUTE FUNCTION scatter()`;

const STEPS = [
  "reserveClaim",
  "redeemClaim",
  "redeemClaim",
  "adjustRedemption",
  "reverseRedemption",
  "cancelClaim",
];

const life = fc.record({
  coupon: fc.nat(2),
  currency: fc.constantFrom("USD", "EUR", "JPY"),
  steps: fc.array(fc.tuple(fc.constantFrom(...STEPS), fc.constantFrom(0, 4, 995, 120_000)), {
    minLength: 2,
    maxLength: 5,
  }),
});

test("after random concurrent histories with crashes, the statistics equal a recount from the events, for each day and currency", async () => {
  await app.sql(SCATTER);
  const coupons = await atOnce(3, () => app.newCoupon({ quantity: 1e6, perUserLimit: null }));
  const lives = fc.sample(life, { seed: jest.getSeed(), numRuns: 500 });
  let [isRunning, begun, lived] = [true, 0, 0];
  /** A request to a killed instance fails, and may or may not have taken effect. */
  const repeat = async (work) => {
    while (isRunning || lived < lives.length) {
      await work().catch((error) =>
        isRunning || begun < 20 * lives.length ? sleep(20) : Promise.reject(error),
      );
    }
  };

  const shoppers = atOnce(8, () =>
    repeat(async () => {
      const { coupon, currency, steps } = lives[begun++ % lives.length];
      const { id } = (await service.claimCoupon({ couponId: coupons[coupon].id, userId: "ann" }))
        .claim;
      for (const [step, subtotal] of steps) {
        await service[step]({ id, orderId: id, order: { id, subtotal, currency } });
      }
      lived += 1;
    }),
  );
  const seen = [];
  const readers = [
    repeat(async () => seen.push((await statsOf(service, coupons[0].id)).claims)),
    repeat(() => rollUp(service).then(() => sleep(50))),
  ];
  for (const victim of [0, 1, 0]) {
    await sleep(500);
    await app.servers[victim].kill();
    app.servers[victim] = await app.start();
  }
  isRunning = false;
  await Promise.all([shoppers, ...readers]);

  expect(seen).toEqual(seen.toSorted((a, b) => a - b));
  for (const { id } of coupons) {
    const days = await expectRecount(service, id, "Asia/Kathmandu");
    const isRich = ({ stats }) => stats.reversals > 0 && stats.amounts.length > 1;
    expect(days.filter(isRich).length).toBeGreaterThan(1);
    const { claims } = await statsOf(service, id);
    expect(claims).toBe(await app.claimRows(id));
  }
}, 120_000);
