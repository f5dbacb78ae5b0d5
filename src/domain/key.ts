import { hash, randomBytes } from "node:crypto";
import type { KeyCaller, KeyRole } from "./caller.ts";
import { isId } from "./id.ts";

export const ROLES = ["ADMIN", "EDITOR", "SERVICE", "READER"] as const;

export interface StoredKey {
  id: string;
  name: string;
  role: Uppercase<KeyRole>;
  createdAt: number;
  revokedAt: number | null;
}

/** Every instance holds the keys that are not revoked, and reads them again each second. */
export const MOST_ACTIVE_KEYS = 1_000;

/** The prefix lets a secret scanner recognise one. */
export const newSecret = (): string => `coupond_${randomBytes(32).toString("hex")}`;

export const looksLikeSecret = (text: string): boolean => /^coupond_[0-9a-f]{64}$/.test(text);

/**
 * Keys are stored and looked up by digest, so the time that a look-up takes says nothing about a
 * key. A secret has 256 random bits, and so needs neither a salt nor a slow hash.
 */
export const digestOf = (secret: string): string => hash("sha256", secret);

export function callerOf({ id, name, role }: Pick<StoredKey, "id" | "name" | "role">): KeyCaller {
  const lower = role.toLowerCase() as KeyRole;
  return { role: lower, actor: `${lower}:${id}`, stored: { id, name } };
}

/** The stored key behind an event's actor. An end user's id may look like a key's, but is none. */
export function keyIdOf(actor: string): string | null {
  const [role, id = ""] = actor.split(":");
  return role !== "user" && isId("key", id) ? id : null;
}
