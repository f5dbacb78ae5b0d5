// The thread that `serve` runs the service in. It reports how the start went, and stops when told to.
import { once } from "node:events";
import { join } from "node:path";
import { parentPort, type MessagePort } from "node:worker_threads";
import { readConfig } from "../config.ts";
import { OperatorError } from "../domain/fault.ts";
import { createLog } from "../telemetry/log.ts";
import { launch } from "./launch.ts";

export type StartReport =
  { failure: string } | { url: string; madeKey: { file: string; text: string } | null };

const parent = parentPort as MessagePort;
const report = (start: StartReport): void => parent.postMessage(start);

try {
  const config = readConfig();
  const log = createLog(config.COUPOND_LOG_LEVEL);
  const { url, adminKey, stop } = await launch(config, log);
  const key = { file: join(config.COUPOND_DATA_DIR, "admin-key"), text: adminKey };
  report({ url, madeKey: config.COUPOND_ADMIN_KEYS.length === 0 ? key : null });

  const storage = config.DATABASE_URL ? "postgresql" : "embedded";
  log.info({ url, storage, strategy: config.COUPOND_STRATEGY }, "listening");
  const [signal] = (await once(parent, "message")) as [string];
  log.info({ signal }, "stopping");
  await stop();
  log.info("stopped");
} catch (error) {
  if (!(error instanceof OperatorError)) throw error;
  report({ failure: error.message });
}
