import type { Caller, KnownCaller } from "../domain/caller.ts";
import { Fault } from "../domain/fault.ts";
import { digestOf, looksLikeSecret } from "../domain/key.ts";
import type { ActiveKeys } from "../services/keys/active-keys.ts";
import type { VerifyToken } from "./tokens.ts";

/** Takes an Authorization header. No credential is nobody; a bad one is a fault. */
export type Authenticate = (authorization: string | undefined) => Caller | Promise<Caller>;

interface EnvironmentKeys {
  admin: string[];
  service: string[];
}

export const NOBODY: Caller = { role: "nobody" };

export function createAuthenticator(
  keys: EnvironmentKeys,
  stored: Pick<ActiveKeys, "find">,
  verifyToken: VerifyToken | undefined,
): Authenticate {
  const holders = new Map<string, KnownCaller>();
  for (const role of ["admin", "service"] as const) {
    for (const digest of keys[role].map(digestOf)) {
      holders.set(digest, { role, actor: `${role}:${digest.slice(0, 8)}` });
    }
  }

  return (authorization) => {
    if (!authorization) return NOBODY;
    const credential = /^Bearer +(\S+)$/i.exec(authorization)?.[1];
    if (!credential)
      throw new Fault("UNAUTHENTICATED", "Authorization must be `Bearer` and a key or token.");

    const digest = digestOf(credential);
    const holder = holders.get(digest);
    if (holder) return holder;
    if (looksLikeSecret(credential)) return stored.find(digest);
    if (verifyToken && credential.startsWith("ey")) return verifyToken(credential);
    throw new Fault(
      "UNAUTHENTICATED",
      "The credential is neither a key nor a token that this service accepts.",
    );
  };
}
