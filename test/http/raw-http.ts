import { afterEach } from "@jest/globals";
import { once } from "node:events";
import { connect } from "node:net";

export const head = (lines) =>
  `POST /graphql HTTP/1.1\r\nHost: a\r\nContent-Type: application/json\r\n${lines.join("\r\n")}\r\n\r\n`;

/** The text of a whole POST, from a client of test/support/client.ts. */
export function rawPost({ token }, query) {
  const body = JSON.stringify({ query });
  const credential = token ? [`Authorization: Bearer ${token}`] : [];
  return head([...credential, `Content-Length: ${body.length}`]) + body;
}

export const firstLine = async (socket) => String((await once(socket, "data"))[0]).split("\r")[0];

/** Gives a function that connects, sends the text and reads nothing. Sockets end with each test. */
export function useRawSockets() {
  const opened = [];
  afterEach(() => opened.splice(0).forEach((socket) => socket.destroy()));
  return async (server, text = "") => {
    const socket = connect(Number(new URL(server.url).port), "127.0.0.1").on("error", () => {});
    opened.push(socket);
    await once(socket, "connect");
    socket.write(text);
    return socket;
  };
}
