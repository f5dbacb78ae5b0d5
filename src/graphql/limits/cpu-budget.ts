import { LRUCache } from "lru-cache/raw";
import { isKey, type Caller } from "../../domain/caller.ts";
import { overloaded } from "../../domain/fault.ts";
import { accountOf, overOwnShare } from "../../services/quota.ts";

/** Runs synchronous work on the caller's budget of CPU time. Throws instead if that is spent. */
export type CpuBudget = <Value>(caller: Caller, work: () => Value) => Value;

/** A leaky bucket: `share` of the thread's time, after a burst. */
interface Rate {
  share: number;
  burstMs: number;
}

const ANONYMOUS: Rate = { share: 0.1, burstMs: 1_000 };
const ONE_USER: Rate = { share: 0.1, burstMs: 3_000 };
const ALL_USERS: Rate = { share: 0.5, burstMs: 6_000 };
const ACCOUNTS_TRACKED = 10_000;

/**
 * Parsing, validating, compiling and introspecting can each take a thousand times as long as a
 * claim, on the one thread that serves everyone. API keys have no budget.
 */
export function createCpuBudget(): CpuBudget {
  // Each bucket is kept as the time at which it will be empty.
  const accounts = new LRUCache<string, number>({ max: ACCOUNTS_TRACKED });
  let allUsers = 0;

  return (caller, work) => {
    if (isKey(caller)) return work();
    const isUser = caller.role === "user";
    const rate = isUser ? ONE_USER : ANONYMOUS;
    const own = accounts.get(accountOf(caller)) ?? 0;
    const start = performance.now();
    const isFull = (emptyAt: number, { share, burstMs }: Rate): boolean =>
      (emptyAt - start) * share > burstMs;
    if (isFull(own, rate)) throw overOwnShare(caller, "new documents or costly operations");
    if (isUser && isFull(allUsers, ALL_USERS)) throw overloaded();
    try {
      return work();
    } finally {
      const spent = performance.now() - start;
      accounts.set(accountOf(caller), Math.max(own, start) + spent / rate.share);
      if (isUser) allUsers = Math.max(allUsers, start) + spent / ALL_USERS.share;
    }
  };
}
