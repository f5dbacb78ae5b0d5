// A real coupond 0.1.0, built from the git history with the dependencies that it locked.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { startServer } from "./server.js";

const COMMIT = "6839f9a";
const ROOT = fileURLToPath(new URL("../../", import.meta.url));
const BUILD = join(ROOT, "node_modules/.cache", `coupond-${COMMIT}`);

/** The first call installs from the npm registry and takes about a minute. It needs a full clone. */
export function buildFirstRelease() {
  if (existsSync(BUILD)) return;
  mkdirSync(join(BUILD, ".."), { recursive: true });
  const draft = mkdtempSync(`${BUILD}-`);
  const run = (cwd, command, ...args) => execFileSync(command, args, { cwd, stdio: "pipe" });
  try {
    run(ROOT, "git", "archive", `--output=${join(draft, "source.tar")}`, COMMIT);
    run(draft, "tar", "-xf", "source.tar");
    run(draft, process.execPath, "scripts/build.js");
    run(draft, "npm", "prune", "--omit=dev", "--ignore-scripts");
    // Another test file may have finished first.
    if (!existsSync(BUILD)) renameSync(draft, BUILD);
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}

/** As `startServer`, but 0.1.0. */
export function startFirstRelease(env) {
  buildFirstRelease();
  return startServer(env, { command: [process.execPath, join(BUILD, "dist/main.js")] });
}
