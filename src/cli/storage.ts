import type { Config } from "../config.ts";
import { attachEmbedded, openEmbedded } from "../embedded/open.ts";

/** Gives the work the URL of the server's database, whether or not the server is running. */
export async function withDatabaseUrl<Value>(
  config: Config,
  work: (url: string) => Promise<Value>,
): Promise<Value> {
  if (config.DATABASE_URL) return work(config.DATABASE_URL);
  const embedded = await attachEmbedded(config.COUPOND_DATA_DIR);
  return work(embedded.url).finally(embedded.close);
}

/** The same for work that may create the embedded database, and has to have it to itself. */
export async function withOwnDatabaseUrl<Value>(
  config: Config,
  work: (url: string) => Promise<Value>,
): Promise<Value> {
  if (config.DATABASE_URL) return work(config.DATABASE_URL);
  const embedded = await openEmbedded(config.COUPOND_DATA_DIR);
  return work(embedded.url).finally(embedded.close);
}

const EXPLAIN_AFTER_MS = 2_000;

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
    const timer = setTimeout(explain, EXPLAIN_AFTER_MS);
    const taken = (): void => clearTimeout(timer);
    return work(url, taken).finally(taken);
  });
}
