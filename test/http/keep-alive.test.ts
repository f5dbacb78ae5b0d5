import { expect, test } from "@jest/globals";
import { once } from "node:events";
import { createConnections } from "../../src/http/connections.ts";
import { listen } from "../../src/http/server.ts";
import { rawPost, useRawSockets } from "./raw-http.ts";

const begin = useRawSockets();

// The wait is too long to sit through, so this reads the timer on the server's end of the socket.
test("an idle connection outlasts the 600 s for which Google's load balancer keeps it", async () => {
  const connections = createConnections(16);
  const options = { host: "127.0.0.1", port: 0, clientTimeoutMs: 10_000, connections };
  const listener = await listen(async (_, response) => void response.end(), options);
  const [answer] = await once(await begin(listener, rawPost({}, "{}")), "data");
  const timeouts = [...connections.open].map(({ timeout }) => timeout);
  await listener.close();
  expect(String(answer)).toMatch(/connection: keep-alive/i);
  expect(timeouts).toHaveLength(1);
  expect(timeouts[0]).toBeGreaterThan(600_000);
});
