import { tmpdir } from "node:os";
import { freePort, startProcess } from "./process.js";
import { programPath } from "./programs.js";

/** Starts a throwaway Redis that saves nothing. `restart` brings it back, empty, on its port. */
export async function startRedis() {
  const port = await freePort();
  const launch = () =>
    startProcess(programPath("redis"), ["--bind", "127.0.0.1", "--port", `${port}`, "--save", ""], {
      cwd: tmpdir(),
      isReady: (line) => line.includes("Ready to accept connections"),
    });

  let server = await launch();
  return {
    url: `redis://127.0.0.1:${port}`,
    port,
    kill: () => server.kill(),
    stop: () => server.stop(),
    async restart() {
      await server.stop();
      server = await launch();
    },
  };
}
