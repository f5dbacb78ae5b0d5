import { Redis } from "ioredis";
import type { Logger } from "../telemetry/log.ts";

export type { Redis };

const TIMEOUT_MS = 1_000;

/** Commands fail at once while Redis is away, and the client keeps reconnecting. */
export async function openRedis(url: string, log: Logger): Promise<Redis> {
  const redis = new Redis(url, {
    lazyConnect: true,
    enableOfflineQueue: false,
    enableAutoPipelining: true,
    maxRetriesPerRequest: 0,
    commandTimeout: TIMEOUT_MS,
    connectTimeout: TIMEOUT_MS,
    retryStrategy: (attempt) => Math.min(attempt * 50, TIMEOUT_MS),
  });
  // Only the message: an error from AUTH carries the password among its arguments.
  redis.on("error", (error: Error) => log.warn({ reason: error.message }, "redis unreachable"));
  // A failure is logged above, and the client goes on trying.
  await redis.connect().catch(() => undefined);
  return redis;
}
