import { afterAll, expect, test } from "@jest/globals";
import { readFileSync } from "node:fs";
import { createServer } from "node:tls";
import { useApp } from "../support/app.ts";
import { makeCertificate } from "../support/certificate.ts";
import { send } from "../support/client.ts";
import { eventually } from "../support/eventually.ts";
import { outcome } from "../support/outcomes.ts";
import { untilReady } from "../support/readiness.ts";
import { useTempFolders } from "../support/temp-folder.ts";
import { startProxy } from "./proxy.ts";

const tempFolder = useTempFolders();
const namesSent = [];
let proxy;
afterAll(() => proxy?.close());

const app = useApp({
  redis: true,
  async env() {
    const { keyFile, certFile } = makeCertificate(tempFolder(), "DNS:localhost,IP:127.0.0.1");
    const [key, cert] = [readFileSync(keyFile), readFileSync(certFile)];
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
      NODE_EXTRA_CA_CERTS: certFile,
    };
  },
});

test("rediss:// reaches a host that routes by name", async () => {
  await untilReady(app);
  const { id } = await app.newCoupon();
  expect(outcome(await app.user("ann").claimCoupon({ couponId: id }))).toBe("OK");
});

test("an IP address is not sent as a server name", async () => {
  await app.servers[0].stop();
  namesSent.length = 0;
  const { url } = await app.start({ REDIS_URL: `rediss://127.0.0.1:${proxy.port}` });
  expect((await send(`${url}/readyz`)).status).toBe(503);
  await eventually(() => namesSent.length);
  expect(new Set(namesSent)).toEqual(new Set([false]));
});
