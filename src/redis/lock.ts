import { randomUUID } from "node:crypto";
import { unavailable } from "../domain/fault.ts";
import type { Redis } from "./connect.ts";

/** Both act only while the lock still holds this lease's token, and neither ever rejects. */
interface Lease {
  renew(): Promise<void>;
  release(): Promise<void>;
}

const IF_MINE = `if redis.call("GET", KEYS[1]) == ARGV[1] then`;
const RENEW = `${IF_MINE} redis.call("PEXPIRE", KEYS[1], ARGV[2]) end`;
const RELEASE = `${IF_MINE} redis.call("DEL", KEYS[1]) end`;

/** Null if another holder has the coupon's lock. */
export async function tryLease(redis: Redis, couponId: string, ms: number): Promise<Lease | null> {
  const key = `coupond:lock:${couponId}`;
  const token = randomUUID();
  const taken = await redis.set(key, token, "PX", ms, "NX").catch((error: unknown) => {
    throw unavailable("Redis", error);
  });
  // If Redis is away the lease lapses by itself, and the guarded write is still there behind it.
  const run = (script: string) => async (): Promise<void> => {
    await redis.eval(script, 1, key, token, ms).catch(() => undefined);
  };
  return taken ? { renew: run(RENEW), release: run(RELEASE) } : null;
}
