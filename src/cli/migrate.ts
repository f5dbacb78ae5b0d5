import { readConfig } from "../config.ts";
import { migrate } from "../db/migrate.ts";
import { withDatabaseUrl } from "./storage.ts";

export async function migrateCommand(): Promise<void> {
  for (const name of await withDatabaseUrl(readConfig(), migrate)) console.log(`Applied ${name}`);
  console.log("The database is up to date.");
}
