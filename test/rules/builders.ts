// The one place where the tests of the rules build the domain's values.
import { newCoupon } from "../../src/domain/coupon.ts";
import { holderOf } from "../../src/domain/snapshot.ts";

const NOW = Date.UTC(2027, 0, 1);
const caller = { role: "service", actor: "service" };

export const PROPERTY_SETTINGS = {
  seed: Number(process.env.FUZZ_SEED ?? 11),
  numRuns: Number(process.env.FUZZ_RUNS ?? 200),
};

export function aCoupon(id, given = {}) {
  const settings = {
    ...{ name: "Sale", description: null, code: null, visibility: "PUBLIC", metadata: null },
    ...{ quantity: 10, perUserLimit: 1, discount: { basisPoints: 1000 } },
    ...{ startsAt: null, endsAt: null, redeemBy: null, claimLifetimeSeconds: null },
    ...{ restockExpired: false, handsOutCodes: false },
    ...{ periodLimits: [], timeZone: "UTC", budgets: [] },
  };
  return { ...newCoupon({ ...settings, ...given }, NOW), ...given, id };
}

export function anIssue(couponId, userId, given = {}) {
  const defaults = { idempotencyKey: null, expectation: {} };
  return { kind: "issue", caller, couponId, userId, ...defaults, ...given };
}

export function aTransition(claimId, transition) {
  return { kind: "transition", caller, claimId, transition, expectation: {} };
}

const byId = (rows) => new Map(rows.map((row) => [row.id, row]));

/** What the database would read from these rows. It is a copy, so a decision cannot change them. */
export function snapshotOf(stored) {
  const { coupons, claims = [] } = structuredClone(stored);
  const allowances = new Map();
  for (const holder of new Set(claims.map(holderOf))) {
    const held = claims.filter((claim) => holderOf(claim) === holder && claim.state !== "RETURNED");
    const slots = held.flatMap(({ slot }) => slot ?? []);
    const highest = Math.max(0, ...slots);
    const gaps = Array.from({ length: highest }, (_, n) => n + 1).filter((n) => !slots.includes(n));
    allowances.set(holder, { highest, gaps, unslotted: held.length - slots.length });
  }
  const counters = { userCounts: new Map(), poolCodes: new Map(), nextCodes: new Map() };
  return { now: NOW, coupons: byId(coupons), claims: byId(claims), allowances, ...counters };
}

export function editSnapshotOf(coupons) {
  const codeOwners = new Map(
    coupons.flatMap(({ id, code }) => (code ? [[code.toUpperCase(), id]] : [])),
  );
  return { coupons: byId(coupons), codeOwners, recounts: new Map() };
}

/** The rows once the changes are written. */
export function written({ coupons, claims = [] }, { moves, created, updated }) {
  return {
    coupons: coupons.map((coupon) => moves.get(coupon.id)?.states.at(-1) ?? coupon),
    claims: [
      ...claims.map((claim) => updated.get(claim.id)?.after ?? claim),
      ...[...created.values()].map(({ coupon, ...claim }) => claim),
    ],
  };
}
