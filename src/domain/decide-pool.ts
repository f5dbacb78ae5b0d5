// What adding and revoking codes do to their coupon.
import type { Coupon } from "./coupon.ts";
import { nextVersion, type Change } from "./decide-edits.ts";
import { couponEvent } from "./event.ts";
import { LIMITS } from "./limits.ts";
import type { Pool } from "./pool.ts";
import { conflict, invalid, type Refusal } from "./result.ts";
import { VERSION_LIMITS } from "./version.ts";

const EMPTY: Pool = { total: 0, unused: 0, handedOutThrough: 0 };

export function refuseAdding(coupon: Coupon, count: number): Refusal | null {
  if (coupon.state === "ARCHIVED") return conflict("ARCHIVED", coupon);
  // Past this version nobody could use the codes.
  if (coupon.version >= VERSION_LIMITS.claim) return conflict("VERSION_LIMIT_REACHED", coupon);
  if ((coupon.pool ?? EMPTY).total + count <= LIMITS.poolSize) return null;
  const message = `names a coupon whose pool would pass the limit of ${LIMITS.poolSize} codes`;
  return invalid("INVALID_INPUT", [{ path: ["couponId"], message }]);
}

export function refuseRevoking(coupon: Coupon): Refusal | null {
  return coupon.version >= VERSION_LIMITS.edit ? conflict("VERSION_LIMIT_REACHED", coupon) : null;
}

export function codesAdded(
  coupon: Coupon,
  actor: string,
  details: { batchId: string; added: number },
): Change {
  const { total, unused, handedOutThrough } = coupon.pool ?? EMPTY;
  const pool = { total: total + details.added, unused: unused + details.added, handedOutThrough };
  return changePool(coupon, pool, "codes.added", actor, details);
}

/** `revoked` counts the codes that were unused, and `revokedUsed` those that keep their claims. */
export function codesRevoked(
  coupon: Coupon,
  actor: string,
  details: { batchId: string | null; revoked: number; revokedUsed: number },
): Change {
  const before = coupon.pool ?? EMPTY;
  const pool = { ...before, unused: before.unused - details.revoked };
  return changePool(coupon, pool, "codes.revoked", actor, details);
}

function changePool(
  coupon: Coupon,
  pool: Pool,
  type: "codes.added" | "codes.revoked",
  actor: string,
  details: object,
): Change {
  const after = nextVersion({ ...coupon, pool }, ["pool"]);
  const counts = { total: pool.total, unused: pool.unused };
  return { after, event: couponEvent(type, after, actor, { ...details, ...counts }) };
}
