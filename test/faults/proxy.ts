import { once } from "node:events";
import { connect, createServer } from "node:net";

/**
 * Stands between a server and the test's PostgreSQL. `cut(text, when)` breaks the next connection
 * that sends `text`: "before" the database gets it, or "after" it has acted, with the answer lost.
 * With `following`, only a transaction that has already sent that text is cut.
 * `silence` drops all traffic and leaves the connections open, until `mend`.
 */
export async function startProxy(databaseUrl) {
  const { hostname, port } = new URL(databaseUrl);
  const sockets = new Set();
  let silent = false;
  let trap;

  const server = createServer({ noDelay: true }, (client) => {
    const database = connect({ host: hostname, port: Number(port), noDelay: true });
    // A stream that has lost bytes can never be used again.
    let broken = false;
    let onAnswer;
    let sinceBegin = "";
    const hangUp = () => [client, database].forEach((socket) => socket.destroy());
    const forward = (to, chunk) => (broken ||= silent) || to.write(chunk);
    for (const socket of [client, database]) {
      sockets.add(socket);
      socket.on("error", hangUp).on("close", () => {
        sockets.delete(socket);
        hangUp();
      });
    }
    client.on("data", (chunk) => {
      const sprung = trap && chunk.includes(trap.text) && sinceBegin.includes(trap.following);
      sinceBegin = (chunk.includes("BEGIN") ? "" : sinceBegin.slice(-100_000)) + chunk;
      if (!sprung) return forward(database, chunk);
      const { when, resolve } = trap;
      trap = undefined;
      onAnswer = () => resolve(hangUp());
      if (when === "before") onAnswer();
      else database.write(chunk);
    });
    database.on("data", (chunk) => (onAnswer ? onAnswer() : forward(client, chunk)));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    url: Object.assign(new URL(databaseUrl), { port: server.address().port }).href,
    cut: (text, when, following = "") =>
      new Promise((resolve) => (trap = { text, when, following, resolve })),
    silence: () => (silent = true),
    mend: () => (silent = false),
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
