// Workloads that time single requests beside a short history and a long one.
import assert from "node:assert/strict";
import { claimOne } from "../load/seed.js";
import { MOST_CALLS, timeCalls } from "../load/timing.js";
import { CLAIM_BY_CODE, CLAIMS, COUPONS, EVENTS, order, REDEEM } from "../operations.js";
import { FEW, history, PAGE, SEEDING, staysWithin, WALLET } from "./history.js";
import { target } from "./target.js";

/** `prepare` returns the function that sends one request and checks its answer. */
const probe = (name, prepare) => ({
  name,
  rehearse: true,
  run: async (server, data) => ({
    table: "latency",
    ...(await timeCalls(await prepare(server, data))),
  }),
});

const listProbe = (name, query, length, variablesFor) =>
  probe(name, (server, data) => {
    const variables = variablesFor(data);
    return async () => assert.equal((await server.call(query, variables)).nodes.length, length);
  });

const pickClaims = (server, couponId) =>
  server.sql(
    `SELECT id, code FROM claims WHERE coupon_id = $1 AND state = 'AVAILABLE'
     ORDER BY random() LIMIT ${MOST_CALLS}`,
    [couponId],
  );

const everyday = [
  listProbe("Wallet", CLAIMS, WALLET.size, () => ({ userId: WALLET.userId })),
  listProbe("Last page of a list", CLAIMS, PAGE, ({ lastPage }) => lastPage),
  probe("Code look-up", async (server, { couponId }) => {
    const claims = await pickClaims(server, couponId);
    return async (index) => {
      const { id, code } = claims[index];
      assert.equal((await server.call(CLAIM_BY_CODE, { code })).id, id);
    };
  }),
  probe("Redeem", async (server, { couponId }) => {
    const claims = await pickClaims(server, couponId);
    return async (index) => {
      const { id } = claims[index];
      assert.equal((await server.call(REDEEM, { id, order: order(id) })).claim.status, "REDEEMED");
    };
  }),
  probe("Claim", (server, { couponId }) => async () => {
    assert.equal((await claimOne(server, couponId)).replayed, false);
  }),
];

export const REQUEST_WORKLOADS = {
  million: {
    trials: [history],
    probes: everyday,
    targets: ({ claims }) => [
      ...staysWithin(1.5, everyday, claims),
      target(
        "Memory while seeding: last fifth against second",
        (figures) => figures.get(SEEDING)?.growth,
        "at most",
        1.2,
      ),
    ],
  },
  filters: {
    trials: [history],
    probes: [
      ...["CANCELLED", "RESERVED", "EXPIRED"].map((status) =>
        listProbe(`The ${FEW} ${status} claims`, CLAIMS, FEW, () => ({ status })),
      ),
      listProbe("A small coupon's claims", CLAIMS, 2 * FEW, ({ rareId }) => ({ couponId: rareId })),
      listProbe("A big coupon's RESERVED claims (none)", CLAIMS, 0, ({ couponId }) => ({
        couponId,
        status: "RESERVED",
      })),
      listProbe(`The ${FEW} PAUSED coupons`, COUPONS, FEW, () => ({ status: "PAUSED" })),
    ],
  },
  events: {
    trials: [history],
    probes: [
      listProbe("A page of 1,000 events", EVENTS, 1000, () => ({ first: 1000 })),
      listProbe("A small coupon's events", EVENTS, PAGE, ({ rareId }) => ({ couponId: rareId })),
    ],
  },
};
