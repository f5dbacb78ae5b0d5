import { existsSync, readdirSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";

const PATH = process.env.PATH.split(delimiter);

const find = (names, folders) =>
  folders.flatMap((folder) => names.map((name) => join(folder, name))).find(existsSync);

/** Debian keeps the server's programs off the PATH, in a folder for each version. */
function debianPostgresFolders(root = "/usr/lib/postgresql") {
  const versions = existsSync(root) ? readdirSync(root) : [];
  return versions.sort((a, b) => b - a).map((version) => join(root, version, "bin"));
}

const initdb = find(["initdb"], [...PATH, ...debianPostgresFolders()]);

/** Where each system program is, or undefined if it is not installed. */
export const programs = {
  postgres: initdb && join(dirname(initdb), "postgres"),
  redis: find(["redis-server"], PATH),
  pgbouncer: find(["pgbouncer"], [...PATH, "/usr/sbin"]),
  nginx: find(["nginx"], [...PATH, "/usr/sbin"]),
  chromium: find(["chromium", "chromium-browser", "google-chrome"], PATH),
};

export const INSTALL_COMMAND =
  "sudo apt-get install postgresql redis-server chromium pgbouncer nginx-light";

export function programPath(name) {
  if (!programs[name]) throw new Error(`${name} is not installed. On Debian: ${INSTALL_COMMAND}`);
  return programs[name];
}
