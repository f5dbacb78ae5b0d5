import { afterEach, expect } from "@jest/globals";
import { once } from "node:events";
import { isDeepStrictEqual } from "node:util";
import WebSocket from "ws";
import { eventually } from "../support/eventually.ts";

export const WATCH = "subscription ($id: ID!) { couponUpdated(id: $id) { version stock status } }";

/** Speaks graphql-transport-ws by hand, so that a test sees every message and close code. */
export function useSockets() {
  const opened = [];
  afterEach(() => opened.splice(0).forEach((socket) => socket.terminate()));

  /** Resolves once the upgrade is accepted. */
  async function open(server, { path = "/graphql", ...options } = {}) {
    const url = server.url.replace("http", "ws") + path;
    const socket = new WebSocket(url, "graphql-transport-ws", options);
    await once(socket, "open");
    opened.push(socket);
    const watches = [];
    const send = (message) => socket.send(JSON.stringify(message));
    const closed = new Promise((resolve) =>
      socket.on("close", (code, reason) => resolve({ code, reason: String(reason) })),
    );
    socket.on("message", (text) => {
      const { id, type, payload } = JSON.parse(text);
      if (type === "next" && payload.data) watches[id].updates.push(payload.data.couponUpdated);
      if (type === "next" && payload.errors) watches[id].errors = payload.errors;
      if (type === "error") watches[id].errors = payload;
    });

    return {
      socket,
      send,
      closed,
      /** Resolves with "acknowledged", or with how the socket was closed. */
      init(payload?) {
        send({ type: "connection_init", payload });
        return Promise.race([once(socket, "message").then(() => "acknowledged"), closed]);
      },
      watch(couponId, query = WATCH, operationName?) {
        const id = String(watches.length);
        const watch = {
          updates: [],
          errors: undefined,
          sees: (state) =>
            eventually(() =>
              isDeepStrictEqual({ ...watch.updates.at(-1), ...state }, watch.updates.at(-1)),
            ),
          refusal: () => eventually(() => watch.errors?.[0]),
          stop: () => send({ id, type: "complete" }),
        };
        watches.push(watch);
        const payload = { query, operationName, variables: { id: couponId } };
        send({ id, type: "subscribe", payload });
        return watch;
      },
    };
  }

  async function connect(server, { token }, options?) {
    const connection = await open(server, options);
    expect(await connection.init({ authorization: `Bearer ${token}` })).toBe("acknowledged");
    return connection;
  }

  return { open, connect };
}
