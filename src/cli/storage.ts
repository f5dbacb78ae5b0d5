import type { Config } from "../config.ts";
import { attachEmbedded } from "../embedded/open.ts";

/** Gives the work the URL of the server's database, whether or not the server is running. */
export async function withDatabaseUrl<Value>(
  config: Config,
  work: (url: string) => Promise<Value>,
): Promise<Value> {
  if (config.DATABASE_URL) return work(config.DATABASE_URL);
  const embedded = await attachEmbedded(config.COUPOND_DATA_DIR);
  return work(embedded.url).finally(embedded.close);
}
