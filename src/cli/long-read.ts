import type { Config } from "../config.ts";
import { withDatabaseUrl } from "./storage.ts";

const PATIENCE_MS = 2_000;

/** Explains the wait if the snapshot is slow to come. The work calls `taken` once it has it. */
export function withLongRead(
  config: Config,
  work: (url: string, taken: () => void) => Promise<void>,
): Promise<void> {
  const explain = (): void => {
    if (!config.DATABASE_URL) {
      console.error("Taking a snapshot. A server on this embedded database waits until that ends.");
    } else if (process.stderr.isTTY) console.error("Taking a snapshot.");
  };
  return withDatabaseUrl(config, (url) => {
    const timer = setTimeout(explain, PATIENCE_MS);
    const taken = (): void => clearTimeout(timer);
    return work(url, taken).finally(taken);
  });
}
