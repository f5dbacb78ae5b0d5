import { isIP } from "node:net";
import { Redis, type RedisOptions } from "ioredis";
import type { Logger } from "../telemetry/log.ts";

export type { Redis };

const TIMEOUT_MS = 1_000;

/** Commands fail at once while Redis is away, and the client keeps reconnecting. */
export async function openRedis(url: string, log: Logger): Promise<Redis> {
  const redis = new Redis(url, {
    ...serverNameIndication(new URL(url)),
    lazyConnect: true,
    enableOfflineQueue: false,
    enableAutoPipelining: true,
    maxRetriesPerRequest: 0,
    commandTimeout: TIMEOUT_MS,
    connectTimeout: TIMEOUT_MS,
    // A failover can leave the connection open to a host that is gone, or that is now a replica.
    // Only a new connection finds out where the address leads.
    socketTimeout: 2 * TIMEOUT_MS,
    reconnectOnError: (error) => error.message.includes("READONLY"),
    retryStrategy: (attempt) => Math.min(attempt * 50, TIMEOUT_MS),
  });
  // Only the message: an error from AUTH carries the password among its arguments.
  redis.on("error", (error: Error) => log.warn({ reason: error.message }, "redis unreachable"));
  // A failure is logged above, and the client goes on trying.
  await redis.connect().catch(() => undefined);
  return redis;
}

/** Rejects unless a write would work. A replica answers PING, so this writes. */
export async function probeRedis(redis: Redis): Promise<void> {
  await redis.set("coupond:probe", "", "PX", TIMEOUT_MS);
}

/** Node sends SNI only when given a server name, and TLS does not allow an IP address as one. */
function serverNameIndication({ protocol, hostname }: URL): Pick<RedisOptions, "tls"> {
  const isAddress = hostname.startsWith("[") || isIP(hostname) !== 0;
  return protocol === "rediss:" && !isAddress ? { tls: { servername: hostname } } : {};
}
