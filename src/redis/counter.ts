import type { Redis } from "./connect.ts";

const SPEND = `
  local amount, limit = tonumber(ARGV[1]), tonumber(ARGV[2])
  local used = tonumber(redis.call("GET", KEYS[1]) or 0)
  if used + math.max(amount, 1) > limit then return math.max(redis.call("PTTL", KEYS[1]), 1) end
  if amount > 0 and redis.call("INCRBY", KEYS[1], amount) == amount then
    redis.call("PEXPIRE", KEYS[1], ARGV[3])
  end
  return 0`;

/** Spends from a window that all instances share. Gives 0, or the milliseconds until it resets. */
export async function spendShared(
  redis: Redis,
  key: string,
  amount: number,
  window: { limit: number; ms: number },
): Promise<number> {
  return Number(await redis.eval(SPEND, 1, `coupond:rate:${key}`, amount, window.limit, window.ms));
}
