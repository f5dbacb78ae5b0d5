import { existsSync } from "node:fs";
import { isIPv4 } from "node:net";
import { join } from "node:path";
import type { Config } from "../../config.ts";
import { OperatorError } from "../../domain/fault.ts";
import { embeddedSecret } from "../../embedded/secrets.ts";

export interface Target {
  endpoints: URL[];
  key: string;
}

export async function findTarget(urls: string[], config: Config): Promise<Target> {
  const endpoints = urls.map(endpointOf);
  const [key] = config.COUPOND_ADMIN_KEYS;
  if (key) return { endpoints, key };

  const remote = endpoints.find((endpoint) => !isLoopback(endpoint));
  if (remote) {
    throw new OperatorError(
      `Set COUPOND_ADMIN_KEYS to an admin key of ${remote.host}. The embedded key never leaves this machine.`,
    );
  }
  const folder = config.COUPOND_DATA_DIR;
  if (!existsSync(join(folder, "admin-key"))) {
    throw new OperatorError(
      `There is no admin key in ${folder}. Set COUPOND_ADMIN_KEYS or COUPOND_DATA_DIR as the server has them.`,
    );
  }
  return { endpoints, key: await embeddedSecret(folder, "admin-key") };
}

/** Drops what must not be printed, such as the key in the link that `serve` shows. */
export function endpointOf(text: string): URL {
  const url = URL.parse(text);
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new OperatorError("Each URL must be http or https, such as http://127.0.0.1:4000");
  }
  return new URL(`${url.origin}${url.pathname.replace(/(\/graphql)?\/*$/, "")}/graphql`);
}

function isLoopback({ hostname }: URL): boolean {
  if (isIPv4(hostname)) return hostname.startsWith("127.");
  return hostname === "localhost" || hostname === "[::1]";
}
