import { readConfig } from "../config.ts";
import { migrate } from "../db/migrate.ts";
import { withDatabaseUrl } from "./storage.ts";

export async function migrateCommand(): Promise<void> {
  const applied = await withDatabaseUrl(readConfig(), (url) =>
    migrate(url, { notify: console.error }),
  );
  for (const name of applied) console.log(`Applied ${name}`);
  console.log("The database is up to date.");
}
