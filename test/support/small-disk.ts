// A server in a mount namespace of its own, on a small tmpfs. That needs Linux, but not root.
import { spawnSync } from "node:child_process";
import { CREDENTIALS } from "./credentials.js";
import { MAIN, startServer } from "./server.js";

const UNSHARE = ["--user", "--map-root-user", "--mount"];
export const canMount = spawnSync("unshare", [...UNSHARE, "true"]).status === 0;

/** Starts the embedded database there. `disk` is its data folder, as seen from outside. */
export async function startOnSmallDisk(dataDir) {
  const mount = 'mount -t tmpfs -o size=160m none "$COUPOND_DATA_DIR" && exec "$@"';
  const server = await startServer(
    { ...CREDENTIALS, COUPOND_DATA_DIR: dataDir },
    { command: ["unshare", ...UNSHARE, "sh", "-c", mount, "sh", process.execPath, MAIN] },
  );
  return Object.assign(server, { disk: `/proc/${server.pid}/root${dataDir}` });
}
