import type { Claim } from "./claim.ts";
import type { Coupon } from "./coupon.ts";
import { Fault } from "./fault.ts";

export type KeyRole = "admin" | "editor" | "service" | "reader";

export interface KeyCaller {
  role: KeyRole;
  actor: string;
  /** Absent for a key in the environment. */
  stored?: { id: string; name: string };
}

/** `actor` is how the audit trail names the caller, and is never a secret. */
export type KnownCaller =
  KeyCaller | { role: "user"; actor: string; userId: string; expiresAt: number };

export type Caller = KnownCaller | { role: "nobody" };

/** The service itself, when it collects lapsed holds and expired claims. */
export const SYSTEM: KnownCaller = { role: "service", actor: "system" };

/** Whoever runs a command, and so already has the database. */
export const COMMAND: KnownCaller = { role: "admin", actor: "command" };

/** The roles that may do each kind of thing. Any known caller may read the coupons that they can reach. */
const PERMISSIONS = {
  /** Make, give back and read claims, and check codes. An end user, only their own. */
  claim: ["admin", "editor", "service", "user"],
  checkout: ["admin", "service"],
  /** Change coupons and their pools, list a pool's codes, and revoke or extend claims. */
  edit: ["admin", "editor"],
  readEvents: ["admin", "editor", "service"],
  /** Statistics, metrics, budgets, the counts of pools, and metadata. */
  readReports: ["admin", "editor", "service", "reader"],
  /** Manage keys and erase users. */
  administer: ["admin"],
} satisfies Record<string, KnownCaller["role"][]>;

export type Permission = keyof typeof PERMISSIONS;

export function isKey({ role }: Caller): boolean {
  return role !== "user" && role !== "nobody";
}

export function storedKeyId(caller: Caller): string | undefined {
  return "stored" in caller ? caller.stored?.id : undefined;
}

export function may({ role }: Caller, permission: Permission): boolean {
  return (PERMISSIONS[permission] as string[]).includes(role);
}

export function requireKnown(caller: Caller): asserts caller is KnownCaller {
  if (caller.role !== "nobody") return;
  throw new Fault("UNAUTHENTICATED", "Send a key or a token as `Authorization: Bearer ...`.");
}

export function authorise(caller: Caller, permission: Permission): asserts caller is KnownCaller {
  requireKnown(caller);
  if (may(caller, permission)) return;
  const roles = PERMISSIONS[permission].filter((role) => role !== "user").join(" or ");
  throw new Fault("FORBIDDEN", `This needs a key whose role is ${roles}.`);
}

/** The arguments with the user whom they are for. A key names any user, and an end user only themselves. */
export function onBehalfOf<Given extends { userId?: string | null }>(
  caller: KnownCaller,
  given: Given,
): Given {
  if (caller.role !== "user") return given;
  const { userId } = caller;
  if ((given.userId ?? userId) === userId) return Object.assign({}, given, { userId });
  throw new Fault("FORBIDDEN", "An end user can claim only for themselves: leave out userId.");
}

/** Whether the caller may read and claim the coupon without already holding a claim on it. */
export function canReach(caller: KnownCaller, coupon: Coupon): boolean {
  return caller.role !== "user" || coupon.visibility !== "PRIVATE";
}

export function canSeeClaim(caller: KnownCaller, claim: Claim): boolean {
  return caller.role === "user" ? caller.userId === claim.userId : may(caller, "claim");
}
