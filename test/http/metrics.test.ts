import { describe, expect, test } from "@jest/globals";
import { PATIENT, useApp } from "../support/app.ts";
import { send } from "../support/client.ts";
import { eventually } from "../support/eventually.ts";
import { atOnce } from "../support/outcomes.ts";
import { requires } from "../support/requires.ts";
import { whileLocked } from "../support/row-lock.ts";
import { scrape } from "../support/scrape.ts";

const app = useApp();
const metrics = () => scrape(app.servers[0]);
const claim = (couponId, userId, rest = {}) =>
  app.service.claimCoupon({ couponId, userId, ...rest });

/** How far each series rose during the work. */
async function rises(work) {
  const before = await metrics();
  await work();
  const after = Object.entries(await metrics());
  return Object.fromEntries(
    after.map(([series, value]) => [series, value - (before[series] ?? 0)]),
  );
}

test("only a key may read the metrics", async () => {
  const statuses = await Promise.all(
    [app.admin, app.service, app.user("ann"), app.bearer("wrong")].map(async ({ token }) => {
      const headers = { authorization: `Bearer ${token}` };
      return (await send(`${app.url}/metrics`, { headers })).status;
    }),
  );
  expect(statuses).toEqual([200, 200, 403, 401]);
});

test("outcomes, conflicts, batches, lock waits and latency are counted", async () => {
  const { id } = await app.newCoupon({ quantity: 2 });
  const risen = await rises(async () => {
    await claim(id, "ann", { idempotencyKey: "k" });
    await claim(id, "ann", { idempotencyKey: "k" });
    await claim(id, "bob", { expectedVersion: 1 });
    await app.service.claimCoupons({
      claims: ["b", "c", "d"].map((userId) => ({ couponId: id, userId })),
    });
    await app.admin.pauseCoupon({ id });
    await app.service.pauseCoupon({ id }).catch(() => {});
  });
  expect(risen).toMatchObject({
    'coupond_mutations_total{mutation="claimCoupon",code="OK"}': 1,
    'coupond_mutations_total{mutation="claimCoupon",code="REPLAYED"}': 1,
    'coupond_mutations_total{mutation="claimCoupon",code="VERSION_CONFLICT"}': 1,
    'coupond_mutations_total{mutation="claimCoupons",code="SOLD_OUT"}': 2,
    'coupond_mutations_total{mutation="pauseCoupon",code="FORBIDDEN"}': 1,
    'coupond_conflicts_total{mutation="claimCoupon"}': 1,
    'coupond_mutation_duration_seconds_count{mutation="claimCoupon"}': 3,
    'coupond_responses_total{status="403"}': 1,
    // Three single claims, three in bulk, and the pause that was allowed.
    coupond_batch_size_sum: 7,
    coupond_queue_depth: 0,
  });
  expect(risen['coupond_lock_wait_seconds_count{lock="row"}']).toBeGreaterThan(0);
});

test("new ids, users, aliases and operation names add no series", async () => {
  const visit = async (n) => {
    const { id } = await app.newCoupon();
    const field = `alias${n}: claimCoupon(couponId: "${id}") { __typename }`;
    await app.user(`u${n}`).query(`mutation Name${n} { ${field} }`);
    await send(`${app.url}/path${n}`);
    return Object.keys(await metrics()).filter((series) => series.startsWith("coupond_"));
  };
  const first = await visit(1);
  expect(await visit(2)).toEqual(first);
});

test("conflicts are logged at a sampled rate, with a count of those left out", async () => {
  const { id } = await app.newCoupon();
  const lose = () => claim(id, "ann", { expectedVersion: 9 });
  const logged = () => app.servers[0].logs.filter((log) => log.msg === "conflict" && log.id === id);
  await atOnce(100, lose);
  await eventually(async () => (await lose(), logged().some(({ skipped }) => skipped > 10)));
  expect(logged()[0]).toMatchObject({ mutation: "claimCoupon", code: "VERSION_CONFLICT" });
  expect(logged().length).toBeLessThan(20);
});

describe("under contention", () => {
  requires("postgres");

  test("the queue's depth and the retries show", async () => {
    const server = await app.start({ ...PATIENT, COUPOND_STRATEGY: "optimistic" });
    const { id: couponId } = await app.newCoupon();
    const [claims] = await whileLocked(app, couponId, async () => {
      const pending = atOnce(10, (n) => app.on(server).user(`u${n}`).claimCoupon({ couponId }));
      // One claim is retried and waits for the row. The rest queue behind it until the row is free.
      await eventually(async () => {
        const { coupond_queue_depth: depth, coupond_retries_total: retries } = await scrape(server);
        return depth === 9 && retries > 0;
      });
      return [pending];
    });
    await claims;
    expect(await scrape(server)).toMatchObject({ coupond_queue_depth: 0 });
  });
});
