import { batch } from "./batch.ts";
import { mutex } from "./mutex.ts";
import { optimistic } from "./optimistic.ts";
import { redisLock, redisWatchdog } from "./redis.ts";
import { rowLock } from "./row-lock.ts";
import type { Strategy, StrategyName, StrategyOptions } from "./strategy.ts";

export const STRATEGIES: Record<StrategyName, (options: StrategyOptions) => Strategy> = {
  batch,
  "row-lock": rowLock,
  optimistic,
  mutex,
  "redis-lock": redisLock,
  "redis-watchdog": redisWatchdog,
};
