import { readConfig } from "../config.ts";
import { connectChecked } from "../db/connect-checked.ts";
import { openDatabase } from "../db/database.ts";
import { requireCurrentTables } from "../db/migration-history.ts";
import { Fault, OperatorError } from "../domain/fault.ts";
import { createServices, type Services } from "../services/services.ts";
import { createLog } from "../telemetry/log.ts";
import { withDatabaseUrl } from "./storage.ts";

/** Lets a command call the use cases on the server's database, whether or not the server is running. */
export function withServices<Value>(work: (services: Services) => Promise<Value>): Promise<Value> {
  const config = readConfig();
  return withDatabaseUrl(config, async (DATABASE_URL) => {
    const client = await connectChecked(DATABASE_URL, "read");
    await requireCurrentTables(client).finally(() => client.end());

    const log = createLog("silent");
    const COUPOND_POOL_SIZE = config.DATABASE_URL ? config.COUPOND_POOL_SIZE : 1;
    const db = await openDatabase({ ...config, DATABASE_URL, COUPOND_POOL_SIZE }, log);
    try {
      return await work(createServices(config, db, undefined, log));
    } catch (error) {
      throw error instanceof Fault ? new OperatorError(error.message) : error;
    } finally {
      await db.close();
    }
  });
}
