import { openDatabase } from "../../dist/db/database.js";
import { createLog } from "../../dist/telemetry/log.js";

/** The service's own pool on the app's database, for a test that calls `db/` without a server. */
export const openServiceDatabase = ({ env }) =>
  openDatabase(
    {
      DATABASE_URL: env.DATABASE_URL,
      COUPOND_POOL_SIZE: 1,
      COUPOND_DATABASE_TIMEOUT_MS: 120_000,
      COUPOND_LOCK_TIMEOUT_MS: 60_000,
    },
    createLog("silent"),
  );
