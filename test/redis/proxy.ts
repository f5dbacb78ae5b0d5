import { once } from "node:events";
import { connect } from "node:net";

/**
 * Runs a TCP or TLS server that forwards each new connection to the loopback port that `route` gives
 * for it, or drops it if there is none. `silence` leaves those that are open unanswered for good.
 */
export async function startProxy(createServer, route) {
  const sockets = new Set();
  const server = createServer((client) => {
    const port = route(client);
    if (!port) return client.destroy();
    const upstream = connect(port, "127.0.0.1");
    for (const [from, to] of [
      [client, upstream],
      [upstream, client],
    ]) {
      sockets.add(from);
      from.on("error", () => to.destroy()).pipe(to);
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    port: server.address().port,
    silence: () => sockets.forEach((socket) => socket.unpipe()),
    close() {
      server.close();
      sockets.forEach((socket) => socket.destroy());
    },
  };
}
