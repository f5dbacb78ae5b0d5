import type { Claim } from "./claim.ts";
import type { Coupon } from "./coupon.ts";
import type { AuditEvent } from "./event.ts";
import type { PoolCode } from "./pool.ts";

/** What a batch does to one coupon's stock, pool and usage. */
export interface StockMove {
  before: Coupon;
  /** The coupon after each claim, cancellation or movement of a budget, in order. */
  states: Coupon[];
  /** The least stock from which it never goes below zero. */
  needs: number;
  /** Whether an answer or a counter rests on the very version that was read, and not only on enough stock. */
  exact: boolean;
}

/** What has to be written, all or nothing, before the batch's answers may be given. */
export interface Changes {
  now: number;
  moves: Map<string, StockMove>;
  created: Map<string, Claim>;
  updated: Map<string, { before: Claim; after: Claim }>;
  /** Stored claims that a replay acknowledges. */
  replayed: Map<string, Claim>;
  /** Coupons whose claims go to new orders, so whose redemptions must still not be paused. */
  mustBeUnpaused: Set<string>;
  /** Coupons whose claims' money changes outside any budget, so which must still have none. */
  mustHaveNoBudget: Set<string>;
  poolCodes: Map<string, { before: PoolCode; after: PoolCode }>;
  /** For orders that take a claim by code. The write fails if one has a reversal on any other claim. */
  knownClaimsByOrder: Map<string, string[]>;
  events: AuditEvent[];
}

/** How far other writers had moved a coupon between the snapshot and the write. */
export interface Drift {
  id: string;
  version: number;
  stock: number;
}

export function noChanges(now: number): Changes {
  return {
    now,
    moves: new Map(),
    created: new Map(),
    updated: new Map(),
    replayed: new Map(),
    mustBeUnpaused: new Set(),
    mustHaveNoBudget: new Set(),
    poolCodes: new Map(),
    knownClaimsByOrder: new Map(),
    events: [],
  };
}

/** Makes each coupon that an answer shows a state that really existed. Answers hold these very objects. */
export function rebase({ moves }: Changes, drifts: Drift[]): void {
  for (const { id, version, stock } of drifts) {
    for (const state of moves.get(id)?.states ?? []) {
      state.version += version;
      state.stock += stock;
    }
  }
}
