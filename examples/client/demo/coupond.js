import { spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

const MAIN = fileURLToPath(new URL("dist/main.js", import.meta.resolve("coupond/package.json")));

/** Starts coupond on a throwaway database, and gives its API's address. The two processes end together. */
export function startCoupond(settings) {
  const folder = mkdtempSync(join(tmpdir(), "coupond-example-"));
  // It inherits no setting, so that it cannot reach a real DATABASE_URL.
  const child = spawn(process.execPath, [MAIN, "serve"], {
    env: { ...settings, PORT: "0", COUPOND_DATA_DIR: folder },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const stop = () => child.kill();
  process.on("SIGINT", stop).on("SIGTERM", stop).on("exit", stop);
  child.on("close", (code) => {
    rmSync(folder, { recursive: true, force: true });
    process.exit(code ?? 1);
  });

  return new Promise((resolve) => {
    createInterface({ input: child.stdout }).on("line", (line) => {
      const { level, msg, url } = JSON.parse(line);
      if (msg === "listening") resolve(`${url}/graphql`);
      if (level >= 40) console.error(line);
    });
  });
}
