import { spawn, type ChildProcess } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { fileURLToPath } from "node:url";
import { OperatorError } from "../../domain/fault.ts";
import { withCleanUp } from "../clean-up.ts";
import { endpointOf, type Target } from "./target.ts";

const MAIN = fileURLToPath(new URL("../../main.js", import.meta.url));

/** A server in a process of its own, so that making the load does not slow serving it. */
export function withThrowawayServer<Value>(
  work: (target: Target) => Promise<Value>,
): Promise<Value> {
  const key = randomBytes(32).toString("hex");
  let folder: string | undefined;
  let server: ChildProcess | undefined;
  let ended: Promise<unknown> | undefined;

  return withCleanUp(
    async () => {
      folder = mkdtempSync(join(tmpdir(), "coupond-drill-"));
      // It inherits no setting, so it cannot reach a real database, Redis or webhook receiver.
      const env = { PORT: "0", COUPOND_DATA_DIR: folder, COUPOND_ADMIN_KEYS: key };
      server = spawn(process.execPath, [MAIN, "serve"], {
        env,
        stdio: ["ignore", "pipe", "inherit"],
      });
      ended = once(server, "exit");
      return work({ endpoints: [endpointOf(await listeningUrl(server.stdout!))], key });
    },
    async () => {
      server?.kill();
      await ended;
      if (folder) await rm(folder, { recursive: true, force: true });
    },
  );
}

function listeningUrl(log: Readable): Promise<string> {
  return new Promise((resolve, reject) => {
    createInterface({ input: log })
      .on("line", (line) => {
        if (line.includes('"msg":"listening"')) resolve((JSON.parse(line) as { url: string }).url);
      })
      .on("close", () => reject(new OperatorError("The drill's own server did not start.")));
  });
}
