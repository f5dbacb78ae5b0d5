// A scenario sets a server up, and returns the load to put on it:
//   query, variables, token  the request, with the holes that wrk.js describes
//   items(seconds)           what fills `<item>`; with `once`, none is used twice
//   mark                     text that every good answer holds, or a list of such texts
//   count(), rows            a number from the database, and how much a good request adds to it
import { randomUUID } from "node:crypto";
import { CANCEL, CLAIM, CLAIM_MANY, CLAIMS, COUPON, UPDATE, UPDATE_MANY } from "../operations.js";
import { CHECK_CODE, order, REDEEM, REDEEM_CODE, RESERVE } from "../operations.js";
import { countListed } from "../servers/client.js";
import { ADMIN_KEY, userToken } from "../../test/support/credentials.js";
import { BULK_SIZE, claimOne, PLENTY, seedClaims } from "./seed.js";

const CLAIMED = '"replayed":false';

// How many single-use items to prepare for each second. A faster server ends its turn early.
const TOKENS_PER_SECOND = 15_000;
const CLAIMS_PER_SECOND = 10_000;
const EDITS_PER_SECOND = 30_000;

const counter = (server, query) => async () => (await server.sql(query))[0].count;

function claiming(server, couponIds) {
  return {
    query: CLAIM,
    variables: JSON.stringify({ couponId: "<item>", userId: "user-<fresh>", key: "key-<fresh>" }),
    items: () => couponIds,
    mark: CLAIMED,
    rows: 1,
    count: server.sql
      ? counter(server, "SELECT count(*) FROM claims")
      : () => countListed(server.call, CLAIMS),
  };
}

export const couponsInRush = (count, input) => async (server) =>
  claiming(server, await server.createCoupons(count, { ...PLENTY, ...input }));

export const hotCoupon = couponsInRush(1);
export const spreadCoupons = couponsInRush(1000);

export async function endUsers(server) {
  const load = await hotCoupon(server);
  return {
    ...load,
    variables: JSON.stringify({ couponId: load.items()[0], key: "key-<fresh>" }),
    token: "<item>",
    items: (seconds) =>
      Array.from({ length: seconds * TOKENS_PER_SECOND }, () => userToken(randomUUID())),
    once: true,
  };
}

export async function bulkClaims(server) {
  const claims = Array.from({ length: BULK_SIZE }, (_, index) => ({
    couponId: "<item>",
    userId: `user-${index}-<fresh>`,
    idempotencyKey: `key-${index}-<fresh>`,
  }));
  const variables = JSON.stringify({ claims });
  return { ...(await hotCoupon(server)), query: CLAIM_MANY, variables, rows: BULK_SIZE };
}

/** Any update of a row changes its xmin, so this number moves with every write. */
const writesNothing = (server) => ({
  rows: 0,
  count: counter(
    server,
    "SELECT sum(xmin::text::bigint)::bigint + (SELECT count(*) FROM claims) AS count FROM coupons",
  ),
});

export async function soldOut(server) {
  const couponIds = await server.createCoupons(1, { quantity: 1 });
  await claimOne(server, couponIds[0]);
  return { ...claiming(server, couponIds), ...writesNothing(server), mark: '"code":"SOLD_OUT"' };
}

export async function couponReads(server) {
  const ids = await server.createCoupons(1, PLENTY);
  const variables = JSON.stringify({ id: "<item>" });
  const mark = `"stock":${PLENTY.quantity}`;
  return { query: COUPON, variables, items: () => ids, mark, ...writesNothing(server) };
}

async function typingHotCode(server, { code = "RUSH-15", ...input } = {}) {
  await server.createCoupons(1, { ...PLENTY, code, ...input });
  const variables = { code: "<item>", userId: "user-<fresh>", order: order("order-<fresh>") };
  return { variables: JSON.stringify(variables), items: () => [code.toLowerCase()] };
}

export const codeRedemptions = (input) => async (server) => ({
  ...(await typingHotCode(server, input)),
  query: REDEEM_CODE,
  mark: CLAIMED,
  rows: 1,
  count: counter(server, "SELECT count(*) FROM claims WHERE state = 'REDEEMED'"),
});

export const codeChecks = async (server) => ({
  ...(await typingHotCode(server)),
  ...writesNothing(server),
  query: CHECK_CODE,
  mark: '"usable":true',
});

const transition = (query, state, extra) => async (server) => {
  const [couponId] = await server.createCoupons(1, PLENTY);
  return {
    query,
    variables: JSON.stringify({ id: "<item>", ...extra }),
    async items(seconds) {
      const ids = [];
      const count = Math.ceil(seconds * CLAIMS_PER_SECOND);
      await seedClaims(server, couponId, count, (made) => ids.push(...made));
      return ids;
    },
    once: true,
    mark: CLAIMED,
    rows: 1,
    count: counter(server, `SELECT count(*) FROM claims WHERE state = '${state}'`),
  };
};

export const reservations = transition(RESERVE, "RESERVED", { order: order("order-<fresh>") });
export const redemptions = transition(REDEEM, "REDEEMED", { order: order("order-<fresh>") });
export const cancellations = transition(CANCEL, "RETURNED");

/** Renames 1,000 coupons again and again, each edit naming the version that the last one made. */
const editing = (query, rows, toVariables) => async (server) => {
  await server.createCoupons(BULK_SIZE, PLENTY);
  return {
    query,
    variables: "<item>",
    token: ADMIN_KEY,
    async items(seconds) {
      const coupons = await server.sql("SELECT id, version FROM coupons");
      const length = Math.ceil((seconds * EDITS_PER_SECOND) / BULK_SIZE);
      const passes = Array.from({ length }, (_, pass) =>
        coupons.map(({ id, version }) => ({
          id,
          expectedVersion: version + pass,
          patch: { name: `Rush ${version + pass}` },
        })),
      );
      return passes.flatMap(toVariables).map((variables) => JSON.stringify(variables));
    },
    once: true,
    mark: '"version":',
    rows,
    count: counter(server, "SELECT sum(version) AS count FROM coupons"),
  };
};

export const singleEdits = editing(UPDATE, 1, (updates) => updates);
export const bulkEdits = editing(UPDATE_MANY, BULK_SIZE, (updates) => ({ updates }));
