import { afterAll, expect, test } from "@jest/globals";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createServer } from "node:tls";
import { useApp } from "../support/app.ts";
import { send } from "../support/client.ts";
import { outcome } from "../support/outcomes.ts";
import { useTempFolders } from "../support/temp-folder.ts";
import { startProxy } from "./proxy.ts";

const tempFolder = useTempFolders();
const namesSent = [];
let proxy;
afterAll(() => proxy?.close());

const app = useApp({
  redis: true,
  async env() {
    const cwd = tempFolder();
    const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out cert
      -subj /CN=localhost -addext subjectAltName=DNS:localhost,IP:127.0.0.1`;
    execFileSync("openssl", request.split(/\s+/), { cwd, stdio: "pipe" });
    const [key, cert] = ["key", "cert"].map((name) => readFileSync(join(cwd, name)));
    proxy = await startProxy(
      (onConnection) => createServer({ key, cert }, onConnection),
      ({ servername }) => {
        namesSent.push(servername);
        return servername === "localhost" && app.redis.port;
      },
    );
    return {
      COUPOND_STRATEGY: "redis-lock",
      REDIS_URL: `rediss://localhost:${proxy.port}`,
      NODE_EXTRA_CA_CERTS: join(cwd, "cert"),
    };
  },
});

test("rediss:// reaches a host that routes by name", async () => {
  const { id } = await app.newCoupon();
  expect(outcome(await app.user("ann").claimCoupon({ couponId: id }))).toBe("OK");
});

test("an IP address is not sent as a server name", async () => {
  await app.servers[0].stop();
  namesSent.length = 0;
  const { url } = await app.start({ REDIS_URL: `rediss://127.0.0.1:${proxy.port}` });
  expect((await send(`${url}/readyz`)).status).toBe(503);
  expect(new Set(namesSent)).toEqual(new Set([false]));
});
