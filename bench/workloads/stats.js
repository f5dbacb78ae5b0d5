// Statistics, search and histories, beside a short history and a long one.
import assert from "node:assert/strict";
import { MAIN } from "../../test/support/server.js";
import { runProcess } from "../../test/support/process.js";
import { claimOne, PLENTY } from "../load/seed.js";
import { secondsOf, timeCalls } from "../load/timing.js";
import { order, REDEEM } from "../operations.js";
import { history, PAGE, staysWithin, WALLET } from "./history.js";

const STATS = "stats { claims redemptions amounts { currency amountOff refunded } }";
const EVENTS = "nodes { id type claimId occurredAt data }";
const DAY_MS = 86_400_000;

/** `prepare` gives the query, and a check of its answer. */
const probe = (name, prepare) => ({
  name,
  rehearse: true,
  async run(server, data) {
    const [query, check] = await prepare(server, data);
    await server.settle();
    return { table: "latency", ...(await timeCalls(async () => check(await server.call(query)))) };
  },
});

const hasLength = (length) => (page) => assert.equal(page.nodes.length, length);

const reads = [
  probe("A big coupon's stats", async (_, { couponId, countClaims }) => {
    const count = await countClaims();
    return [
      `{ coupon(id: "${couponId}") { ${STATS} } }`,
      ({ stats }) => assert.equal(stats.claims, count),
    ];
  }),
  probe("A big coupon's last 30 days", async (_, { couponId, countClaims }) => {
    const count = await countClaims();
    const [from, to] = [-29, 1].map((days) => new Date(Date.now() + days * DAY_MS).toISOString());
    const range = `from: "${from}", to: "${to}", step: DAY, timeZone: "Asia/Kathmandu"`;
    return [
      `{ coupon(id: "${couponId}") { timeline(${range}) { start ${STATS} } } }`,
      ({ timeline }) =>
        assert.equal(
          timeline.reduce((sum, { stats }) => sum + stats.claims, 0),
          count,
        ),
    ];
  }),
  probe("A page of coupons with stats", () => [
    `{ coupons { nodes { ${STATS} } } }`,
    hasLength(PAGE),
  ]),
  probe("A search for one coupon", async (server) => {
    const search = `{ coupons(search: "été ind") { nodes { id name } } }`;
    if ((await server.call(search)).nodes.length === 0) {
      await server.createCoupons(1, { ...PLENTY, name: "ÉTÉ INDIEN" });
    }
    return [search, hasLength(1)];
  }),
  probe("A search that most coupons match", () => [
    `{ coupons(search: "rush") { nodes { id name } } }`,
    hasLength(PAGE),
  ]),
  probe("A big coupon's latest edits", (_, { couponId }) => [
    `{ events(couponId: "${couponId}", types: ["coupon.created", "coupon.updated"], newestFirst: true) { ${EVENTS} } }`,
    hasLength(1),
  ]),
  probe("A user's history", () => [
    `{ events(userId: "${WALLET.userId}", newestFirst: true) { ${EVENTS} } }`,
    hasLength(WALLET.size),
  ]),
  probe("An order's history", async (server, { couponId }) => {
    const { id } = (await claimOne(server, couponId)).claim;
    const spentOn = order(id);
    await server.call(REDEEM, { id, order: spentOn });
    // The client gives back the first field, and throws if either fails.
    return [
      `{ events(claimId: "${id}") { ${EVENTS} } claims(orderId: "${spentOn.id}") { nodes { id status } } }`,
      hasLength(2),
    ];
  }),
];

const report = {
  name: "coupond report",
  async run({ env }, { couponId }) {
    const seconds = await secondsOf(async () => {
      const { stdout, stderr } = await runProcess(
        process.execPath,
        [MAIN, "report", "--format", "csv"],
        { env },
      );
      assert(stdout.includes(couponId), `coupond report left the coupon out: ${stderr}`);
    });
    return { table: "job", seconds };
  },
};

export const STATS_WORKLOADS = {
  stats: {
    trials: [history],
    probes: [...reads, report],
    targets: ({ claims }) => staysWithin(2, reads, claims),
  },
};
