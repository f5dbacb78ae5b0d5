import { afterEach, expect, jest, test } from "@jest/globals";
import { once } from "node:events";
import { createConnections } from "../../src/http/connections.ts";
import { listen } from "../../src/http/server.ts";
import { rawPost, useRawSockets } from "./raw-http.ts";

const begin = useRawSockets();

afterEach(() => void jest.useRealTimers());

test("an idle connection outlasts the 600 s for which Google's load balancer keeps it, but not for ever", async () => {
  jest.useFakeTimers({ doNotFake: ["nextTick", "queueMicrotask", "setImmediate", "setTimeout"] });
  const connections = createConnections(16);
  const options = { host: "127.0.0.1", port: 0, clientTimeoutMs: 10_000, connections };
  const listener = await listen(async (_, response) => void response.end(), options);
  const client = await begin(listener, rawPost({}, "{}"));
  expect(String(await once(client, "data"))).toMatch(/connection: keep-alive/i);
  const [socket] = connections.open;

  for (let reuses = 0; reuses < 4; reuses++) {
    jest.advanceTimersByTime(601_000);
    expect(socket.destroyed).toBe(false);
    client.write(rawPost({}, "{}"));
    await once(client, "data");
  }
  jest.advanceTimersByTime(1_240_000);
  expect(socket.destroyed).toBe(true);
  await listener.close();
});
