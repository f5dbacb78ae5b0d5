import { fileURLToPath } from "node:url";
import { runProcess, startProcess } from "./process.js";

export const MAIN = fileURLToPath(new URL("../../dist/main.js", import.meta.url));

/** None of the developer's own settings, such as a DATABASE_URL, may reach the program. */
const cleanEnvironment = (env) => ({ PATH: process.env.PATH, ...env });

/**
 * Starts `coupond serve` on a free port. `stop` sends SIGTERM and `kill` SIGKILL; both resolve with
 * `{ code, signal }`. `lines` is all that it has printed, and `logs` the JSON lines, parsed.
 */
export async function startServer(env, { command = [process.execPath, MAIN], ...options } = {}) {
  const [program, ...args] = command;
  const { readyLine, ...server } = await startProcess(program, [...args, "serve"], {
    ...options,
    env: cleanEnvironment({ PORT: "0", ...env }),
    isReady: (line) => line.includes('"msg":"listening"'),
  });
  return {
    ...server,
    url: JSON.parse(readyLine).url,
    get logs() {
      return server.lines.filter((line) => line.startsWith("{")).map((line) => JSON.parse(line));
    },
  };
}

/** Runs a `coupond` command to its end, and resolves with `{ code, stdout, stderr }`. */
export function runCli(args, env = {}) {
  return runProcess(process.execPath, [MAIN, ...args], { env: cleanEnvironment(env) });
}
