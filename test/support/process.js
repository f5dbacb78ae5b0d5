import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { createInterface } from "node:readline";

/** How to stop each program that is still running, should its owner exit without doing so. */
const running = new Set();
process.once("exit", () => running.forEach((abandon) => abandon()));

/**
 * Starts a program, and resolves once `isReady` accepts a line of its output. If the program ends
 * first, the error holds all that it printed.
 */
export async function startProcess(command, args, { isReady, stopSignal = "SIGTERM", ...options }) {
  const child = spawn(command, args, { ...options, stdio: ["ignore", "pipe", "pipe"] });
  const abandon = () => child.kill(stopSignal);
  running.add(abandon);
  const exited = once(child, "close").then(([code, signal]) => {
    running.delete(abandon);
    return { code, signal };
  });

  const lines = [];
  const readyLine = await new Promise((resolve, reject) => {
    for (const input of [child.stdout, child.stderr]) {
      createInterface({ input }).on("line", (line) => {
        lines.push(line);
        if (isReady(line)) resolve(line);
      });
    }
    exited.then(({ code, signal }) => {
      reject(new Error(`${command} ended (${code ?? signal}) at start-up:\n${lines.join("\n")}`));
    }, reject);
  });

  const end = (signal) => {
    child.kill(signal);
    return exited;
  };
  return {
    pid: child.pid,
    lines,
    readyLine,
    exited,
    stop: () => end(stopSignal),
    kill: () => end("SIGKILL"),
  };
}

/** Runs a program to its end, and resolves with `{ code, stdout, stderr }` whatever the code. */
export async function runProcess(command, args, options) {
  const child = spawn(command, args, { ...options, stdio: ["ignore", "pipe", "pipe"] });
  const text = async (stream) => Buffer.concat(await stream.toArray()).toString();
  const [[code], stdout, stderr] = await Promise.all([
    once(child, "close"),
    text(child.stdout),
    text(child.stderr),
  ]);
  return { code, stdout, stderr };
}

/** A loopback port that nothing listens on, for programs that cannot pick their own. */
export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}
