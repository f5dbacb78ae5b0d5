import { LRUCache } from "lru-cache/raw";
import type { KnownCaller } from "../domain/caller.ts";
import { Fault } from "../domain/fault.ts";
import type { Redis } from "../redis/connect.ts";
import { spendShared } from "../redis/counter.ts";

/**
 * Spends from an end user's allowance for the minute, or throws if too little is left. An amount
 * of zero only checks that some is left. A key is limited only by way of a user
 * that it names.
 */
export type RateLimit = (
  caller: KnownCaller,
  amount: number,
  namedUser?: string | null,
) => Promise<void>;

const WINDOW_MS = 60_000;
const USERS_TRACKED = 50_000;

export function createRateLimit(what: string, limit: number, redis: Redis | undefined): RateLimit {
  const rule = `A user is allowed ${limit} ${what} a minute.`;
  const windows = new LRUCache<string, { used: number; endsAt: number }>({ max: USERS_TRACKED });

  function spendLocally(userId: string, amount: number): number {
    const now = performance.now();
    const open = windows.get(userId);
    const window = open && now < open.endsAt ? open : { used: 0, endsAt: now + WINDOW_MS };
    if (window.used + Math.max(amount, 1) > limit) return window.endsAt - now;
    window.used += amount;
    // Those who spend nothing must not push out those who are near the limit.
    if (amount > 0) windows.set(userId, window);
    return 0;
  }

  return async (caller, amount, namedUser) => {
    const userId = caller.role === "user" ? caller.userId : namedUser;
    if (!userId) return;
    if (amount > limit) {
      // No wait would help, so this one does not say when to retry.
      throw new Fault("RATE_LIMITED", `${rule} This request alone has ${amount}.`);
    }
    // While Redis is away each instance counts for itself, which is looser but never open.
    const waitMs = redis
      ? await spendShared(redis, `${what}:${userId}`, amount, { limit, ms: WINDOW_MS }).catch(() =>
          spendLocally(userId, amount),
        )
      : spendLocally(userId, amount);
    if (waitMs === 0) return;
    const retryAfterSeconds = Math.ceil(waitMs / 1000);
    const message = `${rule} Try again in ${retryAfterSeconds} s.`;
    throw new Fault("RATE_LIMITED", message, { retryAfterSeconds });
  };
}
