import { freeSlot, UNUSED_ALLOWANCE, type Allowance } from "./allowance.ts";
import type { Claim } from "./claim.ts";
import type { Coupon } from "./coupon.ts";
import { claimEvent, type AuditEvent } from "./event.ts";
import { idMaker } from "./id.ts";
import type { Step } from "./transitions.ts";

/** What a batch of requests needs to know, all from one instant. */
export interface Snapshot {
  now: number;
  coupons: ReadonlyMap<string, Coupon>;
  /** Those that the requests name, by id or by idempotency key. */
  claims: ReadonlyMap<string, Claim>;
  /** By `holderOf`, for those who have claimed the coupon before. */
  allowances: ReadonlyMap<string, Allowance>;
}

/** What a batch does to one coupon's stock. */
export interface StockMove {
  before: Coupon;
  /** The coupon after each claim or cancellation, in order. */
  steps: Coupon[];
  /** The least stock from which the steps never go below zero. */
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
  events: AuditEvent[];
}

type Holder = { couponId: string; userId: string };

export function holderOf({ couponId, userId }: Holder): string {
  return `${couponId}\n${userId}`;
}

const retryOf = (holder: Holder, key: string): string => `${holderOf(holder)}\n${key}`;

/** A snapshot with a batch's changes so far laid over it, so that each request sees the last one's. */
export class Draft {
  readonly changes: Changes;
  readonly newClaimId: () => string;
  readonly #snapshot: Snapshot;
  readonly #allowances: Map<string, Allowance>;
  readonly #idsByRetry = new Map<string, string>();

  constructor(snapshot: Snapshot) {
    const { now } = snapshot;
    this.changes = {
      now,
      moves: new Map(),
      created: new Map(),
      updated: new Map(),
      replayed: new Map(),
      events: [],
    };
    this.newClaimId = idMaker("clm", now);
    this.#snapshot = snapshot;
    this.#allowances = new Map(snapshot.allowances);
    for (const claim of snapshot.claims.values()) this.#index(claim);
  }

  coupon(id: string): Coupon | undefined {
    return this.changes.moves.get(id)?.steps.at(-1) ?? this.#snapshot.coupons.get(id);
  }

  claim(id: string): Claim | undefined {
    const { created, updated } = this.changes;
    return created.get(id) ?? updated.get(id)?.after ?? this.#snapshot.claims.get(id);
  }

  claimByIdempotencyKey(holder: Holder, key: string): Claim | undefined {
    const id = this.#idsByRetry.get(retryOf(holder, key));
    return id === undefined ? undefined : this.claim(id);
  }

  allowance(holder: Holder): Allowance {
    return this.#allowances.get(holderOf(holder)) ?? UNUSED_ALLOWANCE;
  }

  /** The user's allowance before this batch. */
  storedAllowance(holder: Holder): Allowance {
    return this.#snapshot.allowances.get(holderOf(holder)) ?? UNUSED_ALLOWANCE;
  }

  /** Takes one unit from the stock, or gives one back, and returns the coupon as that leaves it. */
  moveStock(coupon: Coupon, units: -1 | 1): Coupon {
    const { id, stock, version, updatedAt, asOf } = coupon;
    const after = { ...coupon, stock: stock + units, version: version + 1 };
    after.updatedAt = Math.max(updatedAt, asOf);
    let move = this.changes.moves.get(id);
    if (!move)
      this.changes.moves.set(id, (move = { before: coupon, steps: [], needs: 0, exact: false }));
    move.steps.push(after);
    move.needs = Math.max(move.needs, move.before.stock - after.stock);
    return after;
  }

  /** Makes the write depend on the coupon's exact version, if the batch has moved its stock. */
  requireExactVersion(couponId: string): void {
    const move = this.changes.moves.get(couponId);
    if (move) move.exact = true;
  }

  create(claim: Claim & { coupon: Coupon }, allowance: Allowance, actor: string): void {
    this.changes.created.set(claim.id, claim);
    this.#allowances.set(holderOf(claim), allowance);
    this.#index(claim);
    const details = { couponVersion: claim.coupon.version };
    this.changes.events.push(claimEvent("claim.created", claim, actor, details));
  }

  apply(claim: Claim, { type, set, details }: Step, actor: string): Claim {
    const { updated, events } = this.changes;
    const after = { ...claim, ...set, version: claim.version + 1 };
    updated.set(claim.id, { before: updated.get(claim.id)?.before ?? claim, after });
    events.push(claimEvent(type, after, actor, details));
    if (after.state === "RETURNED") {
      this.moveStock(this.coupon(claim.couponId) as Coupon, 1);
      this.#allowances.set(holderOf(claim), freeSlot(this.allowance(claim), claim.slot));
    }
    return after;
  }

  replay({ id }: Claim): void {
    const stored = this.#snapshot.claims.get(id);
    if (stored) this.changes.replayed.set(id, stored);
  }

  #index(claim: Claim): void {
    if (claim.idempotencyKey) this.#idsByRetry.set(retryOf(claim, claim.idempotencyKey), claim.id);
  }
}

/** How far other writers had moved a coupon between the snapshot and the write. */
export interface Drift {
  id: string;
  version: number;
  stock: number;
}

/** Corrects the coupons that the answers show, so that each is a state that really existed. */
export function rebase({ moves }: Changes, drifts: Drift[]): void {
  for (const { id, version, stock } of drifts) {
    for (const step of moves.get(id)?.steps ?? []) {
      step.version += version;
      step.stock += stock;
    }
  }
}
