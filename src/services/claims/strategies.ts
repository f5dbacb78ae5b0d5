import { batch } from "../strategies/batch.ts";
import { mutex } from "../strategies/mutex.ts";
import { optimistic } from "../strategies/optimistic.ts";
import { redisLock, redisWatchdog } from "../strategies/redis.ts";
import { rowLock } from "../strategies/row-lock.ts";
import type { Strategy, StrategyName, StrategyOptions } from "../strategies/strategy.ts";

export const STRATEGIES: Record<StrategyName, (options: StrategyOptions) => Strategy> = {
  batch,
  "row-lock": rowLock,
  optimistic,
  mutex,
  "redis-lock": redisLock,
  "redis-watchdog": redisWatchdog,
};

export { locksInRedis, STRATEGY_NAMES } from "../strategies/strategy.ts";
