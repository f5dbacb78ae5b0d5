import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { decide, rollBack } from "../../src/domain/decide-claims.ts";
import { rebase } from "../../src/domain/changes.ts";
import { holderOf } from "../../src/domain/snapshot.ts";
import { cancel, redeem, release, reserve, reverse } from "../../src/domain/transitions.ts";
import { outcome } from "../support/outcomes.ts";
import {
  aCoupon,
  anIssue,
  aTransition,
  PROPERTY_SETTINGS,
  snapshotOf,
  written,
} from "./builders.ts";

const order = (id) => ({ id, subtotal: 1000, currency: "USD" });
const TRANSITIONS = {
  cancel: () => cancel,
  reserve: (id) => reserve(order(id), 60),
  release: (id) => release(id),
  redeem: (id) => redeem(order(id)),
  restore: (id) => reverse(id, true),
  void: (id) => reverse(id, false),
};

const limit = fc.constantFrom(null, 1, 2, 3);
const issue = fc.record({
  couponId: fc.constantFrom("A", "A", "A", "B", "B", "missing"),
  userId: fc.constantFrom("ann", "bob"),
  idempotencyKey: fc.constantFrom(null, null, "k1", "k2"),
  expectation: fc.oneof(
    { weight: 5, arbitrary: fc.constant({}) },
    {
      weight: 1,
      arbitrary: fc.record({
        expectedVersion: fc.integer({ min: 1, max: 6 }),
        match: fc.constantFrom("EXACT", "COMPATIBLE"),
      }),
    },
  ),
});
const step = fc.record({
  claim: fc.nat(5),
  name: fc.constantFrom("cancel", "cancel", ...Object.keys(TRANSITIONS)),
  orderId: fc.constantFrom("o1", "o2"),
});
const batchOf = (item) => fc.array(item, { maxLength: 12, size: "max" });
const anyBatch = batchOf(fc.oneof(issue, step));

/** Two coupons with a past: earlier batches, each followed by a change of the per-user limit. */
const anyRows = fc
  .tuple(fc.nat(10), limit, fc.array(fc.tuple(anyBatch, limit), { maxLength: 3 }))
  .map(([quantity, perUserLimit, past]) => {
    let rows = {
      coupons: ["A", "B"].map((id) => aCoupon(id, { quantity, perUserLimit })),
      claims: [],
    };
    for (const [batch, perUserLimit] of past) {
      rows = run(rows, toRequests(rows, batch)).rows;
      rows.coupons[0] = { ...rows.coupons[0], perUserLimit };
    }
    return rows;
  });

function toRequests({ claims }, batch) {
  return batch.map((it) =>
    it.name
      ? aTransition(claims[it.claim]?.id ?? "missing", TRANSITIONS[it.name](it.orderId))
      : anIssue(it.couponId, it.userId, it),
  );
}

function run(rows, requests) {
  const { results, changes } = decide(snapshotOf(rows), requests);
  return { results, changes, rows: written(rows, changes) };
}

/** Leaves out what is random, and the coupon that only a new claim carries. */
function comparable(value) {
  const ids = [];
  const text = JSON.stringify(value, (key, it) => {
    if (key === "coupon" || (key === "code" && /^[0-9A-Z]{12}$/.test(it))) return undefined;
    if (!/^clm_/.test(it)) return it;
    return ids.includes(it) ? ids.indexOf(it) : ids.push(it) - 1;
  });
  return JSON.parse(text);
}

function forAnyBatch(check, batches = anyBatch) {
  const property = fc.property(anyRows, batches, (rows, batch) => {
    check(rows, toRequests(rows, batch));
  });
  fc.assert(property, PROPERTY_SETTINGS);
}

const counted = ({ claims }) => claims.filter(({ state }) => state !== "RETURNED");

test("a batch answers and writes as its requests would one by one", () =>
  forAnyBatch((before, requests) => {
    const single = { results: [], events: [], rows: before };
    for (const request of requests) {
      const { results, changes, rows } = run(single.rows, [request]);
      single.results.push(...results);
      single.events.push(...changes.events);
      single.rows = rows;
    }
    const { results, changes, rows } = run(before, requests);
    expect(comparable({ results, events: changes.events, rows })).toEqual(comparable(single));
  }));

