import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Redis } from "ioredis";
import { freePort, startProcess } from "./process.js";
import { programPath } from "./programs.js";

/** Starts a throwaway Redis that saves nothing. `restart` brings it back, empty, on its port. */
export async function startRedis() {
  const port = await freePort();
  // A replica writes what it receives to a file, which another Redis in that folder would load.
  const folder = mkdtempSync(join(tmpdir(), "coupond-redis-"));
  const launch = () =>
    startProcess(programPath("redis"), ["--bind", "127.0.0.1", "--port", `${port}`, "--save", ""], {
      cwd: folder,
      isReady: (line) => line.includes("Ready to accept connections"),
    });

  let server = await launch();
  return {
    url: `redis://127.0.0.1:${port}`,
    port,
    kill: () => server.kill(),
    /** Runs one command on a connection of its own. */
    call(...command) {
      const client = new Redis(port, "127.0.0.1");
      return client.call(...command).finally(() => client.disconnect());
    },
    async stop() {
      await server.stop();
      rmSync(folder, { recursive: true, force: true });
    },
    async restart() {
      await server.stop();
      server = await launch();
    },
  };
}
