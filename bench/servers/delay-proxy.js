// A process that stands in for a network: it holds what its clients send for a millisecond.
import { connect, createServer } from "node:net";

const { hostname: host, port } = new URL(process.argv[2]);

const server = createServer({ noDelay: true }, (client) => {
  const upstream = connect({ host, port, noDelay: true });
  for (const socket of [client, upstream]) {
    socket.on("error", () => {}).on("close", () => [client, upstream].map((it) => it.destroy()));
  }
  client.on("data", (chunk) => setTimeout(() => upstream.write(chunk), 1));
  upstream.pipe(client);
}).listen(0, "127.0.0.1", () => process.send(server.address().port));

process.on("disconnect", () => process.exit());
