import { execFileSync } from "node:child_process";
import { existsSync, lstatSync, readFileSync } from "node:fs";

const packagesIn = (lockFile) =>
  existsSync(lockFile) ? JSON.parse(readFileSync(lockFile, "utf8")).packages : {};

/** Runs `npm ci` unless node_modules already holds what the lock file names. */
export function install() {
  // A link belongs to another checkout, whose packages `npm ci` would delete.
  if (lstatSync("node_modules", { throwIfNoEntry: false })?.isSymbolicLink()) return;

  const installed = packagesIn("node_modules/.package-lock.json");
  const stale = Object.entries(packagesIn("package-lock.json")).some(
    ([path, { version, optional }]) => path && !optional && installed[path]?.version !== version,
  );
  if (!stale) return;

  console.error("Installing the dependencies");
  // No dependency needs its install script, and Prisma's would download an engine.
  execFileSync("npm", ["ci", "--include=dev", "--ignore-scripts", "--no-dry-run"], {
    stdio: ["ignore", process.stderr, process.stderr],
  });
}
