import { join, relative } from "node:path";
import { readConfig } from "../config.ts";
import { createLog } from "../telemetry/log.ts";
import { launch } from "./launch.ts";

export async function serve(): Promise<void> {
  const config = readConfig();
  const log = createLog(config.COUPOND_LOG_LEVEL);
  const { url, adminKey, stop } = await launch(config, log);
  // A terminal and npm each pass on the same Ctrl-C, so a second signal is not an order to hurry.
  const signalled = new Promise<NodeJS.Signals>((resolve) => {
    process.on("SIGTERM", resolve).on("SIGINT", resolve);
  });

  const storage = config.DATABASE_URL ? "postgresql" : "embedded";
  log.info({ url, storage, strategy: config.COUPOND_STRATEGY }, "listening");
  if (config.COUPOND_ADMIN_KEYS.length === 0) {
    console.error(
      welcome(url, relative(".", join(config.COUPOND_DATA_DIR, "admin-key")), adminKey),
    );
  }

  log.info({ signal: await signalled }, "stopping");
  await stop();
  log.info("stopped");
}

/** The key itself goes only to a terminal: anywhere else is likely to be a log. */
function welcome(url: string, keyFile: string, key: string): string {
  const shownKey = process.stderr.isTTY ? key : `<the text of ${keyFile}>`;
  return `
coupond is running on an embedded database. Its admin key is in ${keyFile}.

  Explore   ${url}/graphql#key=${shownKey}
  Call      curl ${url}/graphql -H "Authorization: Bearer $(cat '${keyFile}')" \\
              --json '{"query":"{ coupons { nodes { id name stock } } }"}'
`;
}
