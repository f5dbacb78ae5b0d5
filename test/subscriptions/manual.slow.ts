import { expect, test } from "@jest/globals";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { useApp } from "../support/app.ts";
import { eventually } from "../support/eventually.ts";
import { startProcess } from "../support/process.js";

const app = useApp();

test("the manual's snippet goes on after the server is away for 5 s", async () => {
  const { id } = await app.newCoupon();
  const { host, port } = new URL(app.url);
  const page = readFileSync("docs/clients.md", "utf8");
  const [, snippet] = /## Subscriptions.*?```js\n(.*?)```/s.exec(page);
  const program = `import WebSocket from "ws"; globalThis.WebSocket = WebSocket;
    const [token, id] = ${JSON.stringify([app.user("ann").token, id])};
    ${snippet.replace("127.0.0.1:4000", host)}`;
  const client = await startProcess(process.execPath, ["--input-type=module", "-e", program], {
    isReady: (line) => line.includes("stock: 10"),
  });
  try {
    await app.servers[0].stop();
    await sleep(5_000);
    app.servers = [await app.start({ PORT: port })];
    await app.user("bob").claimCoupon({ couponId: id });
    const sawClaim = eventually(() => client.lines.some((line) => line.includes("stock: 9")));
    expect(await Promise.race([sawClaim, client.exited])).toBe(true);
  } finally {
    await client.kill();
  }
}, 90_000);
