import { once } from "node:events";
import { connect, createServer } from "node:net";

/** The terminator tells it from READ COMMITTED. */
export const COMMIT = "COMMIT\0";
/** Reads end in a COMMIT and carry claim ids too, but only a write carries an event. */
export const CLAIM_WRITE = '"type":"claim.';

/** PostgreSQL's ErrorResponse message. */
function fatalError(code) {
  const message = Buffer.from(`E....SFATAL\0VFATAL\0C${code}\0Mthe pooler lost its server\0\0`);
  message.writeInt32BE(message.length - 1, 1);
  return message;
}

/**
 * Stands between a server and the test's PostgreSQL.
 * - `cut(text, when)` breaks the next connection that sends `text`: "before", when the database has
 *   got all that precedes it, or "after" it has acted, with the answer lost. With `following`, only
 *   a transaction that has already sent that text is cut. With `code`, a FATAL error is sent first.
 * - `silence` drops all traffic and leaves the connections open, until `mend`.
 * - `moveTo` leads new connections to another server, as a change of DNS does. `dropAll` breaks the
 *   open ones.
 */
export async function startProxy(databaseUrl) {
  let target = new URL(databaseUrl);
  const sockets = new Set();
  const dropAll = () => sockets.forEach((socket) => socket.destroy());
  let silent = false;
  let trap;

  const server = createServer({ noDelay: true }, (client) => {
    const database = connect({ host: target.hostname, port: Number(target.port), noDelay: true });
    // A stream that has lost bytes can never be used again.
    let broken = false;
    let onAnswer;
    let sinceBegin = "";
    const hangUp = () => [client, database].forEach((socket) => socket.destroySoon());
    const forward = (to, chunk) => (broken ||= silent) || to.write(chunk);
    for (const socket of [client, database]) {
      sockets.add(socket);
      socket.on("error", hangUp).on("close", () => {
        sockets.delete(socket);
        hangUp();
      });
    }
    client.on("data", (chunk) => {
      sinceBegin = (chunk.includes("BEGIN") ? "" : sinceBegin.slice(-100_000)) + chunk;
      const sprung = trap && chunk.includes(trap.text) && sinceBegin.includes(trap.following);
      if (!sprung) return forward(database, chunk);
      const { text, when, code, resolve } = trap;
      trap = undefined;
      onAnswer = () => {
        if (code) client.write(fatalError(code));
        resolve(hangUp());
      };
      database.write(when === "before" ? chunk.subarray(0, chunk.indexOf(text)) : chunk);
      if (when === "before") onAnswer();
    });
    database.on("data", (chunk) => (onAnswer ? onAnswer() : forward(client, chunk)));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    url: Object.assign(new URL(databaseUrl), { port: server.address().port }).href,
    cut: (text, when, following = "", code = "") =>
      new Promise((resolve) => (trap = { text, when, following, code, resolve })),
    silence: () => (silent = true),
    mend: () => (silent = false),
    moveTo: (url) => (target = new URL(url)),
    dropAll,
    close() {
      server.close();
      dropAll();
    },
  };
}
