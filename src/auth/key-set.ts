import { createRemoteJWKSet, errors, type JWTVerifyGetKey } from "jose";
import { Fault } from "../domain/fault.ts";
import type { Logger } from "../telemetry/log.ts";

const FRESH_MS = 10 * 60_000;
/** How long after its fetch a key set may still be used, while the provider gives no newer one. */
const USABLE_MS = 6 * 60 * 60_000;
/** The least time between fetches: with a usable key set, and with none. */
const REFETCH_MS = 30_000;
const RETRY_MS = 1_000;
/** Anyone can send a token that waits for a fetch, and each one keeps its request in memory. */
const MOST_WAITING = 2_000;

/** A provider's public keys. No token, and no outage, makes it fetch more than once a second. */
export function createKeySet(url: string, log: Logger): JWTVerifyGetKey {
  // jose fetches only when told to here: by itself it would drop its keys in an outage.
  const remote = createRemoteJWKSet(new URL(url), {
    cacheMaxAge: Infinity,
    cooldownDuration: Infinity,
  });
  let fetchedAt = -Infinity;
  let triedAt = -Infinity;
  let failure: unknown;
  let fetching: Promise<void> | undefined;
  let waiting = 0;

  const since = (time: number): number => Date.now() - time;
  const isUsable = (): boolean => since(fetchedAt) < USABLE_MS;

  async function fetchKeys(): Promise<void> {
    try {
      await remote.reload();
      [fetchedAt, failure] = [Date.now(), undefined];
    } catch (err) {
      failure = err;
      log.warn({ err, usingOldKeys: isUsable() }, "key set not fetched");
    }
    [triedAt, fetching] = [Date.now(), undefined];
  }

  async function refresh(): Promise<void> {
    if (since(triedAt) >= (isUsable() ? REFETCH_MS : RETRY_MS)) fetching ??= fetchKeys();
    if (!fetching || waiting >= MOST_WAITING) return;
    waiting += 1;
    await fetching;
    waiting -= 1;
  }

  function unavailable(cause: unknown): Fault {
    const message = "The keys that check tokens could not be fetched. Nothing was done.";
    return new Fault("UNAVAILABLE", message, { cause, retryAfterSeconds: 1 });
  }

  const find: JWTVerifyGetKey = async (header, token) => {
    if (since(fetchedAt) >= FRESH_MS) {
      const refreshed = refresh();
      // A provider that failed a moment ago may hang again, and tokens need not wait for that.
      const isDown = failure !== undefined && since(triedAt) < 2 * REFETCH_MS;
      if (!isDown || !isUsable()) await refreshed;
      if (!isUsable()) throw unavailable(failure);
    }
    try {
      return await remote(header, token);
    } catch (error) {
      if (!(error instanceof errors.JWKSNoMatchingKey)) throw error;
      await refresh();
      // The key may be a new one that could not be fetched, so the token is not called bad.
      if (failure !== undefined || fetching) throw unavailable(failure);
      return remote(header, token);
    }
  };

  const tokenFaults = [
    errors.JWKSNoMatchingKey,
    errors.JWKSMultipleMatchingKeys,
    errors.JOSENotSupported,
  ];
  return async (header, token) => {
    try {
      return await find(header, token);
    } catch (error) {
      const isKnown = [Fault, ...tokenFaults].some((kind) => error instanceof kind);
      throw isKnown ? error : unavailable(error);
    }
  };
}
