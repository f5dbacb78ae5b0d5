import DataLoader from "dataloader";
import { LRUCache } from "lru-cache/raw";
import type { Session } from "../../db/database.ts";
import { readKeyNames } from "../../db/keys.ts";
import { keyIdOf, MOST_ACTIVE_KEYS } from "../../domain/key.ts";

/** The name of the stored key behind an event's actor, revoked or not. Null for any other actor. */
export type ActorName = (actor: string) => Promise<string | null> | null;

/** A name never changes, and is committed before its key's first event, so it can be cached. */
export function createActorNames(db: Session): ActorName {
  const names = new DataLoader<string, string | null>(
    async (ids) => {
      const found = await readKeyNames(db, ids);
      return ids.map((id) => found.get(id) ?? null);
    },
    { cacheMap: new LRUCache<string, Promise<string | null>>({ max: 2 * MOST_ACTIVE_KEYS }) },
  );
  return (actor) => {
    const id = keyIdOf(actor);
    return id === null ? null : names.load(id);
  };
}
