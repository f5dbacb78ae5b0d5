// Workloads that time a command from start to exit, beside a short history and a long one.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { MAIN } from "../../test/support/server.js";
import { secondsOf } from "../load/timing.js";
import { peakResidentMb } from "../servers/usage.js";
import { history } from "./history.js";

const LINE_FEED = 10;

async function countLines(stream) {
  let lines = 0;
  for await (const chunk of stream) {
    for (let at = 0; (at = chunk.indexOf(LINE_FEED, at) + 1);) lines++;
  }
  return lines;
}

/** The output is counted as it comes: a million lines are too many to keep. */
export async function timeCommand({ env }, args) {
  const figure = { table: "job" };
  figure.seconds = await secondsOf(async () => {
    const child = spawn(process.execPath, [MAIN, ...args], { env });
    const sampler = setInterval(() => (figure.rss = peakResidentMb(child.pid) || figure.rss), 50);
    const [[code], lines, stderr] = await Promise.all([
      once(child, "close"),
      countLines(child.stdout),
      text(child.stderr),
    ]).finally(() => clearInterval(sampler));
    assert(code === 0, `coupond ${args[0]} ended with ${code}: ${stderr}`);
    figure.lines = lines;
  });
  return figure;
}

const exportProbe = (format, headerLines) => ({
  name: `coupond export as ${format}`,
  async run(server, { couponId, countClaims }) {
    const figure = await timeCommand(server, ["export", "--coupon", couponId, "--format", format]);
    const count = await countClaims();
    assert.equal(figure.lines, count + headerLines);
    return { ...figure, count };
  },
});

const verifyProbe = {
  name: "coupond verify",
  async run(server) {
    const [{ count }] = await server.sql("SELECT count(*) FROM claims");
    return { ...(await timeCommand(server, ["verify"])), count };
  },
};

export const COMMAND_WORKLOADS = {
  export: { trials: [history], probes: [exportProbe("csv", 1), exportProbe("jsonl", 0)] },
  verify: { trials: [history], probes: [verifyProbe] },
};