test("stock and claims add up to the quantity, and each movement is one version", () =>
  forAnyBatch((before, requests) => {
    const { rows } = run(before, requests);
    for (const { id, stock, quantity, version } of rows.coupons) {
      const all = rows.claims.filter(({ couponId }) => couponId === id);
      const issued = counted({ claims: all }).length;
      expect(stock).toBeGreaterThanOrEqual(0);
      expect([stock, version]).toEqual([quantity - issued, 1 + 2 * all.length - issued]);
    }
  }));

test("a user is served up to the limit and no further, each claim in a slot of its own", () =>
  forAnyBatch((before, requests) => {
    const { results, rows } = run(before, requests);
    results.forEach((result, n) => {
      if (requests[n].kind !== "issue") return;
      const earlier = counted(run(before, requests.slice(0, n)).rows);
      const held = earlier.filter((claim) => holderOf(claim) === holderOf(requests[n])).length;
      const most = before.coupons.find(({ id }) => id === requests[n].couponId)?.perUserLimit;
      if (outcome(result) === "USER_LIMIT_REACHED") expect(held).toBeGreaterThanOrEqual(most);
      if (outcome(result) !== "OK" || most === null) return;
      expect(held).toBeLessThan(most);
      expect(result.claim.slot).toBeLessThanOrEqual(most);
    });
    const slots = counted(rows).flatMap((it) => (it.slot ? `${holderOf(it)} ${it.slot}` : []));
    expect(slots).toEqual([...new Set(slots)]);
  }));

test("each success has one event, and a refusal or a replay has none", () =>
  forAnyBatch((before, requests) => {
    const { results, changes } = run(before, requests);
    const successes = results.filter((result) => outcome(result) === "OK");
    expect(changes.events.map(({ claimId, data }) => [claimId, data.version])).toEqual(
      successes.map(({ claim }) => [claim.id, claim.version]),
    );
  }));

test("an atomic call that is rolled back changes nothing, and shows only what is stored", () =>
  forAnyBatch((before, requests) => {
    const snapshot = snapshotOf(before);
    const { results, changes } = rollBack(snapshot, requests, decide(snapshot, requests));
    expect([snapshot, written(before, changes), changes.events]).toEqual([
      snapshotOf(before),
      before,
      [],
    ]);
    expect(results.map(outcome)).not.toContain("OK");
    for (const { claim, current } of results) {
      if (claim) expect(before.claims).toContainEqual(claim);
      if (current) expect(before.coupons).toContainEqual(current);
    }
  }, batchOf(issue)));

test("if the guard lets a batch through after others' sales, its new claims are right for the new stock", () =>
  forAnyBatch((before, requests) => {
    const { results, changes } = run(before, requests);
    const move = changes.moves.get("A");
    const sold = move && move.before.stock - move.needs;
    if (!sold || move.exact) return;

    rebase(changes, [{ id: "A", version: sold, stock: -sold }]);
    const drifted = { ...move.before, stock: move.needs, version: move.before.version + sold };
    const granted = results.map((result) => outcome(result) === "OK");
    const again = run(
      { ...before, coupons: before.coupons.with(0, drifted) },
      requests.filter((_, n) => granted[n]),
    );
    const shown = ({ claim }) => [claim?.version, claim?.coupon?.version, claim?.coupon?.stock];
    expect(results.filter((_, n) => granted[n]).map(shown)).toEqual(again.results.map(shown));
  }));

test.each([
  ["plain claims", false, [anIssue("A", "ann"), anIssue("A", "bob")]],
  ["a double tap", false, [anIssue("A", "ann"), anIssue("A", "ann")]],
  [
    "a claim that names a version",
    true,
    [anIssue("A", "ann", { expectation: { expectedVersion: 1 } })],
  ],
  ["a SOLD_OUT after its own sales", true, ["a", "b", "c", "d"].map((user) => anIssue("A", user))],
])("for %s, the need for the exact version is %s", (_, exact, requests) => {
  const { changes } = run({ coupons: [aCoupon("A", { quantity: 3 })] }, requests);
  expect(changes.moves.get("A").exact).toBe(exact);
});
