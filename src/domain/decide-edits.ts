import { isDeepStrictEqual } from "node:util";
import { remaining } from "./budget.ts";
import { couponCodeKey } from "./code.ts";
import {
  issued,
  scheduleProblems,
  type Coupon,
  type CouponSettings,
  type CouponState,
} from "./coupon.ts";
import { discountProblems, mergeDiscount, type DiscountPatch } from "./discount.ts";
import { couponEvent, describeSettings, type AuditEvent } from "./event.ts";
import { invalid, notFound, type CouponResult, type Refusal } from "./result.ts";
import { setsLimits, usageFor, type Recount } from "./usage.ts";
import { checkCouponVersion, couponConflict, VERSION_LIMITS, type Expectation } from "./version.ts";

/** Either a patch or a change of state. */
export interface Edit {
  id: string;
  actor: string;
  expectation: Expectation;
  patch?: Partial<Omit<CouponSettings, "discount">> & { discount?: DiscountPatch };
  state?: CouponState;
  /** With a pause: stop new holds and redemptions too. */
  redemptions?: boolean;
}

interface EditSnapshot {
  /** Those to edit, and the archived ones whose codes are asked for. */
  coupons: ReadonlyMap<string, Coupon>;
  /** Of the code keys that the edits ask for, those in use, with their coupons' ids. */
  codeOwners: ReadonlyMap<string | null, string>;
  /** For the coupons whose period limits, time zone or budgets are edited. */
  recounts: ReadonlyMap<string, Recount>;
}

/** An edit's settings as they would be stored, with the usage that follows from them. */
type Patch = Partial<CouponSettings & Pick<Coupon, "usage">>;

export interface EditDecision {
  results: CouponResult[];
  changes: { before: Coupon; after: Coupon }[];
  events: AuditEvent[];
}

const STATE_EVENTS = {
  OPEN: "coupon.resumed",
  PAUSED: "coupon.paused",
  ARCHIVED: "coupon.archived",
} as const;

/** Answers the edits as if they came one after another, so a later one sees an earlier one. */
export function decideEdits(snapshot: EditSnapshot, edits: Edit[]): EditDecision {
  const coupons = new Map(snapshot.coupons);
  const codeOwners = new Map(snapshot.codeOwners);
  const events: AuditEvent[] = [];

  function record(before: Coupon, { after, event }: Change): Coupon {
    events.push(event);
    coupons.set(after.id, after);
    codeOwners.delete(couponCodeKey(before.code));
    codeOwners.set(couponCodeKey(after.code), after.id);
    return after;
  }

  const results = edits.map((edit): CouponResult => {
    const coupon = coupons.get(edit.id);
    if (!coupon) return notFound("id", "coupon");
    const patch = mergePatch(coupon, edit, snapshot.recounts.get(coupon.id));
    const code = couponCodeKey(patch.code);
    const ownerId = code && code !== couponCodeKey(coupon.code) ? codeOwners.get(code) : undefined;
    const owner = ownerId === undefined ? undefined : coupons.get(ownerId);
    const isCodeTaken = ownerId !== undefined && owner?.state !== "ARCHIVED";
    const refusal = refuse(coupon, edit, patch, isCodeTaken);
    if (refusal) return refusal;

    if (owner) record(owner, yieldCode(owner, edit.actor));
    const change = edit.state
      ? changeState(coupon, edit.state, edit)
      : applyPatch(coupon, patch, edit.actor);
    return { kind: "coupon", coupon: change ? record(coupon, change) : coupon };
  });

  const changes = [...snapshot.coupons.values()]
    .map((before) => ({ before, after: coupons.get(before.id) ?? before }))
    .filter(({ before, after }) => after !== before);
  return { results, changes, events };
}

/** Takes the promo code from an archived coupon, for a coupon that has asked for it. */
export function yieldCode(archived: Coupon, actor: string): Change {
  return applyPatch(archived, { code: null }, actor) as Change;
}

function mergePatch(coupon: Coupon, { patch = {} }: Edit, recount: Recount | undefined): Patch {
  const { discount, ...rest } = patch;
  const merged: Patch = rest;
  if (discount) merged.discount = mergeDiscount(coupon.discount, discount);
  if (setsLimits(rest)) merged.usage = usageFor({ ...coupon, ...rest }, coupon.asOf, recount);
  return merged;
}

