import type { Claim } from "./claim.ts";
import type { Coupon } from "./coupon.ts";
import { conflict, type Conflict, type ConflictCode } from "./result.ts";

type VersionMatch = "EXACT" | "COMPATIBLE" | "ANY";

/** What a write's author believes about the version. */
export interface Expectation {
  expectedVersion?: number | null;
  match?: VersionMatch | null;
  /** The resource's versions that an If-Match header names. */
  ifMatch?: number[];
}

/**
 * The version of a coupon at which each kind of change is refused. A version is a 32-bit integer, so
 * claims stop first, and leave room for cancellations and then for a pause or an edit.
 */
export const VERSION_LIMITS = {
  claim: 2 ** 31 - 20_000_000,
  cancellation: 2 ** 31 - 1_000_000,
  edit: 2 ** 31 - 1,
};

/** The versions that the write may build on, or null if any will do. */
function expectedVersions({ expectedVersion, match, ifMatch }: Expectation): number[] | null {
  const named = match === "ANY" ? null : (expectedVersion ?? null);
  if (ifMatch) return ifMatch.filter((version) => named === null || version === named);
  return named === null ? null : [named];
}

export function isBlind(expectation: Expectation): boolean {
  return expectation.match !== "ANY" && expectedVersions(expectation) === null;
}

/** Whether the write holds to a version that any stock movement would outdate. */
export function isExact(expectation: Expectation): boolean {
  return expectation.match !== "COMPATIBLE" && expectedVersions(expectation) !== null;
}

function editedSince(coupon: Coupon, version: number): string[] {
  return Object.entries(coupon.fieldVersions)
    .filter(([, editedAt]) => editedAt > version)
    .map(([field]) => field)
    .sort();
}

/** A refusal that says what has been edited since the version its author saw. */
export function couponConflict(
  code: ConflictCode,
  coupon: Coupon,
  expectation: Expectation,
): Conflict {
  const seen = expectedVersions(expectation);
  return conflict(code, coupon, seen?.length ? editedSince(coupon, Math.max(...seen)) : []);
}

/** `dependsOn` is what must be unedited for COMPATIBLE; null if the write offers only EXACT. */
export function checkCouponVersion(
  coupon: Coupon,
  expectation: Expectation,
  dependsOn: readonly string[] | null,
): Conflict | null {
  const seen = expectedVersions(expectation);
  if (seen === null || seen.includes(coupon.version)) return null;

  const past = seen.filter((version) => version < coupon.version);
  const edited = editedSince(coupon, Math.max(...past));
  const compatible = past.length > 0 && dependsOn?.every((field) => !edited.includes(field));
  if (compatible && expectation.match === "COMPATIBLE") return null;

  const refusal = couponConflict("VERSION_CONFLICT", coupon, expectation);
  const cause = edited.length > 0 ? "It has been edited since." : "Only its stock has moved since.";
  const remedy = compatible ? " To go ahead in spite of that, send match: COMPATIBLE." : "";
  const why = past.length > 0 ? ` ${cause}${remedy}` : "";
  return { ...refusal, message: `${mismatch("coupon", coupon.version, seen)}${why}` };
}

export function checkClaimVersion(claim: Claim, expectation: Expectation): Conflict | null {
  const seen = expectedVersions(expectation);
  if (seen === null || seen.includes(claim.version)) return null;
  const changedFields = seen.some((version) => version < claim.version) ? ["status"] : [];
  const message = mismatch("claim", claim.version, seen);
  return { ...conflict("VERSION_CONFLICT", claim, changedFields), message };
}

function mismatch(noun: string, version: number, seen: number[]): string {
  return `The ${noun} is at version ${version}, not ${seen.join(" or ") || "the one named"}.`;
}
