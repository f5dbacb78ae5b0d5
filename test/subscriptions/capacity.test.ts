import { expect, test } from "@jest/globals";
import { once } from "node:events";
import { useApp } from "../support/app.ts";
import { useSockets } from "./sockets.ts";

const app = useApp({ env: { COUPOND_MAX_SUBSCRIPTIONS: "2", COUPOND_CLIENT_TIMEOUT_MS: "5000" } });
const { open, connect } = useSockets();

test("an instance bounds its subscriptions and sockets, and drops one that is dead", async () => {
  const { id } = await app.newCoupon();
  const alive = await connect(app, app.service);
  const dead = await connect(app, app.service, { autoPong: false });
  const pinged = once(dead.socket, "ping");
  await alive.watch(id).sees({ stock: 10 });
  await dead.watch(id).sees({ stock: 10 });

  const { extensions } = await alive.watch(id).refusal();
  expect(extensions).toMatchObject({ code: "OVERLOADED", retryable: true });
  await expect(open(app)).rejects.toThrow("503");

  await pinged;
  expect((await dead.closed).code).toBe(1006);
  await connect(app, app.service);
  await alive.watch(id).sees({ stock: 10 });
});

test("SIGTERM says goodbye on every socket, and does not wait for one that is deaf", async () => {
  const { id } = await app.newCoupon();
  await app.servers[0].stop();
  // No heartbeat drops the deaf one, and `ws` would wait 30 s for it: longer than this test may take.
  const server = await app.start({ COUPOND_CLIENT_TIMEOUT_MS: "300000" });
  const [polite, deaf] = [await connect(server, app.service), await connect(server, app.service)];
  await polite.watch(id).sees({ stock: 10 });
  deaf.socket.pause();

  expect(await server.stop()).toEqual({ code: 0, signal: null });
  expect((await polite.closed).code).toBe(1001);
}, 25_000);
