// This instance's copy of the stored keys, so that checking one takes no database call. The copy is
// a lease: unless a read renews it, it runs out before the five seconds that `revokeKey` promises.
import { setTimeout as sleep } from "node:timers/promises";
import type { Session } from "../../db/database.ts";
import { readActiveKeys } from "../../db/keys.ts";
import type { KeyCaller } from "../../domain/caller.ts";
import { Fault } from "../../domain/fault.ts";
import { callerOf } from "../../domain/key.ts";
import type { Logger } from "../../telemetry/log.ts";
import { repeat, type Stop } from "../background-task.ts";

export interface ActiveKeys {
  /** Answers at once for a key in a current copy, and otherwise after the next read. */
  find(digest: string): KeyCaller | Promise<KeyCaller>;
  /** Throws if the key has been revoked since it was found, or if that cannot be told. */
  confirm(id: string): Promise<void> | undefined;
  /** Calls `onEnd` when the key is revoked or the lease runs out. The result stops watching. */
  watch(id: string, onEnd: (why: Fault) => void): () => void;
  /** Resolves once a read that began after the call has replaced the copy. */
  refresh(): Promise<void>;
  isEmpty(): boolean;
}

const POLL_INTERVAL_MS = 1_000;
/** From the start of the read. The rest of the five seconds is a margin for late timers. */
const LEASE_MS = 4_500;
/** Anyone can send an unknown key, so this is the least time between the starts of two reads. */
const READ_INTERVAL_MS = 100;
const LONGEST_WAIT_MS = 2_000;

const refused = (): Fault =>
  new Fault("UNAUTHENTICATED", "The key has been revoked, or was not made by this service.");

const unconfirmed = (cause?: unknown): Fault =>
  new Fault("UNAVAILABLE", "The key cannot be checked, because the database is not answering.", {
    cause,
    retryAfterSeconds: 1,
  });

export function createActiveKeys(db: Session): ActiveKeys {
  let byDigest = new Map<string, KeyCaller>();
  let ids = new Set<string>();
  let leaseEndsAt = 0;
  let leaseTimer: NodeJS.Timeout | undefined;
  const watchers = new Set<{ id: string; onEnd(why: Fault): void }>();
  const isCurrent = (): boolean => performance.now() < leaseEndsAt;

  function endWatches(hasEnded: (id: string) => boolean, why: () => Fault): void {
    for (const watcher of watchers) {
      if (!hasEnded(watcher.id)) continue;
      watchers.delete(watcher);
      watcher.onEnd(why());
    }
  }

  const refresh = shareReads(async () => {
    const startedAt = performance.now();
    const keys = await readActiveKeys(db);
    // A later read has overtaken this one.
    if (startedAt + LEASE_MS < leaseEndsAt) return;
    byDigest = new Map(keys.map((key) => [key.digest, callerOf(key)]));
    ids = new Set(keys.map(({ id }) => id));
    leaseEndsAt = startedAt + LEASE_MS;
    endWatches((id) => !ids.has(id), refused);
    clearTimeout(leaseTimer);
    const onLeaseEnd = (): void => endWatches(() => true, unconfirmed);
    leaseTimer = setTimeout(onLeaseEnd, Math.max(leaseEndsAt - performance.now(), 0)).unref();
  });

  /** Each wait has its own timer, and ends with it, so a read that hangs holds no request. */
  async function afterRead<Value>(look: () => Value | false | undefined): Promise<Value> {
    await new Promise<void>((resolve, reject) => {
      const timer = setTimeout(() => reject(unconfirmed()), LONGEST_WAIT_MS);
      void refresh()
        .then(resolve, (error: unknown) => reject(unconfirmed(error)))
        .finally(() => clearTimeout(timer));
    });
    const found = look();
    if (!found) throw refused();
    return found;
  }

  return {
    find: (digest) =>
      (isCurrent() && byDigest.get(digest)) || afterRead(() => byDigest.get(digest)),
    confirm: (id) =>
      isCurrent() && ids.has(id) ? undefined : afterRead(() => ids.has(id)).then(() => undefined),
    watch(id, onEnd) {
      if (!ids.has(id)) throw refused();
      if (!isCurrent()) throw unconfirmed();
      const watcher = { id, onEnd };
      watchers.add(watcher);
      return () => void watchers.delete(watcher);
    },
    refresh,
    isEmpty: () => ids.size === 0,
  };
}

/** Renews the lease. An empty copy has nothing to revoke, and the first use of a key fills it. */
export function startKeyPoll(keys: ActiveKeys, log: Logger): Stop {
  return repeat("key poll", log, async () => {
    if (!keys.isEmpty()) await keys.refresh();
    return POLL_INTERVAL_MS;
  });
}

/**
 * Callers share the next read, never the one in progress, which may have missed what was committed
 * just before they asked. It starts when that one ends, or seems to hang on a dead connection.
 */
function shareReads(read: () => Promise<void>): () => Promise<void> {
  let next: Promise<void> | undefined;
  let free: Promise<unknown> = Promise.resolve();
  return () =>
    (next ??= free.then(() => {
      next = undefined;
      const run = read();
      const ended = Promise.race([run, sleep(LONGEST_WAIT_MS, undefined, { ref: false })]);
      free = Promise.allSettled([ended, sleep(READ_INTERVAL_MS)]);
      return run;
    }));
}
