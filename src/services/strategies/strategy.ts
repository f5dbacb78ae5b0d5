export const STRATEGY_NAMES = [
  "batch",
  "row-lock",
  "optimistic",
  "mutex",
  "redis-lock",
  "redis-watchdog",
] as const;
