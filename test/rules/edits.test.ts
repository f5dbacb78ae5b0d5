import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { decideEdits } from "../../src/domain/decide-edits.ts";
import { aCoupon, editSnapshotOf, PROPERTY_SETTINGS } from "./builders.ts";

const ISSUED = 4;
const COUPONS = [
  aCoupon("A", { code: "ONE", quantity: 10, stock: 10 - ISSUED }),
  aCoupon("B", { code: null, quantity: ISSUED, stock: 0 }),
];

const patch = fc.record(
  {
    name: fc.constantFrom("Sale", "Other"),
    code: fc.constantFrom(null, "ONE", "one", "TWO"),
    quantity: fc.integer({ min: ISSUED - 1, max: 10 }),
  },
  { requiredKeys: [] },
);
const target = {
  id: fc.constantFrom("A", "A", "B", "B", "missing"),
  actor: fc.constant("admin"),
  expectation: fc.record({
    expectedVersion: fc.integer({ min: 1, max: 3 }),
    match: fc.constantFrom("ANY", "ANY", "EXACT", "COMPATIBLE"),
  }),
};
const edit = fc.oneof(
  { weight: 4, arbitrary: fc.record({ ...target, patch }) },
  {
    weight: 1,
    arbitrary: fc.record({ ...target, state: fc.constantFrom("OPEN", "PAUSED", "ARCHIVED") }),
  },
);

function run(coupons, edits) {
  const { results, changes, events } = decideEdits(editSnapshotOf(coupons), edits);
  const edited = (coupon) => changes.find(({ before }) => before === coupon)?.after ?? coupon;
  return { results, events, coupons: coupons.map(edited) };
}

function forAnyEdits(check) {
  const edits = fc.array(edit, { maxLength: 12, size: "max" });
  fc.assert(
    fc.property(edits, (edits) => void check(edits)),
    PROPERTY_SETTINGS,
  );
}

test("a batch of edits answers and writes as they would one by one", () =>
  forAnyEdits((edits) => {
    const single = { results: [], events: [], coupons: COUPONS };
    for (const edit of edits) {
      const { results, events, coupons } = run(single.coupons, [edit]);
      single.results.push(...results);
      single.events.push(...events);
      single.coupons = coupons;
    }
    expect(run(COUPONS, edits)).toEqual(single);
  }));

test("no edit changes the number issued, overdraws the stock, or gives two coupons one code", () =>
  forAnyEdits((edits) => {
    const { coupons } = run(COUPONS, edits);
    for (const { quantity, stock } of coupons) {
      expect(quantity - stock).toBe(ISSUED);
      expect(stock).toBeGreaterThanOrEqual(0);
    }
    const codes = coupons.flatMap(({ code }) => code?.toUpperCase() ?? []);
    expect(codes).toEqual([...new Set(codes)]);
  }));

test("each version has one event, and the latest marks a field, which the claims' guard relies on", () =>
  forAnyEdits((edits) => {
    const { coupons, events } = run(COUPONS, edits);
    for (const { id, version, fieldVersions } of coupons) {
      const versions = events.filter((it) => it.couponId === id).map(({ data }) => data.version);
      expect(versions).toEqual(Array.from({ length: version - 1 }, (_, n) => n + 2));
      expect(Math.max(1, ...Object.values(fieldVersions))).toBe(version);
    }
  }));

test("deciding leaves the snapshot as it was, so an atomic call can be rolled back", () =>
  forAnyEdits((edits) => {
    const snapshot = editSnapshotOf(COUPONS);
    const before = structuredClone(snapshot);
    decideEdits(snapshot, edits);
    expect(structuredClone(snapshot)).toEqual(before);
  }));
