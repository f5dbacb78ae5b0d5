import { freeSlot, takeSlot, UNUSED_ALLOWANCE, type Allowance } from "./allowance.ts";
import type { Claim } from "./claim.ts";
import type { Coupon } from "./coupon.ts";
import { claimEvent, type AuditEvent } from "./event.ts";
import { ClaimIndex, holderOf, type Holder, type Snapshot } from "./snapshot.ts";
import { giveBack, type Step } from "./transitions.ts";

/** What a batch does to one coupon's stock. */
export interface StockMove {
  before: Coupon;
  /** The coupon after each claim or cancellation, in order. */
  states: Coupon[];
  /** The least stock from which it never goes below zero. */
  needs: number;
  /** Whether an answer rests on the very version that was read, and not only on enough stock. */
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

/** A snapshot with a batch's changes so far laid over it, so that each request sees the last one's. */
export class Draft {
  readonly snapshot: Snapshot;
  readonly changes: Changes;
  readonly #stored: ClaimIndex;
  readonly #changed = new ClaimIndex();
  readonly #allowances = new Map<string, Allowance>();
  readonly #unexamined = new Map<string, IterableIterator<string>>();

  /** Drafts of one snapshot can share its index. */
  constructor(snapshot: Snapshot, index = new ClaimIndex(snapshot.claims.values())) {
    this.snapshot = snapshot;
    this.#stored = index;
    this.changes = {
      now: snapshot.now,
      moves: new Map(),
      created: new Map(),
      updated: new Map(),
      replayed: new Map(),
      mustBeUnpaused: new Set(),
      knownClaimsByOrder: new Map(),
      events: [],
    };
  }

  coupon(id: string): Coupon | undefined {
    return this.changes.moves.get(id)?.states.at(-1) ?? this.snapshot.coupons.get(id);
  }

  /** A snapshot holds the coupon of each of its claims. */
  couponOf(claim: Claim): Coupon {
    return this.coupon(claim.couponId) as Coupon;
  }

  claim(id: string): Claim | undefined {
    const { created, updated } = this.changes;
    return created.get(id) ?? updated.get(id)?.after ?? this.snapshot.claims.get(id);
  }

  /** The claims that are, or in this batch have been, filed under the key, as they now stand. */
  claims(by: "byHolder" | "byRetry" | "byOrder", key: string): Claim[] {
    const [stored, changed] = [this.#stored[by].get(key), this.#changed[by].get(key)];
    const ids = stored && changed ? new Set([...stored, ...changed]) : (stored ?? changed);
    return ids ? Array.from(ids, (id) => this.claim(id) as Claim) : [];
  }

  /** The coupon's stored claims, each of which is yielded once in the life of the draft. */
  *unexamined(couponId: string): Generator<Claim> {
    const ids = this.#unexamined.get(couponId) ?? this.#stored.byCoupon.get(couponId)?.values();
    if (!ids) return;
    this.#unexamined.set(couponId, ids);
    for (const id of ids) yield this.claim(id) as Claim;
  }

  allowance(holder: Holder): Allowance {
    const key = holderOf(holder);
    return this.#allowances.get(key) ?? this.snapshot.allowances.get(key) ?? UNUSED_ALLOWANCE;
  }

  /** Makes the write depend on the coupon's exact version, if the batch has moved its stock. */
  requireExactVersion(couponId: string): void {
    const move = this.changes.moves.get(couponId);
    if (move) move.exact = true;
  }

  /** Takes a unit of the stock and of the user's allowance for a claim that is not stored yet. */
  create(claim: Claim, actor: string): void {
    const coupon = this.#moveStock(this.couponOf(claim), -1);
    claim.coupon = coupon;
    if (coupon.perUserLimit !== null) {
      const [slot, rest] = takeSlot(this.allowance(claim));
      claim.slot = slot;
      this.#allowances.set(holderOf(claim), rest);
    }
    this.changes.created.set(claim.id, claim);
    this.#changed.add(claim);
    const details = { couponVersion: coupon.version };
    this.changes.events.push(claimEvent("claim.created", claim, actor, details));
  }

  apply(claim: Claim, { type, set, details }: Step, actor: string): Claim {
    const { created, updated, events } = this.changes;
    const after = { ...claim, ...set, version: claim.version + 1 };
    if (created.has(claim.id)) created.set(claim.id, after);
    else updated.set(claim.id, { before: updated.get(claim.id)?.before ?? claim, after });
    this.#changed.add(after);
    events.push(claimEvent(type, after, actor, details));

    if (after.state === "RETURNED") {
      this.#moveStock(this.couponOf(claim), 1);
      this.#allowances.set(holderOf(claim), freeSlot(this.allowance(claim), claim.slot));
    }
    // A claim that was issued for one order is never offered to another.
    const isOrphaned = after.belongsToOrder && after.state === "AVAILABLE";
    return isOrphaned ? this.apply(after, giveBack(after), actor) : after;
  }

  replay({ id }: Claim): void {
    const stored = this.snapshot.claims.get(id);
    if (stored) this.changes.replayed.set(id, stored);
  }

  #moveStock(coupon: Coupon, units: -1 | 1): Coupon {
    const { id, stock, version, updatedAt, asOf } = coupon;
    const after = { ...coupon, stock: stock + units, version: version + 1 };
    after.updatedAt = Math.max(updatedAt, asOf);
    const move = this.changes.moves.get(id) ?? {
      before: coupon,
      states: [],
      needs: 0,
      exact: false,
    };
    if (move.states.push(after) === 1) this.changes.moves.set(id, move);
    move.needs = Math.max(move.needs, move.before.stock - after.stock);
    return after;
  }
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
