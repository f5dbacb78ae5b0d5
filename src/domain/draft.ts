import { freeSlot, takeSlot, UNUSED_ALLOWANCE, type Allowance } from "./allowance.ts";
import { hasBudgets, spend } from "./budget.ts";
import { SYSTEM } from "./caller.ts";
import { noChanges, type Changes } from "./changes.ts";
import type { Claim } from "./claim.ts";
import { poolCodeKey } from "./code.ts";
import { copyCoupon, hasCounters, type Coupon } from "./coupon.ts";
import { claimEvent } from "./event.ts";
import { Rejection } from "./fault.ts";
import { countClaim, countUserClaim, type UserCounts } from "./period-limit.ts";
import type { Pool, PoolCode } from "./pool.ts";
import { ClaimIndex, holderOf, type Holder, type Snapshot } from "./snapshot.ts";
import { giveBack, movesMoney, stepIfDue, type Step } from "./transitions.ts";
import type { Usage } from "./usage.ts";

/** A snapshot with a batch's changes so far laid over it, so that each request sees the last one's. */
export class Draft {
  readonly snapshot: Snapshot;
  readonly changes: Changes;
  readonly #stored: ClaimIndex;
  readonly #changed = new ClaimIndex();
  readonly #allowances = new Map<string, Allowance>();
  readonly #userCounts = new Map<string, UserCounts>();
  readonly #nextCodes = new Map<string, IterableIterator<PoolCode>>();
  readonly #unexamined = new Map<string, IterableIterator<string>>();

  /** Drafts of one snapshot can share its index. */
  constructor(snapshot: Snapshot, index = new ClaimIndex(snapshot.claims.values())) {
    this.snapshot = snapshot;
    this.#stored = index;
    this.changes = noChanges(snapshot.now);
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

  userCounts(holder: Holder): UserCounts {
    const key = holderOf(holder);
    return this.#userCounts.get(key) ?? this.snapshot.userCounts.get(key) ?? {};
  }

  poolCode(key: string): PoolCode | undefined {
    return this.changes.poolCodes.get(key)?.after ?? this.snapshot.poolCodes.get(key);
  }

  /** Makes the write depend on the coupon's exact version, if the batch has moved its stock. */
  requireExactVersion(couponId: string): void {
    const move = this.changes.moves.get(couponId);
    if (move) move.exact = true;
  }

  /**
   * Takes a unit of the stock, of the period limits and of the user's allowance for a claim that is
   * not stored yet, and the pool code that was typed or else one to hand out.
   */
  create(claim: Claim, actor: string, typedKey?: string): void {
    const coupon = this.#moveStock(claim, -1);
    claim.coupon = coupon;
    if (typedKey) this.#takeCode(claim, coupon, this.poolCode(typedKey) as PoolCode);
    else if (coupon.handsOutCodes) this.#handOutCode(claim, coupon);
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

  apply(claim: Claim, step: Step, actor: string): Claim {
    const { created, updated, events } = this.changes;
    const after = { ...claim, ...step.set, version: claim.version + 1 };
    if (created.has(claim.id)) created.set(claim.id, after);
    else updated.set(claim.id, { before: updated.get(claim.id)?.before ?? claim, after });
    this.#changed.add(after);

    let { details } = step;
    const returnedTo = after.state === "RETURNED" ? this.#takeBack(claim) : undefined;
    if (movesMoney(step) && hasBudgets(this.couponOf(claim))) {
      const coupon = returnedTo ?? this.#nextState(claim.couponId, 0);
      coupon.usage = spend(coupon.usage as Usage, claim, after);
      if (!returnedTo) details = Object.assign({}, details, { couponVersion: coupon.version });
      if (after.coupon) after.coupon = coupon;
    } else if (movesMoney(step)) this.changes.mustHaveNoBudget.add(claim.couponId);
    events.push(claimEvent(step.type, after, actor, details));

    // A claim that was issued for one order is never offered to another.
    const isOrphaned = after.belongsToOrder && after.state === "AVAILABLE";
    return isOrphaned ? this.apply(after, giveBack(after), actor) : after;
  }

  /** Takes the step that is due for the first of the claims that has one. */
  collectOne(claims: Iterable<Claim>): boolean {
    for (const claim of claims) {
      const step = stepIfDue(claim, this.couponOf(claim));
      if (!step) continue;
      this.apply(claim, step, SYSTEM.actor);
      return true;
    }
    return false;
  }

  replay({ id }: Claim): void {
    const stored = this.snapshot.claims.get(id);
    if (stored) this.changes.replayed.set(id, stored);
  }

  /** Undoes `create`. A coupon that hands out codes has shown this one, so it never takes it back. */
  #takeBack(claim: Claim): Coupon {
    const coupon = this.#moveStock(claim, 1);
    this.#allowances.set(holderOf(claim), freeSlot(this.allowance(claim), claim.slot));
    const key = !coupon.handsOutCodes && claim.poolCode && poolCodeKey(claim.poolCode);
    const code = key && this.poolCode(key);
    if (code) this.#giveCode(coupon, code, null);
    return coupon;
  }

  #handOutCode(claim: Claim, coupon: Coupon): void {
    const codes =
      this.#nextCodes.get(coupon.id) ?? this.snapshot.nextCodes.get(coupon.id)?.values();
    if (codes) this.#nextCodes.set(coupon.id, codes);
    for (const code of codes ?? []) {
      // An earlier request of this batch may have typed it.
      if (this.changes.poolCodes.has(code.key)) continue;
      coupon.pool = { ...(coupon.pool as Pool), handedOutThrough: code.position };
      return this.#takeCode(claim, coupon, code);
    }
    throw new Rejection(`The pool of ${coupon.id} has fewer unused codes than its count says.`);
  }

  #takeCode(claim: Claim, coupon: Coupon, code: PoolCode): void {
    claim.poolCode = code.code;
    this.#giveCode(coupon, code, claim.id);
  }

  #giveCode(coupon: Coupon, code: PoolCode, claimId: string | null): void {
    const { poolCodes } = this.changes;
    const before = poolCodes.get(code.key)?.before ?? code;
    poolCodes.set(code.key, { before, after: { ...code, claimId } });
    const pool = coupon.pool as Pool;
    if (!code.revoked) coupon.pool = { ...pool, unused: pool.unused + (claimId ? -1 : 1) };
  }

  #moveStock(claim: Claim, units: -1 | 1): Coupon {
    const coupon = this.#nextState(claim.couponId, units);
    if (!coupon.usage?.periods.length) return coupon;
    const taken = units === 1 ? -1 : 1;
    coupon.usage = { ...coupon.usage, periods: countClaim(coupon, claim.claimedAt, taken) };
    const counts = countUserClaim(this.userCounts(claim), coupon, claim.claimedAt, taken);
    this.#userCounts.set(holderOf(claim), counts);
    return coupon;
  }

  /** The coupon's next version, which its caller may go on to fill in. */
  #nextState(id: string, units: -1 | 0 | 1): Coupon {
    const before = this.snapshot.coupons.get(id) as Coupon;
    // The pool and the usage are written whole, so they must not have moved since they were read.
    const exact = hasCounters(before);
    const move = this.changes.moves.get(id) ?? { before, states: [], needs: 0, exact };
    const after = copyCoupon(move.states.at(-1) ?? before);
    after.stock += units;
    after.version += 1;
    after.updatedAt = Math.max(before.updatedAt, before.asOf);
    if (move.states.push(after) === 1) this.changes.moves.set(id, move);
    move.needs = Math.max(move.needs, before.stock - after.stock);
    return after;
  }
}
