import { isDeepStrictEqual } from "node:util";
import { couponCodeKey } from "./code.ts";
import {
  issued,
  scheduleProblems,
  type Coupon,
  type CouponSettings,
  type CouponState,
} from "./coupon.ts";
import { couponEvent, describeSettings, type AuditEvent } from "./event.ts";
import { invalid, notFound, type CouponResult, type Refusal } from "./result.ts";
import { checkCouponVersion, couponConflict, VERSION_LIMITS, type Expectation } from "./version.ts";

/** Either a patch or a change of state. */
export interface Edit {
  id: string;
  actor: string;
  expectation: Expectation;
  patch?: Partial<CouponSettings>;
  state?: CouponState;
}

interface EditSnapshot {
  coupons: ReadonlyMap<string, Coupon>;
  /** Of the code keys that the edits ask for, those in use. */
  takenCodes: ReadonlySet<string | null>;
}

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
  const takenCodes = new Set(snapshot.takenCodes);
  const events: AuditEvent[] = [];

  const results = edits.map((edit): CouponResult => {
    const coupon = coupons.get(edit.id);
    if (!coupon) return notFound("id", "coupon");
    const refusal = refuse(coupon, edit, takenCodes);
    if (refusal) return refusal;

    const change = edit.state ? changeState(coupon, edit.state, edit) : applyPatch(coupon, edit);
    if (!change) return { kind: "coupon", coupon };
    events.push(change.event);
    coupons.set(coupon.id, change.after);
    takenCodes.delete(couponCodeKey(coupon.code));
    takenCodes.add(couponCodeKey(change.after.code));
    return { kind: "coupon", coupon: change.after };
  });

  const changes = [...snapshot.coupons.values()]
    .map((before) => ({ before, after: coupons.get(before.id) ?? before }))
    .filter(({ before, after }) => after !== before);
  return { results, changes, events };
}

function refuse(coupon: Coupon, edit: Edit, takenCodes: Set<string | null>): Refusal | null {
  const { patch = {}, state, expectation } = edit;
  const problems = scheduleProblems({ ...coupon, ...patch });
  if (problems.length > 0) {
    const inPatch = problems.map(({ path, message }) => ({ path: ["patch", ...path], message }));
    return invalid("INVALID_INPUT", inPatch);
  }
  if (coupon.state === "ARCHIVED" && state !== "ARCHIVED") {
    return couponConflict("ARCHIVED", coupon, expectation);
  }
  if (coupon.version >= VERSION_LIMITS.edit) {
    return couponConflict("VERSION_LIMIT_REACHED", coupon, expectation);
  }
  if ((patch.quantity ?? Infinity) < issued(coupon)) {
    return couponConflict("QUANTITY_BELOW_ISSUED", coupon, expectation);
  }
  const code = couponCodeKey(patch.code);
  if (code && code !== couponCodeKey(coupon.code) && takenCodes.has(code)) {
    return couponConflict("CODE_TAKEN", coupon, expectation);
  }
  return checkCouponVersion(coupon, expectation, state ? null : Object.keys(patch));
}

interface Change {
  after: Coupon;
  event: AuditEvent;
}

function changeState(coupon: Coupon, state: CouponState, { actor }: Edit): Change | null {
  if (coupon.state === state) return null;
  const after = nextVersion({ ...coupon, state }, ["status"]);
  return { after, event: couponEvent(STATE_EVENTS[state], after, actor, {}) };
}

function applyPatch(coupon: Coupon, { patch = {}, actor }: Edit): Change | null {
  const fields = (Object.keys(patch) as (keyof CouponSettings)[]).filter(
    (field) => !isDeepStrictEqual(patch[field], coupon[field]),
  );
  if (fields.length === 0) return null;

  const stock = (patch.quantity ?? coupon.quantity) - issued(coupon);
  const after = nextVersion({ ...coupon, ...patch, stock }, fields);
  const details = { from: describeSettings(coupon, fields), to: describeSettings(after, fields) };
  return { after, event: couponEvent("coupon.updated", after, actor, details) };
}

function nextVersion(coupon: Coupon, editedFields: string[]): Coupon {
  const version = coupon.version + 1;
  const edited = Object.fromEntries(editedFields.map((field) => [field, version]));
  const fieldVersions = { ...coupon.fieldVersions, ...edited };
  return { ...coupon, version, fieldVersions, updatedAt: coupon.asOf };
}
