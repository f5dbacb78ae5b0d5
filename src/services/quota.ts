import { isKey, type Caller } from "../domain/caller.ts";
import { Fault, overloaded } from "../domain/fault.ts";

/**
 * Divides a resource among callers. Anonymous callers share a sixteenth of it, each user has a cap,
 * and the last quarter is kept for API keys. A caller who is under their share may take any amount,
 * so one large request is never refused for its size.
 */
export interface Quota {
  hasRoom(caller: Caller): boolean;
  /** Throws unless the caller has room. */
  check(caller: Caller): void;
  /** Counts the amount against the caller, room or not. Call the result once to give it back. */
  hold(caller: Caller, amount: number): () => void;
}

/** `what` completes "too many ..." in a refusal. */
export function createQuota(what: string, capacity: number, perUser = capacity / 16): Quota {
  const heldByAccount = new Map<string, number>();
  let heldByAll = 0;
  let heldWithoutKey = 0;

  function add(caller: Caller, amount: number): void {
    heldByAll += amount;
    if (isKey(caller)) return;
    heldWithoutKey += amount;
    const account = accountOf(caller);
    const held = (heldByAccount.get(account) ?? 0) + amount;
    if (held === 0) heldByAccount.delete(account);
    else heldByAccount.set(account, held);
  }

  function isAtOwnCap(caller: Caller): boolean {
    const cap = caller.role === "nobody" ? capacity / 16 : perUser;
    return !isKey(caller) && (heldByAccount.get(accountOf(caller)) ?? 0) >= cap;
  }

  function hasRoom(caller: Caller): boolean {
    if (heldByAll >= capacity) return false;
    return isKey(caller) || (heldWithoutKey < capacity * 0.75 && !isAtOwnCap(caller));
  }

  return {
    hasRoom,
    check(caller) {
      if (!hasRoom(caller)) throw isAtOwnCap(caller) ? overOwnShare(caller, what) : overloaded();
    },
    hold(caller, amount) {
      // Whole numbers, so that an account comes back to exactly zero.
      const whole = Math.floor(amount);
      add(caller, whole);
      return () => add(caller, -whole);
    },
  };
}

/** All anonymous callers are one account, because nothing tells them apart. */
export function accountOf(caller: Caller): string {
  return caller.role === "nobody" ? "anonymous" : caller.actor;
}

/** Not a 503, for which a load balancer may take the instance away from everyone. */
export function overOwnShare(caller: Caller, what: string): Fault {
  const who = caller.role === "nobody" ? "Callers with no credential have" : "This user has";
  const message = `${who} too many ${what}. Nothing was done. Try again shortly.`;
  return new Fault("RATE_LIMITED", message, { retryAfterSeconds: 1 });
}
