import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { randomBytes } from "node:crypto";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";

const SCRIPT = join(import.meta.dirname, "requests.lua");
const GRACE_SECONDS = 60;

/**
 * Runs wrk on one thread. In `token` and `variables` (JSON text), `<fresh>` becomes a value that no
 * other request has, `<item>` the next of `items`, and `<bearer>` the one of `bearers` that goes
 * with it. With no `query`, each item is a whole body. With `marks`, each answer must hold one.
 */
export async function wrk(url, load) {
  const { query, variables, token, items, bearers = [], once, marks, seconds, connections } = load;
  const { host, pathname } = new URL(url);
  const head = [
    `POST ${pathname} HTTP/1.1`,
    `Host: ${host}`,
    `Authorization: Bearer ${token}`,
    "Content-Type: application/json",
    "Content-Length: <length>",
  ];
  const folder = await mkdtemp(join(tmpdir(), "coupond-wrk-"));
  try {
    await writeFile(join(folder, "head"), `${head.join("\r\n")}\r\n\r\n`);
    await writeFile(join(folder, "items"), items.join("\n"));
    await writeFile(join(folder, "bearers"), bearers.join("\n"));
    await writeFile(
      join(folder, "body"),
      query ? `{"query":${JSON.stringify(query)},"variables":${variables}}` : "<item>",
    );
    const limit = Math.ceil(seconds) + GRACE_SECONDS;
    const tag = randomBytes(4).toString("hex");
    const running = promisify(execFile)("wrk", [
      ...["-t1", `-c${connections}`, `-d${limit}`, `--timeout=${limit}`, "-s", SCRIPT, url],
      ...["--", folder, seconds, connections, tag, once ? "once" : "cycle", ...marks],
    ]);
    // The script speaks up when it has its last answer; wrk itself would sit out the whole limit.
    running.child.stderr.once("data", () => running.child.kill("SIGINT"));
    return readResult((await running).stdout);
  } finally {
    await rm(folder, { recursive: true });
  }
}

function readResult(output) {
  const [, json, unexpected] = /^result (.*)\n([^]*)/m.exec(output);
  const result = JSON.parse(json);
  assert(!unexpected.trim(), `Unexpected ${unexpected}`);
  assert(result.failed === 0, `${result.failed} requests met a socket error or an HTTP error`);
  assert(result.answered === result.sent, `${result.answered} of ${result.sent} were answered`);
  return result;
}
