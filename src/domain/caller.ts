import type { Claim } from "./claim.ts";
import type { Coupon } from "./coupon.ts";
import { Fault } from "./fault.ts";

/** `actor` is how the audit trail names the caller, and is never a secret. */
export type KnownCaller =
  | { role: "admin" | "service"; actor: string }
  | { role: "user"; actor: string; userId: string; expiresAt: number };

export type Caller = KnownCaller | { role: "nobody" };

/** The service itself, when it collects lapsed holds and expired claims. */
export const SYSTEM: KnownCaller = { role: "service", actor: "system" };

export function isKey(caller: Caller): boolean {
  return caller.role === "admin" || caller.role === "service";
}

export function requireKnown(caller: Caller): asserts caller is KnownCaller {
  if (caller.role !== "nobody") return;
  throw new Fault("UNAUTHENTICATED", "Send a key or a token as `Authorization: Bearer ...`.");
}

export function requireKey(caller: Caller): asserts caller is KnownCaller {
  requireKnown(caller);
  if (!isKey(caller)) throw new Fault("FORBIDDEN", "This needs a service key or an admin key.");
}

export function requireAdmin(caller: Caller): asserts caller is KnownCaller {
  requireKnown(caller);
  if (caller.role !== "admin") throw new Fault("FORBIDDEN", "This needs an admin key.");
}

/** The arguments with the user whom they are for. A key names any user, and an end user only themselves. */
export function onBehalfOf<Given extends { userId?: string | null }>(
  caller: KnownCaller,
  given: Given,
): Given {
  if (caller.role !== "user") return given;
  if ((given.userId ?? caller.userId) === caller.userId) return { ...given, userId: caller.userId };
  throw new Fault("FORBIDDEN", "An end user can claim only for themselves: leave out userId.");
}

/** Whether the caller may read and claim the coupon without already holding a claim on it. */
export function canReach(caller: KnownCaller, coupon: Coupon): boolean {
  return caller.role !== "user" || coupon.visibility !== "PRIVATE";
}

export function canSeeClaim(caller: KnownCaller, claim: Claim): boolean {
  return caller.role !== "user" || caller.userId === claim.userId;
}
