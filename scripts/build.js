// Takes a checkout, even a fresh one, to a runnable dist/. It prints to stderr alone, because
// stdout belongs to whatever runs next: the server's log, or the answer of `npm pack`.
import { spawnSync } from "node:child_process";
import { chmodSync, existsSync, readdirSync, rmSync } from "node:fs";
import { install } from "./install.js";
import { step } from "./step.js";

function runTool(name, args, env) {
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    [`node_modules/.bin/${name}`, ...args],
    { env: { ...process.env, ...env }, encoding: "utf8" },
  );
  if (status === 0) return;
  console.error(stdout + stderr);
  process.exit(1);
}

function generateClient() {
  runTool("prisma", ["generate", "--schema", "prisma"], {
    // Generating never runs the schema engine, yet downloads it unless this names some file.
    PRISMA_SCHEMA_ENGINE_BINARY: process.execPath,
    CHECKPOINT_DISABLE: "1",
  });
}

function compileServer() {
  // What a deleted source file left behind must not reach the tarball.
  for (const name of readdirSync("dist")) {
    if (!["console", "graphiql", ".stamps"].includes(name))
      rmSync(`dist/${name}`, { recursive: true });
  }
  // Types are the job of `npm run typecheck`. Without them, no library needs to be read.
  runTool("tsc", ["--noCheck", "--noResolve"]);
  if (existsSync("dist/main.js")) chmodSync("dist/main.js", 0o755);
}

install();
await step({
  name: "Prisma client",
  inputs: ["prisma"],
  output: "src/db/generated",
  run: generateClient,
});
await step({
  name: "server",
  inputs: ["src", "tsconfig.json"],
  output: "dist/main.js",
  run: compileServer,
});
// Imported late: on a fresh clone, esbuild is not there until `install` has run.
const { bundleConsole, bundleGraphiql } = await import("./bundle.js");
await step({
  name: "console",
  // It shares the server's rules for money, roles and lists of codes.
  inputs: ["console", "src/domain", "src/code-lists"],
  output: "dist/console",
  run: bundleConsole,
});
await step({
  name: "GraphiQL page",
  inputs: ["console"],
  output: "dist/graphiql",
  run: bundleGraphiql,
});
