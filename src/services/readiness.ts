import { setTimeout as sleep } from "node:timers/promises";
import { ping, type Session } from "../db/database.ts";
import { probeRedis, type Redis } from "../redis/connect.ts";

const PATIENCE_MS = 1_000;

/** Whether a claim could be served now. `locks` is Redis, if the strategy needs it. */
export function createReadiness(db: Session, locks: Redis | undefined): () => Promise<boolean> {
  // Anyone may ask, so all who ask at once share one probe.
  let probe: Promise<boolean> | undefined;
  return () => {
    probe ??= Promise.all([ping(db), locks && probeRedis(locks)])
      .then(
        () => true,
        () => false,
      )
      .finally(() => (probe = undefined));
    return Promise.race([probe, sleep(PATIENCE_MS, false, { ref: false })]);
  };
}
