import { startApp, type App } from "../app.ts";
import type { Config } from "../config.ts";
import { migrate } from "../db/migrate.ts";
import { OperatorError } from "../domain/fault.ts";
import { openEmbedded } from "../embedded/open.ts";
import { embeddedSecret } from "../embedded/secrets.ts";
import type { Logger } from "../telemetry/log.ts";

/** Starts the service on the storage that the settings name, with its tables up to date. */
export async function launch(config: Config, log: Logger): Promise<App & { adminKey: string }> {
  const { DATABASE_URL, COUPOND_ADMIN_KEYS } = config;
  if (!DATABASE_URL) return launchEmbedded(config, log);

  const [adminKey] = COUPOND_ADMIN_KEYS;
  if (!adminKey) {
    throw new OperatorError(
      "With DATABASE_URL, set COUPOND_ADMIN_KEYS too. Make a key with `openssl rand -hex 32`.",
    );
  }
  const applied = await migrate(DATABASE_URL, { notify: (message) => log.warn(message) });
  for (const name of applied) log.info({ name }, "migration applied");
  return { ...(await startApp({ ...config, DATABASE_URL }, log)), adminKey };
}

async function launchEmbedded(config: Config, log: Logger): ReturnType<typeof launch> {
  const { COUPOND_DATA_DIR: folder, COUPOND_ADMIN_KEYS: keys } = config;
  const embedded = await openEmbedded(folder, (message) => log.warn(message));
  const app = await launch(
    {
      ...config,
      DATABASE_URL: embedded.url,
      COUPOND_POOL_SIZE: 1,
      COUPOND_ADMIN_KEYS: keys.length > 0 ? keys : [await embeddedSecret(folder, "admin-key")],
      COUPOND_JWT_SECRET: config.COUPOND_JWT_SECRET ?? (await embeddedSecret(folder, "jwt-secret")),
    },
    log,
  );
  return { ...app, stop: () => app.stop().finally(embedded.close) };
}
