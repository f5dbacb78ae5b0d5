import { UpdateCouponDocument, type CouponDetailsFragment } from "../api/operations.generated.ts";
import { refresh } from "../api/read.ts";
import { accepted, send } from "../api/write.ts";
import { settingsOf, type Setting } from "../words/settings.ts";
import { fieldsOf, merge, type Patch } from "./changes.ts";

export interface Conflict {
  theirs: CouponDetailsFragment;
  mine: Patch;
  clashes: Setting[];
}

/** Resolves with null once the patch is saved, or with the choice that a person has to make. */
export async function saveEdit(
  original: CouponDetailsFragment,
  patch: Patch,
): Promise<Conflict | null> {
  if (fieldsOf(patch).length === 0) return null;
  const { id, version: expectedVersion } = original;
  const result = await send(UpdateCouponDocument, { id, expectedVersion, patch }).finally(refresh);

  const isOutdated = result.__typename === "ConflictError" && result.code === "VERSION_CONFLICT";
  const theirs = isOutdated && result.current?.__typename === "Coupon" && result.current;
  if (!theirs) {
    accepted(result);
    return null;
  }
  const { rest, clashes } = merge(settingsOf(original), settingsOf(theirs), patch);
  return clashes.length > 0 ? { theirs, mine: rest, clashes } : saveEdit(theirs, rest);
}