function refuse(
  coupon: Coupon,
  edit: Edit,
  { usage, ...patch }: Patch,
  isCodeTaken: boolean,
): Refusal | null {
  const { state, expectation } = edit;
  const problems = [
    ...(patch.discount ? discountProblems(patch.discount) : []).map(({ path, message }) => ({
      path: ["discount", ...path],
      message,
    })),
    ...scheduleProblems({ ...coupon, ...patch }),
  ];
  if (problems.length > 0) {
    const inPatch = problems.map(({ path, message }) => ({ path: ["patch", ...path], message }));
    return invalid("INVALID_INPUT", inPatch);
  }
  // An archived coupon's claims are still good, so their redemptions can be paused and resumed.
  const isOfRedemptions = edit.redemptions || (state === "OPEN" && coupon.redemptionsPaused);
  if (coupon.state === "ARCHIVED" && state !== "ARCHIVED" && !isOfRedemptions) {
    return couponConflict("ARCHIVED", coupon, expectation);
  }
  if (coupon.version >= VERSION_LIMITS.edit) {
    return couponConflict("VERSION_LIMIT_REACHED", coupon, expectation);
  }
  if ((patch.quantity ?? Infinity) < issued(coupon)) {
    return couponConflict("QUANTITY_BELOW_ISSUED", coupon, expectation);
  }
  const overspent = usage?.budgets.find((budget) => remaining(budget) < 0);
  if (overspent) {
    const { currency, spent, held } = overspent;
    const message = `The ${currency} budget cannot be less than the ${spent + held} that is already spent or held.`;
    return { ...couponConflict("BUDGET_EXHAUSTED", coupon, expectation), message };
  }
  if (isCodeTaken) return couponConflict("CODE_TAKEN", coupon, expectation);
  return checkCouponVersion(coupon, expectation, state ? null : Object.keys(patch));
}

export interface Change {
  after: Coupon;
  event: AuditEvent;
}

function changeState(coupon: Coupon, state: CouponState, edit: Edit): Change | null {
  // Only a resume lets redemptions go on, so a second, plain pause cannot undo an emergency stop.
  const redemptionsPaused = state !== "OPEN" && (coupon.redemptionsPaused || !!edit.redemptions);
  const isArchived = coupon.state === "ARCHIVED";
  if (redemptionsPaused === coupon.redemptionsPaused && (isArchived || coupon.state === state)) {
    return null;
  }
  const next = { ...coupon, state: isArchived ? coupon.state : state, redemptionsPaused };
  const after = nextVersion(next, ["status"]);
  if (isArchived) {
    const details = { from: { redemptionsPaused: !redemptionsPaused }, to: { redemptionsPaused } };
    return { after, event: couponEvent("coupon.updated", after, edit.actor, details) };
  }
  const details = edit.redemptions ? { redemptions: true } : {};
  return { after, event: couponEvent(STATE_EVENTS[state], after, edit.actor, details) };
}

function applyPatch(coupon: Coupon, patch: Patch, actor: string): Change | null {
  const { usage, ...settings } = patch;
  const fields = (Object.keys(settings) as (keyof CouponSettings)[]).filter(
    (field) => !isDeepStrictEqual(patch[field], coupon[field]),
  );
  if (fields.length === 0) return null;

  const stock = (patch.quantity ?? coupon.quantity) - issued(coupon);
  const after = nextVersion({ ...coupon, ...patch, stock }, fields);
  const details = { from: describeSettings(coupon, fields), to: describeSettings(after, fields) };
  return { after, event: couponEvent("coupon.updated", after, actor, details) };
}

export function nextVersion(coupon: Coupon, editedFields: string[]): Coupon {
  const version = coupon.version + 1;
  const edited = Object.fromEntries(editedFields.map((field) => [field, version]));
  const fieldVersions = { ...coupon.fieldVersions, ...edited };
  return { ...coupon, version, fieldVersions, updatedAt: coupon.asOf };
}
