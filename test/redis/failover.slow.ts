import { afterAll, expect, test } from "@jest/globals";
import { createServer } from "node:net";
import { useApp } from "../support/app.ts";
import { eventually } from "../support/eventually.ts";
import { outcome } from "../support/outcomes.ts";
import { readiness, untilReady } from "../support/readiness.ts";
import { startRedis } from "../support/redis.js";
import { requires } from "../support/requires.ts";
import { startProxy } from "./proxy.ts";

requires("redis");

let primary, replica, proxy, routedTo;
const app = useApp({
  async env() {
    [primary, replica] = await Promise.all([startRedis(), startRedis()]);
    await follow(replica, primary);
    routedTo = primary;
    proxy = await startProxy(createServer, () => routedTo.port);
    return { COUPOND_STRATEGY: "redis-lock", REDIS_URL: `redis://127.0.0.1:${proxy.port}` };
  },
});
afterAll(async () => {
  proxy.close();
  await Promise.all([primary.stop(), replica.stop()]);
});

async function follow(follower, leader) {
  await leader.call("CONFIG", "SET", "repl-diskless-sync-delay", "0");
  await follower.call("REPLICAOF", "127.0.0.1", leader.port);
  await eventually(async () => (await follower.call("INFO")).includes("master_link_status:up"));
}

/** Open connections stay with the demoted server, and so do new ones until `routedTo` is set. */
async function swapRoles() {
  [primary, replica] = [replica, primary];
  await primary.call("REPLICAOF", "NO", "ONE");
  await follow(replica, primary);
}

const claim = (couponId) =>
  app.service.claimCoupon({ couponId, userId: "ann" }).then(outcome, ({ code }) => code);

test("claims alone bring an instance back after its Redis primary is demoted", async () => {
  const { id } = await app.newCoupon();
  await swapRoles();
  expect(await claim(id)).toBe("UNAVAILABLE");

  routedTo = primary;
  await eventually(async () => (await claim(id)) === "OK");
  expect(await app.claimRows(id)).toBe(1);
});

test("an idle instance is not ready on a replica, and its probes bring it back", async () => {
  const { id } = await app.newCoupon();
  await swapRoles();
  expect(await readiness(app)).toBe(503);

  routedTo = primary;
  await untilReady(app);
  expect(await claim(id)).toBe("OK");
});

test("a connection that goes silent is replaced", async () => {
  const { id } = await app.newCoupon();
  proxy.silence();
  expect(await claim(id)).toBe("UNAVAILABLE");
  await eventually(async () => (await claim(id)) === "OK");
});
