import { insertKey, listKeys, markRevoked } from "../../db/keys.ts";
import { authorise, type Caller, type KeyCaller, type KeyRole } from "../../domain/caller.ts";
import { isId, newId } from "../../domain/id.ts";
import { keyInput } from "../../domain/input/administration.ts";
import { check } from "../../domain/input/check.ts";
import { digestOf, MOST_ACTIVE_KEYS, newSecret, type StoredKey } from "../../domain/key.ts";
import { asContended, invalid, isRefusal, notFound, type KeyResult } from "../../domain/result.ts";
import type { Services } from "../services.ts";

const TOO_MANY_KEYS = invalid("INVALID_INPUT", [
  {
    path: ["name"],
    message: `would be one more than the limit of ${MOST_ACTIVE_KEYS} active keys: revoke one first`,
  },
]);

export async function createKey(
  { db }: Pick<Services, "db">,
  caller: Caller,
  given: { name: string; role: string },
): Promise<KeyResult> {
  authorise(caller, "administer");
  const input = check(keyInput, given);
  if (isRefusal(input)) return input;

  const secret = newSecret();
  return insertKey(db, { ...input, id: newId("key", Date.now()), digest: digestOf(secret) }).then(
    (key) => (key ? { kind: "key", key, secret } : TOO_MANY_KEYS),
    asContended,
  );
}

export async function revokeKey(
  { db, activeKeys }: Pick<Services, "db" | "activeKeys">,
  caller: Caller,
  given: { id: string },
): Promise<KeyResult> {
  authorise(caller, "administer");
  const id = given.id.trim();
  const key = isId("key", id) && (await markRevoked(db, id).catch(asContended));
  if (!key) return notFound("id", "key");
  if (isRefusal(key)) return key;
  // Stops it here at once. If this read fails, the key still stops when the copy's lease runs out.
  await activeKeys.refresh().catch(() => undefined);
  return { kind: "key", key, secret: null };
}

export function findKeys({ db }: Pick<Services, "db">, caller: Caller): Promise<StoredKey[]> {
  authorise(caller, "administer");
  return listKeys(db);
}

export function describeViewer(caller: Caller): {
  role: Uppercase<KeyRole>;
  name: string | null;
  keyId: string | null;
} {
  // Every key may, and no end user.
  authorise(caller, "readReports");
  const { role, stored } = caller as KeyCaller;
  return {
    role: role.toUpperCase() as Uppercase<KeyRole>,
    name: stored?.name ?? null,
    keyId: stored?.id ?? null,
  };
}
