import type { ServerResponse } from "node:http";
import type { Socket } from "node:net";
import type { Caller } from "../domain/caller.ts";
import { createQuota, type Quota } from "../services/quota.ts";

/** Bounds the bytes that wait on a client: bodies still arriving, and answers not yet read. */
export interface Buffers extends Quota {
  /** Counts a request that waits behind another on its connection. False if it was dropped. */
  admitPipelined(response: ServerResponse, caller: Caller): boolean;
  /** Counts an answer that the kernel did not take at once, and gives its reader a deadline. */
  holdUntilRead(response: ServerResponse, caller: Caller, bytes: number): void;
}

/** A waiting request's objects and headers. */
export const REQUEST_BYTES = 32 * 1024;

export function createBuffers(capacity: number, slowReaderMs: number): Buffers {
  const quota = createQuota("unread answers or unfinished requests", capacity);
  const cleanUps = new WeakMap<Socket, Set<() => void>>();

  /** A pipelined response emits no event if its connection closes first, so this watches both. */
  function onceDone(response: ServerResponse, cleanUp: () => void): void {
    const { socket } = response.req;
    if (socket.destroyed) return cleanUp();
    const pending = cleanUps.get(socket) ?? new Set();
    const run = (each: () => void): void => void (pending.delete(each) && each());
    if (!cleanUps.has(socket)) {
      cleanUps.set(socket, pending);
      socket.once("close", () => pending.forEach(run));
    }
    pending.add(cleanUp);
    response.once("close", () => run(cleanUp));
  }

  return {
    ...quota,
    admitPipelined(response, caller) {
      const { socket } = response.req;
      // A refusal would only join the queue of answers.
      if (!quota.hasRoom(caller)) socket.destroy();
      onceDone(response, quota.hold(caller, REQUEST_BYTES));
      return !socket.destroyed;
    },
    holdUntilRead(response, caller, bytes) {
      const release = quota.hold(caller, REQUEST_BYTES + bytes);
      const deadline = setTimeout(() => response.req.socket.destroy(), slowReaderMs).unref();
      onceDone(response, () => {
        clearTimeout(deadline);
        release();
      });
    },
  };
}
