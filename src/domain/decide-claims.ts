import { held, takeSlot } from "./allowance.ts";
import { canReach, canSeeClaim, type KnownCaller } from "./caller.ts";
import type { Claim } from "./claim.ts";
import { newClaimCode } from "./code.ts";
import { couponStatus, type Coupon } from "./coupon.ts";
import { Draft, type Changes, type Snapshot } from "./draft.ts";
import { conflict, isRefusal, notFound, rolledBack } from "./result.ts";
import type { ClaimResult, Conflict, ConflictCode } from "./result.ts";
import type { Transition } from "./transitions.ts";
import { checkClaimVersion, checkCouponVersion, couponConflict, isExact } from "./version.ts";
import { VERSION_LIMITS, type Expectation } from "./version.ts";

/** Asks for a new claim. */
export interface IssueRequest {
  kind: "issue";
  caller: KnownCaller;
  couponId: string;
  userId: string;
  idempotencyKey: string | null;
  expectation: Expectation;
}

/** Asks for one step in the life of a claim that exists. */
export interface TransitionRequest {
  kind: "transition";
  caller: KnownCaller;
  claimId: string;
  transition: Transition;
  expectation: Expectation;
}

export type ClaimRequest = IssueRequest | TransitionRequest;

export interface Decision {
  /** One for each request, in order. They stand only once the changes are written. */
  results: ClaimResult[];
  changes: Changes;
}

/** The terms that a shopper saw and that a claim freezes. */
const OFFER = ["discount", "redeemBy", "claimLifetimeSeconds"];
const NO_ORDERS: readonly string[] = [];

/** Answers the requests as if they came one after another. Every change to a claim is decided here. */
export function decide(snapshot: Snapshot, requests: ClaimRequest[]): Decision {
  const draft = new Draft(snapshot);
  const results = requests.map((request) =>
    request.kind === "issue" ? issue(draft, request) : transition(draft, request),
  );
  return { results, changes: draft.changes };
}

/** The decision for an atomic call in which an item was refused: only earlier calls' claims stand. */
export function rollBack(
  snapshot: Snapshot,
  requests: ClaimRequest[],
  { results }: Decision,
): Decision {
  const draft = new Draft(snapshot);
  const undone = results.map((result, n) => {
    if (!isRefusal(result) && snapshot.claims.has(result.claim.id)) {
      return replay(draft, result.claim);
    }
    const request = requests[n];
    return rolledBack(
      result,
      request?.kind === "issue" ? draft.coupon(request.couponId) : undefined,
    );
  });
  return { results: undone, changes: draft.changes };
}

function issue(draft: Draft, request: IssueRequest): ClaimResult {
  const { caller, couponId, idempotencyKey, expectation } = request;
  const first = idempotencyKey && draft.claimByIdempotencyKey(request, idempotencyKey);
  if (first) return replay(draft, first);

  const coupon = draft.coupon(couponId);
  if (!coupon || !canReach(caller, coupon)) return notFound("couponId", "coupon");
  const allowance = draft.allowance(request);
  const code = obstacleToIssue(coupon, held(allowance));
  const refusal = code
    ? couponConflict(code, coupon, expectation)
    : checkCouponVersion(coupon, expectation, OFFER);
  if (refusal) {
    if (!survivesDrift(draft, request, refusal)) draft.requireExactVersion(couponId);
    return refusal;
  }

  const [slot, rest] = coupon.perUserLimit === null ? [null, allowance] : takeSlot(allowance);
  const claim = newClaim(draft.newClaimId(), request, draft.moveStock(coupon, -1), slot);
  draft.create(claim, rest, caller.actor);
  if (isExact(expectation)) draft.requireExactVersion(couponId);
  return { kind: "claim", claim, replayed: false };
}

function obstacleToIssue(coupon: Coupon, held: number): ConflictCode | null {
  const status = couponStatus(coupon);
  if (status === "SCHEDULED") return "NOT_STARTED";
  if (status !== "ACTIVE") return status;
  if (held >= (coupon.perUserLimit ?? Infinity)) return "USER_LIMIT_REACHED";
  return coupon.version >= VERSION_LIMITS.claim ? "VERSION_LIMIT_REACHED" : null;
}

/**
 * Whether a refusal that follows this batch's own claims is true even if other writers move the stock
 * before the write. A user's limit is, if the stored claims alone fill it, or the batch's alone.
 */
function survivesDrift(draft: Draft, request: IssueRequest, { code }: Conflict): boolean {
  if (code !== "USER_LIMIT_REACHED") return false;
  const stored = held(draft.storedAllowance(request));
  return stored === 0 || stored === held(draft.allowance(request));
}

function newClaim(
  id: string,
  { userId, idempotencyKey }: IssueRequest,
  coupon: Coupon,
  slot: number | null,
): Claim & { coupon: Coupon } {
  const { asOf: now, redeemBy, claimLifetimeSeconds } = coupon;
  const expiry = Math.min(redeemBy ?? Infinity, now + (claimLifetimeSeconds ?? Infinity) * 1000);
  return {
    id,
    version: 1,
    couponId: coupon.id,
    userId,
    code: newClaimCode(),
    idempotencyKey,
    slot,
    discount: coupon.discount,
    claimedAt: now,
    expiresAt: expiry === Infinity ? null : expiry,
    state: "AVAILABLE",
    reservation: null,
    redemption: null,
    releasedOrders: NO_ORDERS,
    reversedOrders: NO_ORDERS,
    asOf: now,
    coupon,
  };
}

function transition(draft: Draft, request: TransitionRequest): ClaimResult {
  const { caller, claimId, expectation } = request;
  const claim = draft.claim(claimId);
  if (!claim || !canSeeClaim(caller, claim)) return notFound("id", "claim");

  const step = request.transition(claim);
  if (step === "REPLAY") return replay(draft, claim);
  if (typeof step === "string") return conflict(step, claim);
  if ("problems" in step) return step;
  const { version } = draft.coupon(claim.couponId) as Coupon;
  if (step.set.state === "RETURNED" && version >= VERSION_LIMITS.cancellation) {
    return conflict("VERSION_LIMIT_REACHED", claim);
  }
  const stale = checkClaimVersion(claim, expectation);
  return stale ?? { kind: "claim", claim: draft.apply(claim, step, caller.actor), replayed: false };
}

function replay(draft: Draft, claim: Claim): ClaimResult {
  draft.replay(claim);
  return { kind: "claim", claim, replayed: true };
}
