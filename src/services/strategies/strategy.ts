import type { Redis } from "../../redis/connect.ts";
import type { ClaimRequest } from "../../domain/decide-claims.ts";
import type { ClaimResult } from "../../domain/result.ts";
import type { QueueOptions } from "../batching/keyed-semaphore.ts";
import type { Store } from "../store.ts";

export const STRATEGY_NAMES = [
  "batch",
  "row-lock",
  "optimistic",
  "mutex",
  "redis-lock",
  "redis-watchdog",
] as const;

export type StrategyName = (typeof STRATEGY_NAMES)[number];

export function locksInRedis(name: StrategyName): boolean {
  return name.startsWith("redis");
}

/** Orders the rivals for a coupon. It adds speed only: the promises rest on the guarded write. */
export type Strategy = (request: ClaimRequest) => Promise<ClaimResult>;

export interface StrategyOptions extends Store, QueueOptions {
  redis: Redis | undefined;
  leaseMs: number;
}

/** How many of a coupon's claims one instance takes to the database at once, if it has no mutex. */
export const RIVALS_IN_FLIGHT = 4;
