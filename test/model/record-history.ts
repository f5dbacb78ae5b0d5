import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { followDuring, readToEnd } from "../events/follow.ts";
import { createRandom } from "./random.ts";
import { createWorkload } from "./workload.ts";

const CLIENTS = 12;
/** The workload's brief holds and lifetimes are all over this soon after its last request. */
const BRIEF_MS = 1_500;
const COLLECTION_PATIENCE_MS = 8_000;

const DUE = `claims JOIN coupons ON coupons.id = coupon_id WHERE description = $1
  AND claims.state IN ('AVAILABLE', 'RESERVED') AND (reserved_until > now()) IS NOT TRUE
  AND (belongs_to_order OR (restock_expired AND expires_at <= now()))`;

/**
 * Lets clients loose on all of the app's servers, and gives the evidence: every call with its
 * answer, the feed as a reader saw it meanwhile, and the rows that were left. `extras` is the
 * percentage of coupons with pools, period limits, budgets or richer discounts.
 */
export async function recordHistory(app, seed, steps, extras = 50) {
  const run = randomUUID();
  const known = { coupons: new Map(), claims: new Map(), batches: [], poolCodes: [] };
  const calls = [];
  let tick = 0;
  const now = () => ({ tick: tick++, time: Date.now() });

  async function send(server, { field, args }) {
    const { admin, user } = app.on(server);
    const client =
      ["claimCoupon", "claimCode"].includes(field) && args.userId < "d" ? user(args.userId) : admin;
    const sent = now();
    const answer = await client[field](args).catch((error) => ({ fault: error.message }));
    calls.push({ field, args, answer, sent, answered: now() });

    if (answer.added > 0) {
      known.batches.push({ couponId: args.couponId, batchId: answer.batchId });
      known.poolCodes.push(...(args.codes ?? []));
    }
    for (const { coupon, claim, current } of [answer].flat()) {
      const seen = coupon ?? claim ?? current;
      if (!seen) continue;
      const kind = seen.id.startsWith("cpn_") ? known.coupons : known.claims;
      kind.set(seen.id, { ...kind.get(seen.id), ...seen });
    }
  }

  async function runClient(n) {
    const random = createRandom(`${seed}/${n}`);
    const next = createWorkload(random, known, run, extras);
    const past = [];
    for (let step = 0; step < steps / CLIENTS; step++) {
      // Brief holds and lifetimes then run out just as their coupons are busy again.
      if (step % 20 === 10) await sleep(random.between(850, 1000));
      // A retry comes late, or while the first try is still in flight on another server.
      const request = past.length > 0 && random.percent(10) ? random.pick(past) : next();
      past.push(request);
      const copies = Array.from({ length: random.percent(15) ? 2 : 1 });
      await Promise.all(copies.map(() => send(random.pick(app.servers), request)));
    }
  }

  let endedAt;
  async function runToEnd() {
    await Promise.all(Array.from({ length: CLIENTS }, (_, n) => runClient(n)));
    await sleep(BRIEF_MS);
    endedAt = Date.now();
    while (Date.now() < endedAt + COLLECTION_PATIENCE_MS && (await app.count(DUE, [run])) > 0) {
      await sleep(100);
    }
  }

  const earlier = new Set((await app.sql("SELECT id FROM coupons")).map(({ id }) => id));
  const { after } = await readToEnd(app.service);
  const { events } = await followDuring(app.service, { after, first: 50 }, runToEnd);
  const rows = async (table, from) =>
    (
      await app.sql(`SELECT to_json(${table}) AS row FROM ${from} WHERE description = $1`, [run])
    ).map(({ row }) => row);
  return {
    calls,
    endedAt,
    // An earlier history may have left units to collect.
    events: events.filter(({ couponId }) => !earlier.has(couponId)),
    coupons: await rows("coupons", "coupons"),
    poolCodes: await rows("pool_codes", "pool_codes JOIN coupons ON coupons.id = coupon_id"),
    claims: await rows("claims", "claims JOIN coupons ON coupons.id = coupon_id"),
  };
}
